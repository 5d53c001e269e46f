// The loads on which the tuner is tried. It starts each with two threads and has to find its way.

#include <algorithm>
#include <cmath>

#include "dynpool/sizing.hpp"
#include "support/simulation_trials.hpp"

namespace dynpool::simulation {
namespace {

constexpr double target_wait = 0.020;

/// The queue has room for every task, so that no rejection shortens a wait.
Simulation tuned(const World& world, Dice& dice) {
  return {world,
          {.core_pool_size = 2,
           .max_pool_size = 2,
           .queue_capacity = 10'000'000,
           .auto_tune = {.enabled = true,
                         .min_threads = 2,
                         .max_threads = 1024,
                         .target_wait = std::chrono::duration<double>{target_wait}}},
          dice.seed()};
}

bool meets_target(const Moment& from, const Moment& to) {
  return 100 * (to.late - from.late) <= to.started - from.started &&
         (to.started > from.started || to.oldest_queued <= target_wait);
}

double most_threads(std::span<const Moment> moments) {
  return static_cast<double>(std::ranges::max(moments, {}, &Moment::threads).threads);
}

}  // namespace

StepOutcome tenfold_step(std::uint64_t seed, const Scope& scope) {
  Dice dice{seed};
  Traffic load = Traffic::io_bound(dice, scope, 50, 200);
  const double step = 3 * load.warm_up() + dice.between(10, 11);
  load.world.arrival_rate = ramp(load.rate() / 10, load.rate(), step);
  Simulation pool = tuned(load.world, dice);
  pool.run_until(step + 20);

  const auto moments = pool.since(step);
  const auto recovered = std::ranges::find_if(moments, [&](const Moment& moment) {
    return moment.oldest_queued <= target_wait && meets_target(moment, moments.back());
  });
  return {recovered == moments.end() ? 20 : recovered->time - step,
          most_threads(moments) / load.demand};
}

WaveOutcome over_daily_wave(std::uint64_t seed, double sharpness, const Scope& scope) {
  constexpr double day = 3600;
  constexpr std::size_t window = 60;
  Dice dice{seed};
  Traffic load = Traffic::io_bound(dice, scope, 50, 200);
  load.world.arrival_rate = daily_wave(load.rate(), day, sharpness);
  Simulation pool = tuned(load.world, dice);
  pool.run_until(day);

  const auto moments = pool.since(0);
  double windows = 0;
  double good = 0;
  for (std::size_t i = window; i < moments.size(); i += window) {
    ++windows;
    if (meets_target(moments[i - window], moments[i])) ++good;
  }
  const std::chrono::duration<double> run_time{load.world.run_time};
  const SettingsPatch fixed =
      size_for({.rate = load.rate(), .run_time = run_time, .response_budget = run_time});
  return {pool.now().thread_seconds / (day * static_cast<double>(fixed.max_pool_size.value_or(0))),
          good / windows};
}

double threads_per_cpu(std::uint64_t seed, const Scope& scope) {
  Dice dice{seed};
  Traffic load = Traffic::cpu_bound(dice, scope);
  const double onset = dice.one_of(2) * load.warm_up();
  load.world.arrival_rate = ramp(0.3 * load.rate(), dice.between(1.2, 5) * load.rate(), onset,
                                 dice.one_of(2) * load.warm_up());
  Simulation pool = tuned(load.world, dice);
  pool.run_until(onset + 3 * load.warm_up());
  return most_threads(pool.since(0)) / load.world.cpus;
}

CollapseOutcome under_collapse(std::uint64_t seed, const Scope& scope) {
  Dice dice{seed};
  Traffic load = Traffic::io_bound(dice, scope, 10, 100);
  const double collapse = 3 * load.warm_up() + dice.between(60, 61);
  const int kind = dice.one_of(3);
  load.world.arrival_rate = steady(load.rate());
  load.world.downstream = from_then(collapse, {.limit = load.demand / dice.between(1.5, 10),
                                               .thrashing = kind == 1 ? 0.5 : 0,
                                               .speed = kind == 2 ? 0.0 : 1.0});
  Simulation pool = tuned(load.world, dice);
  pool.run_until(collapse - Simulation::sampling_interval);
  const double before = most_threads(pool.since(collapse - 30));
  pool.run_until(collapse + 300);

  const auto during = pool.since(collapse);
  std::vector<Moment> by_size{during.begin(), during.end()};
  std::ranges::sort(by_size, {}, &Moment::max_pool_size);
  const Moment& median = by_size[by_size.size() / 2];
  return {static_cast<double>(median.max_pool_size) / before, most_threads(during) / before};
}

}  // namespace dynpool::simulation
