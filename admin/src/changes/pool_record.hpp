#pragma once

#include <chrono>
#include <optional>

#include "changes/guard.hpp"
#include "changes/journal.hpp"
#include "changes/overrides.hpp"

namespace dynpool::changes {

/// One moment by the controller's clock and by the calendar.
struct Moment {
  TimePoint time{};
  std::chrono::system_clock::time_point date = std::chrono::system_clock::now();
};

/// What operators have in force on one pool.
struct Standing {
  Overrides overrides{};
  /// The latest guard. While it has no verdict, one of the overrides is on trial.
  std::optional<Guard> guard{};

  bool guarded() const { return guard && !guard->verdict; }

  /// Gives the running guard its verdict, and acts on it.
  void conclude(Verdict verdict) {
    overrides.end_trial(verdict.outcome != Verdict::Outcome::reverted);
    guard->verdict = std::move(verdict);
  }
};

/// All that is remembered of one pool.
struct PoolRecord {
  Standing standing{};
  Journal journal{};
};

/// The record as a section of the state file, without what is not durable.
json::Json to_stored(const PoolRecord& record);

/// Throws json::Invalid. Passes over keys and settings that it does not know.
PoolRecord from_stored(const json::Node& section, Moment now);

}  // namespace dynpool::changes
