#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "dynpool/layers.hpp"

namespace dynpool {

/// One effective setting, before and after.
struct FieldChange {
  const SettingField* field = nullptr;
  SettingValue old_value{};
  SettingValue new_value{};
};

/// One entry in the history of a pool's settings. A plain value.
struct ChangeRecord {
  /// The version that the change made.
  std::int64_t version = 0;
  std::chrono::system_clock::time_point time{};
  /// The layer that was written.
  Layer origin = Layer::code;
  std::string actor{};
  std::string reason{};
  /// What dynpool has to add: "for 10m", "rollback to version 3".
  std::string note{};
  /// Empty if no effective value moved, as when a higher layer hides the change.
  std::vector<FieldChange> changes{};
};

}  // namespace dynpool
