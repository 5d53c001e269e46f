#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "dynpool/change_record.hpp"
#include "json/settings.hpp"

namespace dynpool::changes {

/// The effective settings that differ.
std::vector<FieldChange> difference(const Settings& before, const Settings& after);

/// The history of one pool's settings. A plain value.
///
/// Each layer has its own share of the entries, so that neither the tuner nor code that
/// reconfigures in a loop can push out what people did.
class Journal {
 public:
  static constexpr std::size_t operator_entries = 100;
  static constexpr std::size_t entries_per_other_layer = 50;

  struct Entry {
    ChangeRecord record{};
    /// All that a rollback needs, since the entries before this one may be gone.
    Settings settings{};
    SettingsPatch overrides{};

    /// Whether `layers` has the same effective settings and the same overrides.
    bool matches(const Layers& layers) const;
  };

  void add(Entry entry);
  /// Adds the change that led to `after`, whose version it takes.
  void add(ChangeRecord record, const Layers& after);

  /// Oldest first.
  const std::vector<Entry>& entries() const { return entries_; }

  /// Newest first.
  std::vector<ChangeRecord> records() const;

  /// The entry of `version` or, with none, the latest that differs from `now`. Throws
  /// InvalidSettings if there is no such entry.
  const Entry& rollback_target(std::optional<std::int64_t> version, const Layers& now) const;

 private:
  std::vector<Entry> entries_;
};

/// The edits of the operator layer that bring back the settings of `target`: the overrides of that
/// time, and one more for each setting that a lower layer has moved since.
json::SettingEdits edits_to_restore(const Journal::Entry& target, const Layers& now);

}  // namespace dynpool::changes
