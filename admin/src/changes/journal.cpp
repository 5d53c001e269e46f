#include "changes/journal.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "dynpool/errors.hpp"

namespace dynpool::changes {

std::vector<FieldChange> difference(const Settings& before, const Settings& after) {
  std::vector<FieldChange> changes;
  for (const SettingField& field : setting_fields()) {
    const FieldChange change{&field, field.get(before), field.get(after)};
    if (change.old_value != change.new_value) changes.push_back(change);
  }
  return changes;
}

bool Journal::Entry::matches(const Layers& layers) const {
  return settings == layers.effective && overrides == layers[Layer::api];
}

void Journal::add(Entry entry) {
  const Layer origin = entry.record.origin;
  const auto same_origin = [&](const Entry& other) { return other.record.origin == origin; };
  const std::size_t share = origin == Layer::api ? operator_entries : entries_per_other_layer;
  if (std::cmp_greater_equal(std::ranges::count_if(entries_, same_origin), share)) {
    entries_.erase(std::ranges::find_if(entries_, same_origin));
  }
  entries_.push_back(std::move(entry));
}

void Journal::add(ChangeRecord record, const Layers& after) {
  record.version = after.version;
  add({.record = std::move(record), .settings = after.effective, .overrides = after[Layer::api]});
}

std::vector<ChangeRecord> Journal::records() const {
  std::vector<ChangeRecord> records(entries_.size());
  std::ranges::transform(entries_, records.rbegin(), &Entry::record);
  return records;
}

const Journal::Entry& Journal::rollback_target(std::optional<std::int64_t> version,
                                               const Layers& now) const {
  const auto latest_first = std::views::reverse(entries_);
  const auto found = std::ranges::find_if(latest_first, [&](const Entry& entry) {
    return version ? entry.record.version == *version : !entry.matches(now);
  });
  if (found != latest_first.end()) return *found;
  throw InvalidSettings{"version", version ? std::to_string(*version) + " is not in the history"
                                           : "is the first: there are no earlier settings"};
}

json::SettingEdits edits_to_restore(const Journal::Entry& target, const Layers& now) {
  LayerWrite write{.patch = target.overrides, .allow_conflicts = true};
  // Pinning one setting can make another yield, or stop yielding.
  for (std::size_t round = 0; round < setting_fields().size(); ++round) {
    const auto astray = difference(with_write(now, write).effective, target.settings);
    if (astray.empty()) break;
    for (const FieldChange& change : astray) change.field->put(write.patch, change.new_value);
  }
  json::SettingEdits edits;
  for (const SettingField& field : setting_fields()) {
    const auto value = field.find(write.patch);
    if (value != field.find(now[Layer::api])) edits[&field] = value;
  }
  return edits;
}

}  // namespace dynpool::changes
