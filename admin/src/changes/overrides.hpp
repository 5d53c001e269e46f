#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "json/settings.hpp"

namespace dynpool::changes {

struct Expiry {
  TimePoint time = TimePoint::max();
  /// The same moment on the calendar, for people and for the next process.
  std::chrono::system_clock::time_point date{};

  bool operator==(const Expiry&) const = default;
};

/// One change by an operator, for as long as any of it is in force or could be again.
struct Edit {
  json::SettingEdits values{};
  std::optional<Expiry> expiry{};
  /// A guard may yet take it back.
  bool on_trial = false;
  /// Whether it belongs in the state file.
  bool durable = true;
};

/// The operator layer of one pool, as a stack of edits. A plain value.
///
/// The layer is the edits applied in order. An expiry and a guard's revert both just take an edit
/// out, which uncovers whatever it hid and leaves all other edits alone. What can never be
/// uncovered again is forgotten, so the stack stays short.
class Overrides {
 public:
  /// How many temporary edits may be pending.
  static constexpr std::size_t max_temporary = 32;

  Overrides() = default;
  /// Lasting overrides that make up `layer`.
  explicit Overrides(const SettingsPatch& layer);

  /// Throws InvalidSettings beyond `max_temporary`.
  void push(Edit edit);

  /// Takes out the edits whose time is up, and says whether there were any.
  bool expire(TimePoint now);

  /// Ends the trial of the edit that is on one, which then stays or goes.
  void end_trial(bool keep);

  /// Takes `field` out of every edit.
  void forget(const SettingField& field);

  SettingsPatch layer() const;
  const std::vector<Edit>& edits() const { return edits_; }
  /// The edit that decides `field`, or null.
  const Edit* source_of(const SettingField& field) const;
  const Edit* on_trial() const;
  TimePoint next_expiry() const;

  /// Whether each setting has the same value in both, and on the same terms.
  bool same_as(const Overrides& other) const;

 private:
  void compact();

  std::vector<Edit> edits_;
};

}  // namespace dynpool::changes
