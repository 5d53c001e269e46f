#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "dynpool/setting_fields.hpp"
#include "dynpool/settings.hpp"

namespace dynpool {

/// Where a setting comes from, lowest first. The highest layer that has a field decides it.
enum class Layer : std::uint8_t { code, file, fleet, tuner, api };
inline constexpr std::size_t layer_count = 5;

std::string_view to_string(Layer layer);

/// A pool's settings with their sources, at one version. A plain value.
struct Layers {
  /// The code layer has every field.
  std::array<SettingsPatch, layer_count> patches{};
  Settings effective{};
  /// Starts at 1 and rises whenever a layer changes, even one that a higher layer hides.
  std::int64_t version = 1;
  Limits limits{};
  /// Whether the pool has a handler for Rejection::custom.
  bool has_rejection_handler = false;

  const SettingsPatch& operator[](Layer layer) const {
    return patches.at(static_cast<std::size_t>(layer));
  }

  /// The highest layer that has `field`.
  Layer origin(const SettingField& field) const;

  /// If `field` has given way to a conflicting field of a higher layer, that field; else null.
  const SettingField* yields_to(const SettingField& field) const;
};

/// A request to replace one layer as a whole.
struct LayerWrite {
  Layer layer = Layer::api;
  SettingsPatch patch{};
  /// Who asks and why. Core only hands these to the observers.
  std::string actor{};
  std::string reason{};
  /// Refuse with StaleVersion unless the pool is at this version.
  std::optional<std::int64_t> if_version{};
  /// Accept a conflict with the layers beneath, which then yield. For writes that nobody could
  /// correct, such as an expiry. Ranges and limits still hold.
  bool allow_conflicts = false;
  /// Raise the version to at least this, so that numbering can go on across a restart.
  std::int64_t min_version = 0;
};

/// What `write` would make of `layers`. Pure, so it also serves as a dry run.
///
/// Throws InvalidSettings if a field is out of range, or if a field that the write changes
/// conflicts with the layers beneath it, the tuner's aside.
Layers with_write(const Layers& layers, const LayerWrite& write);

/// The layers of a new pool. Throws InvalidSettings.
Layers initial_layers(const SettingsPatch& code, const Limits& limits = {},
                      bool has_rejection_handler = false);

/// A write that took effect.
struct SettingsChange {
  const LayerWrite& write;
  const Layers& before;
  const Layers& after;
};

}  // namespace dynpool
