// The pools on which advice is tried. What is wrong with each follows from how it is set up.

#include <algorithm>
#include <cmath>

#include "support/simulation_trials.hpp"

namespace dynpool::simulation {
namespace {

struct Plan {
  World world;
  SettingsPatch settings;
  double ask_at = 0;
};

std::int64_t count(double number) { return std::llround(std::ceil(number)); }

/// Enough threads that tasks hardly ever wait.
std::int64_t ample(double demand) { return count(demand + 4 * std::sqrt(demand) + 1); }

SettingsPatch fixed(std::int64_t threads, std::int64_t capacity) {
  return {.core_pool_size = threads, .max_pool_size = threads, .queue_capacity = capacity};
}

/// From a few seconds into an incident, as an operator who is woken by an alert would ask.
double reaction(Dice& dice, const Traffic& load) {
  return dice.between(5, 40) + 6 * load.world.run_time;
}

/// Raises the arrivals to `factor` times what `threads` can do, in a step or over a ramp.
Plan overload(Dice& dice, Traffic load, const SettingsPatch& settings, double threads,
              double factor) {
  const double rise = dice.one_of(2) == 0 ? 0 : dice.between(2, 20);
  load.world.arrival_rate =
      ramp(load.rate(), factor * threads / load.world.run_time, load.warm_up(), rise);
  return {load.world, settings, load.warm_up() + rise + reaction(dice, load)};
}

Plan healthy(Dice& dice, const Scope& scope) {
  Traffic load = Traffic::io_bound(dice, scope, 2, 100);
  const double time = load.warm_up() + dice.between(5, 60);
  load.world.arrival_rate =
      dice.one_of(2) == 0 ? steady(load.rate()) : ramp(load.rate() / 2, load.rate(), 0, time / 2);
  return {load.world, fixed(ample(load.demand), 1024), time};
}

/// The first outage: a small maximum, and little or no queue, so that a rise in load is rejected.
Plan small_maximum(Dice& dice, const Scope& scope) {
  const Traffic load = Traffic::io_bound(dice, scope, 2, 50);
  const std::int64_t threads = count(1.5 * load.demand);
  SettingsPatch settings = fixed(threads, dice.one_of(2) * count(dice.between(4, 200)));
  if (dice.one_of(2) == 0) settings.core_pool_size = threads / 2;
  return overload(dice, load, settings, static_cast<double>(threads), dice.between(1.5, 4));
}

/// The second outage: a queue so long that the maximum never applies, and tasks age in it.
Plan long_queue(Dice& dice, const Scope& scope) {
  const Traffic load = Traffic::io_bound(dice, scope, 2, 50);
  const std::int64_t core = count(1.5 * load.demand);
  SettingsPatch settings = fixed(core, 10'000'000);
  settings.max_pool_size = core * count(dice.between(3, 10));
  return overload(dice, load, settings, static_cast<double>(core), dice.between(1.3, 2.5));
}

/// Bursts that the threads could work off within a second, were there room to keep them.
Plan short_queue(Dice& dice, Scope scope) {
  scope.longest_run = std::min(scope.longest_run, 0.1);
  Traffic load = Traffic::io_bound(dice, scope, 4, 50);
  const std::int64_t threads = count(load.demand);
  const double pace = static_cast<double>(threads) / load.world.run_time;
  const double length = dice.between(0.1, 0.3);
  const double period = dice.between(2, 10);
  load.world.arrival_rate = bursts(0.3 * pace, dice.between(2, 3.5) * pace, period, length);
  return {load.world, fixed(threads, count(dice.between(0.005, 0.05) * pace)),
          dice.between(25, 60)};
}

Plan short_of_cpu(Dice& dice, const Scope& scope) {
  Traffic load = Traffic::cpu_bound(dice, scope);
  const double capacity = load.demand;
  load.demand /= 2;
  return overload(dice, load, fixed(count(load.world.cpus * dice.between(1, 8)), 1024), capacity,
                  dice.between(1.5, 3));
}

/// Either the load outgrows the downstream's limit, or the limit falls.
Plan limited_downstream(Dice& dice, const Scope& scope) {
  Traffic load = Traffic::io_bound(dice, scope, 4, 40);
  const double thrashing = dice.one_of(2) * 0.3;
  const std::int64_t threads = count(load.demand * dice.between(4, 8));
  if (dice.one_of(2) == 0) {
    const double limit = 1.5 * load.demand;
    load.world.downstream = from_then(0, {.limit = limit, .thrashing = thrashing});
    load.demand *= 0.75;
    Plan plan = overload(dice, load, fixed(threads, 1024), limit, dice.between(1.5, 3));
    plan.ask_at += 10 * load.world.run_time;
    return plan;
  }
  load.world.arrival_rate = steady(load.rate());
  load.world.downstream = from_then(
      load.warm_up(), {.limit = load.demand / dice.between(1.5, 4), .thrashing = thrashing});
  return {load.world, fixed(threads, 1024),
          load.warm_up() + 20 * load.world.run_time + reaction(dice, load)};
}

Plan hung(Dice& dice, const Scope& scope) {
  Traffic load = Traffic::io_bound(dice, scope, 2, 50);
  load.world.arrival_rate = steady(load.rate());
  load.world.downstream = from_then(load.warm_up(), {.speed = 0});
  return {load.world, fixed(ample(load.demand), 1024), load.warm_up() + 2 + reaction(dice, load)};
}

/// The load may come back after the advice, up to what the pool was sized for.
Plan too_large(Dice& dice, const Scope& scope) {
  Traffic load = Traffic::io_bound(dice, scope, 1, 20);
  const double time = load.warm_up() + dice.between(30, 60);
  const double factor = dice.between(4, 10);
  load.world.arrival_rate = ramp(load.rate(), factor * load.rate(), time + 5);
  return {load.world, fixed(ample(load.demand) * count(factor), 1024), time};
}

/// Just started, or all but unused.
Plan unknown(Dice& dice, const Scope& scope) {
  Traffic load = Traffic::io_bound(dice, scope, 2, 50);
  const bool young = dice.one_of(2) == 0;
  load.world.arrival_rate = steady(young ? load.rate() : 0.03);
  return {load.world, fixed(ample(load.demand), 1024), young ? 0.5 : dice.between(5, 100)};
}

Simulation carry_out(const Plan& plan, Dice& dice) {
  Simulation pool{plan.world, plan.settings, dice.seed()};
  pool.run_until(plan.ask_at);
  return pool;
}

/// TaskStuck aside, which the longest of heavy-tailed tasks raise in a pool of any size.
bool any_alert(const Simulation& pool) {
  return std::ranges::any_of(
      all_alerts, [&](Alert alert) { return alert != Alert::task_stuck && pool.fires(alert); });
}

/// Runs until some alert fires, or none does, and says whether that happened within `time`.
bool comes_to(Simulation& pool, bool alerting, double time) {
  const double deadline = pool.now().time + time;
  while (any_alert(pool) != alerting && pool.now().time < deadline)
    pool.run_until(pool.now().time + 1);
  return any_alert(pool) == alerting;
}

}  // namespace

Simulation pool_with(Diagnosis diagnosis, std::uint64_t seed, const Scope& scope) {
  using Planner = std::function<Plan(Dice&, const Scope&)>;
  // In the order of Diagnosis.
  const std::array<Planner, 9> planners{healthy,     small_maximum, long_queue,
                                        short_queue, short_of_cpu,  limited_downstream,
                                        hung,        too_large,     unknown};
  Dice dice{seed};
  return carry_out(planners.at(static_cast<std::size_t>(diagnosis))(dice, scope), dice);
}

Simulation pool_below_hidden_limit(std::uint64_t seed, const Scope& scope) {
  Dice dice{seed};
  Plan plan = small_maximum(dice, scope);
  const double limit = static_cast<double>(*plan.settings.max_pool_size) * dice.between(1, 3);
  plan.world.downstream = from_then(0, {.limit = limit, .thrashing = 0.3});
  return carry_out(plan, dice);
}

bool advice_harms(const Simulation& pool, int rounds) {
  if (pool.advice().change == SettingsPatch{}) return false;
  const auto served = [&](bool advised) {
    Simulation copy = pool;
    std::int64_t before = 0;
    for (int round = 0; round < rounds; ++round) {
      if (advised) copy.patch(copy.advice().change);
      before = copy.now().served;
      copy.run_until(copy.now().time + 20 + 20 * pool.world().run_time);
    }
    return static_cast<double>(copy.now().served - before);
  };
  return served(true) < 0.99 * served(false);
}

bool advice_ends_alerts(Simulation pool) {
  if (!comes_to(pool, true, 120)) return false;
  pool.patch(pool.advice().change);
  // An alert that has flapped takes minutes to resolve, however well the pool is.
  return comes_to(pool, false, 600) && !comes_to(pool, true, 10 + 10 * pool.world().run_time);
}

}  // namespace dynpool::simulation
