#pragma once

#include <cstdint>
#include <optional>

#include "dynpool/guard.hpp"
#include "dynpool/layers.hpp"
#include "dynpool/pool.hpp"

namespace dynpool::changes {

/// A guarded change to any layer, under way or concluded.
struct Guard {
  Trial trial;
  /// The version that the change made, and the settings that are being tried.
  std::int64_t version = 0;
  Settings settings{};
  std::optional<Verdict> verdict{};
};

/// Starts the trial of a change. `history` and `before` are from before it was made.
Guard begin_guard(History history, const Stats& before, const Layers& after, Duration length);

/// Starts the trial over on a pool that was made again, against the same baseline.
void restart(Guard& guard, const Stats& stats);

/// Moves the trial on, and returns its verdict once there is one. Acting on it is up to the caller.
std::optional<Verdict> advance(Guard& guard, const Stats& stats);

/// The verdict on a trial that another change has cut short.
Verdict overtaken();

/// For a guard that has its verdict.
void log_verdict(const PoolHandle& pool, const Guard& guard);

}  // namespace dynpool::changes
