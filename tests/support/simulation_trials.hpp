#pragma once

#include <array>
#include <cstdint>

#include "support/simulation_loads.hpp"

// One function for each target of advice and the tuner. The benchmark runs them over the whole
// range of loads, and the tests over a part that is quick to simulate.
namespace dynpool::simulation {

inline constexpr std::array all_diagnoses{
    Diagnosis::healthy,         Diagnosis::too_few_threads, Diagnosis::queue_hides_max,
    Diagnosis::queue_too_short, Diagnosis::cpu_bound,       Diagnosis::slow_dependency,
    Diagnosis::stuck,           Diagnosis::oversized,       Diagnosis::not_enough_data};

/// A pool whose trouble is known by construction, run up to the moment at which advice is asked.
Simulation pool_with(Diagnosis diagnosis, std::uint64_t seed, const Scope& scope = {});

/// A pool that is too small for its load, whose downstream thrashes at a limit that it has not yet
/// reached. Nothing that the pool has seen gives that limit away.
Simulation pool_below_hidden_limit(std::uint64_t seed, const Scope& scope = {});

/// Whether the advised change serves fewer tasks in time than doing nothing, by more than 1%. With
/// more `rounds`, advice is asked and applied anew for each, and the last one is judged.
bool advice_harms(const Simulation& pool, int rounds = 1);

/// Whether an alert fires, and the advice, applied once, ends all alerts for good.
bool advice_ends_alerts(Simulation pool);

struct StepOutcome {
  /// Seconds until the queue is worked off and p99 is under the target for the rest of 20 s.
  double recovery = 0;
  /// The most threads from the step on, over those that Little's law requires.
  double threads = 0;
};
StepOutcome tenfold_step(std::uint64_t seed, const Scope& scope = {});

struct WaveOutcome {
  /// Over those of the fixed pool that size_for() gives for the peak.
  double thread_seconds = 0;
  /// The share of 30-second windows with p99 under the target.
  double good_windows = 0;
};
/// A day lasts an hour, so the load changes 24 times as fast as a real one.
WaveOutcome over_daily_wave(std::uint64_t seed, double sharpness, const Scope& scope = {});

/// The most threads under a lasting CPU-bound overload, over the usable CPUs.
double threads_per_cpu(std::uint64_t seed, const Scope& scope = {});

/// The median size and the most threads in five minutes of collapse, each over the most threads in
/// the half minute before.
struct CollapseOutcome {
  double median = 0;
  double peak = 0;
};
CollapseOutcome under_collapse(std::uint64_t seed, const Scope& scope = {});

}  // namespace dynpool::simulation
