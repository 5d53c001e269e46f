#include "changes/overrides.hpp"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <tuple>
#include <utility>

#include "dynpool/errors.hpp"

namespace dynpool::changes {
namespace {

TimePoint end_of(const Edit& edit) { return edit.expiry ? edit.expiry->time : TimePoint::max(); }

/// Whether `upper` is sure to be there for as long as `lower` is.
bool outlasts(const Edit& upper, const Edit& lower) {
  return !upper.on_trial && end_of(upper) >= end_of(lower) && (upper.durable || !lower.durable);
}

}  // namespace

Overrides::Overrides(const SettingsPatch& layer) {
  Edit edit;
  for (const SettingField& field : setting_fields()) edit.values[&field] = field.find(layer);
  push(std::move(edit));
}

void Overrides::push(Edit edit) {
  edits_.push_back(std::move(edit));
  compact();
  const auto temporary = [](const Edit& each) { return each.expiry.has_value(); };
  if (std::cmp_greater(std::ranges::count_if(edits_, temporary), max_temporary)) {
    throw InvalidSettings{"for", "cannot be used while " + std::to_string(max_temporary) +
                                     " temporary changes are pending"};
  }
}

bool Overrides::expire(TimePoint now) {
  const bool any = std::erase_if(edits_, [&](const Edit& edit) { return end_of(edit) <= now; }) > 0;
  compact();
  return any;
}

void Overrides::end_trial(bool keep) {
  if (!keep) std::erase_if(edits_, [](const Edit& edit) { return edit.on_trial; });
  for (Edit& edit : edits_) edit.on_trial = false;
  compact();
}

void Overrides::forget(const SettingField& field) {
  for (Edit& edit : edits_) edit.values.erase(&field);
  compact();
}

SettingsPatch Overrides::layer() const {
  SettingsPatch patch;
  for (const Edit& edit : edits_) patch = json::with_edits(patch, edit.values);
  return patch;
}

const Edit* Overrides::source_of(const SettingField& field) const {
  const auto latest_first = std::views::reverse(edits_);
  const auto found = std::ranges::find_if(
      latest_first, [&](const Edit& edit) { return edit.values.contains(&field); });
  return found == latest_first.end() ? nullptr : &*found;
}

const Edit* Overrides::on_trial() const {
  const auto found = std::ranges::find_if(edits_, &Edit::on_trial);
  return found == edits_.end() ? nullptr : &*found;
}

TimePoint Overrides::next_expiry() const {
  TimePoint next = TimePoint::max();
  for (const Edit& edit : edits_) next = std::min(next, end_of(edit));
  return next;
}

bool Overrides::same_as(const Overrides& other) const {
  const auto terms = [](const Edit* edit) {
    return edit != nullptr ? std::tuple{edit->expiry, edit->on_trial, edit->durable}
                           : std::tuple{std::optional<Expiry>{}, false, true};
  };
  return layer() == other.layer() &&
         std::ranges::all_of(setting_fields(), [&](const SettingField& field) {
           return terms(source_of(field)) == terms(other.source_of(field));
         });
}

void Overrides::compact() {
  for (auto edit = edits_.begin(); edit != edits_.end(); ++edit) {
    std::erase_if(edit->values, [&](const auto& entry) {
      const auto has_field = [&](const Edit& other) { return other.values.contains(entry.first); };
      const auto hides = [&](const Edit& upper) {
        return has_field(upper) && outlasts(upper, *edit);
      };
      const bool removes_nothing = !entry.second && std::none_of(edits_.begin(), edit, has_field);
      return removes_nothing || std::any_of(std::next(edit), edits_.end(), hides);
    });
  }
  std::erase_if(edits_, [](const Edit& edit) { return edit.values.empty(); });
}

}  // namespace dynpool::changes
