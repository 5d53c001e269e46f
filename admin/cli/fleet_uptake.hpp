#pragma once

#include <map>
#include <string>
#include <vector>

#include "dynpool/setting_fields.hpp"
#include "fleet_store.hpp"

namespace dynpool::cli {

/// What the instances that have a pool have made of one revision of its key.
struct Uptake {
  /// Waits until none is pending, or the time is up.
  static Uptake await(FleetStore& store, const std::string& pool, fleet::Revision revision,
                      Duration patience);

  void print() const;
  json::Json to_json() const;
  Exit status() const;

  std::vector<std::string> applied{};
  /// Those of `applied` on which an override or the tuner hides some of it.
  std::vector<std::string> hidden{};
  /// With the cause.
  std::map<std::string, std::string> refused{};
  std::vector<std::string> pending{};
};

/// Whether a higher layer decides `field` on that instance.
bool is_hidden(const fleet::PoolReport& report, const SettingField& field);

}  // namespace dynpool::cli
