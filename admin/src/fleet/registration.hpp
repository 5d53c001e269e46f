#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dynpool/settings.hpp"
#include "fleet/etcd.hpp"

// The document in which an instance says what it has done.
namespace dynpool::fleet {

struct Refusal {
  Revision revision = 0;
  std::string error{};
};

struct CanaryReport {
  /// The states beside the guard's three verdicts.
  static constexpr const char* running = "running";
  static constexpr const char* refused = "refused";
  static constexpr const char* expired = "expired";

  /// That of the canary's key.
  Revision revision = 0;
  std::string state = running;
  std::string explanation{};
};

struct PoolReport {
  /// The version of the pool's key that was last applied, and what it held.
  Revision revision = 0;
  SettingsPatch settings{};
  /// Of the version that etcd has now.
  std::optional<Refusal> refusal{};
  std::optional<CanaryReport> canary{};
  /// What lies above the fleet layer. The tuner's values are left out, as they move all day.
  SettingsPatch overrides{};
  std::vector<std::string> tuned{};
};

/// By pool.
using PoolReports = std::map<std::string, PoolReport, std::less<>>;

struct Registration {
  std::string instance{};
  /// Tells a process from others of its name.
  std::string started{};
  PoolReports pools{};
};

json::Json to_json(const Registration& registration);

/// Passes over what it does not know. Throws json::Unreadable or json::Invalid.
Registration read_registration(std::string_view document);

}  // namespace dynpool::fleet
