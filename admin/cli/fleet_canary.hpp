#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "fleet_store.hpp"

namespace dynpool::cli {

struct CanaryTerms {
  /// From --canary and --guard; nothing if there is neither. Throws Failure.
  static std::optional<CanaryTerms> read(const Arguments& arguments);

  std::int64_t size = 100;
  bool is_percent = true;
  Duration guard{};
};

struct CanaryResult {
  /// By instance. Beside the states that instances report there is "lost".
  std::map<std::string, fleet::CanaryReport> verdicts{};
  /// That of the pool's key if the settings went on to all, and none if they were rolled back.
  std::optional<fleet::Revision> revision{};
};

/// Has some instances try `settings` under their own guards. If all pass, it gives the settings to
/// the pool. Throws Failure if the canary cannot start, or another change cuts it short.
///
/// The canary's key is under a lease that only this call renews, so however the call or the
/// process ends, the canary does too.
CanaryResult run_canary(FleetStore& store, PoolKeys seen, const SettingsPatch& settings,
                        const CanaryTerms& terms, Duration patience);

}  // namespace dynpool::cli
