#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "dynpool/settings.hpp"

namespace dynpool {

/// One value of an enum setting, by name. The name has static storage.
struct Choice {
  std::string_view name;

  bool operator==(const Choice&) const = default;
};

using SettingValue = std::variant<std::int64_t, Duration, bool, Choice, double>;

/// The one description of a setting. Validation, JSON, the schema, the CLI and the console's form
/// all follow from it.
struct SettingField {
  /// In the order of SettingValue's alternatives. A ratio lies in (0, 1].
  enum class Type : std::uint8_t { count, duration, flag, choice, ratio };

  /// As in JSON, with a dot for each level: "maxPoolSize", "alerts.taskStuck.threshold".
  std::string name;
  std::string_view description;
  Type type{};
  /// The least count, or the least duration in nanoseconds.
  std::int64_t minimum = 0;
  /// The limit that bounds a count, if any.
  std::int64_t Limits::* ceiling = nullptr;
  std::span<const std::string_view> choices;

  SettingValue (*get)(const Settings&) = nullptr;
  void (*set)(Settings&, const SettingValue&) = nullptr;
  std::optional<SettingValue> (*find)(const SettingsPatch&) = nullptr;
  /// Gives the patch this value or, with std::nullopt, takes the field out of it.
  void (*put)(SettingsPatch&, const std::optional<SettingValue>&) = nullptr;

  /// Throws InvalidSettings if `value` is out of this field's range.
  void check(const SettingValue& value, const Limits& limits) const;
};

/// Every setting, in the order of Settings.
std::span<const SettingField> setting_fields();

/// The setting of this name, or null.
const SettingField* find_setting(std::string_view name);

/// "32", "1m30s", "true", "caller_runs", "0.8".
std::string to_string(const SettingValue& value);

/// `base` with every field that `top` has replaced.
Settings overlay(Settings base, const SettingsPatch& top);
SettingsPatch overlay(SettingsPatch base, const SettingsPatch& top);

}  // namespace dynpool
