#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "dynpool/history.hpp"
#include "dynpool/layers.hpp"

namespace dynpool {

/// What the tuner remembers of one pool. Start with a default one, and pass on what retune() gives.
struct TunerState {
  /// The thread time that tasks take while the pool is well, as a fading average.
  struct Usual {
    double tasks = 0;
    double busy_seconds = 0;
    double run_seconds = 0;
    double spread = 1;
  };

  /// Growth by measured steps, for when more threads may only make each task slower.
  struct Search {
    /// The size before the step under trial, and its throughput. Zero between trials.
    std::int64_t from = 0;
    double throughput = 0;
    double error = 0;
    /// The same of the first in a row of trials.
    std::int64_t base = 0;
    double base_throughput = 0;
    /// In a row: successes lengthen the next step, and failures the rest before it.
    int successes = 0;
    int failures = 0;
    TimePoint rest_until{};
  };

  /// Threads that the pool could do without.
  struct Surplus {
    /// Since when fewer would have done, and the most of those that were wanted.
    TimePoint since{};
    std::int64_t most_wanted = 0;
    std::optional<TimePoint> last_shrink{};
    /// Recent shrinks that made tasks late.
    int regrets = 0;
    TimePoint last_regret{};
  };

  /// At the last decision.
  std::optional<Sample> last_sample{};
  /// Since when the pool has had its size and no surplus thread.
  TimePoint steady_since{};
  TimePoint last_late{};
  Usual usual{};
  /// The threads before growth that has yet to prove itself, or zero.
  std::int64_t grown_from = 0;
  /// After growth was taken back: the size to stay under, and when to raise it.
  std::int64_t ceiling = 0;
  TimePoint ceiling_until{};
  std::optional<Search> search{};
  /// Recent seconds in which tasks were late at a size that should have done.
  double lateness = 0;
  Surplus surplus{};
};

/// A new size for a pool.
struct TunerStep {
  /// The maximum. See tuned_settings().
  std::int64_t threads = 0;
  std::string reason{};
};

struct TunerDecision {
  TunerState state{};
  std::optional<TunerStep> step{};
};

/// Whether the tuner sets the pool's size: it is on, and no operator has overridden a size.
bool is_tuned(const Layers& layers);

/// What Layer::tuner is to hold for a size of `threads`. That is the maximum, up to which threads
/// start as tasks need them, so a reserve for chance peaks costs nothing until one comes.
SettingsPatch tuned_settings(std::int64_t threads, const Layers& layers);

/// Decides whether a pool with `auto_tune` enabled should change its size. Call it after each new
/// sample, and write the step to Layer::tuner. `cpus` is what usable_cpus() gives. Pure.
TunerDecision retune(const TunerState& state, const History& history, const Layers& layers,
                     int cpus);

}  // namespace dynpool
