// The targets of advice and the tuner, in simulation. The figures depend on the seeds alone, so one
// run is enough. docs/tuning.md describes the loads.

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "harness/case.hpp"
#include "support/simulation_trials.hpp"

namespace dynpool::bench {
namespace {

using namespace simulation;

/// Seeds from here on are kept for this program. Tune to others.
constexpr std::uint64_t first_seed = 9'000'000;

template <class Trial>
auto on_seeds(std::int64_t count, Trial trial) {
  std::vector<decltype(trial(first_seed))> outcomes;
  outcomes.reserve(static_cast<std::size_t>(scaled(count)));
  for (std::int64_t i = 0; i < scaled(count); ++i) {
    outcomes.push_back(trial(first_seed + static_cast<std::uint64_t>(i)));
  }
  return outcomes;
}

template <class Outcome, class Predicate>
double percent_of(const std::vector<Outcome>& outcomes, Predicate holds) {
  return 100.0 * static_cast<double>(std::ranges::count_if(outcomes, holds)) /
         static_cast<double>(outcomes.size());
}

/// Adds NAME-median, NAME-p95 and NAME-worst.
template <class Outcome, class Figure>
void summarise(Figures& figures, const std::string& name, std::vector<Outcome> outcomes,
               Figure figure) {
  std::ranges::sort(outcomes, {}, figure);
  const auto at = [&](std::size_t percent) {
    return std::invoke(figure, outcomes[(outcomes.size() - 1) * percent / 100]);
  };
  figures[name + "-median"] = at(50);
  figures[name + "-p95"] = at(95);
  figures[name + "-worst"] = at(100);
}

Figures diagnoses(Diagnosis truth) {
  struct Outcome {
    bool wrong;
    bool harmful;
  };
  const auto outcomes = on_seeds(100, [&](std::uint64_t seed) {
    const Simulation pool = pool_with(truth, seed, {.highest_rate = 10'000});
    return Outcome{pool.advice().diagnosis != truth, advice_harms(pool)};
  });
  return {{"wrong-percent", percent_of(outcomes, &Outcome::wrong)},
          {"harmful-percent", percent_of(outcomes, &Outcome::harmful)}};
}

Figures hidden_limit() {
  struct Outcome {
    bool at_first;
    bool in_the_end;
  };
  const auto harms = on_seeds(100, [](std::uint64_t seed) {
    const Simulation pool = pool_below_hidden_limit(seed, {.highest_rate = 10'000});
    return Outcome{advice_harms(pool), advice_harms(pool, 3)};
  });
  return {{"harmful-percent", percent_of(harms, &Outcome::at_first)},
          {"still-harmful-percent", percent_of(harms, &Outcome::in_the_end)}};
}

Figures outage(Diagnosis cause) {
  const auto cured = on_seeds(100, [&](std::uint64_t seed) {
    return advice_ends_alerts(pool_with(cause, seed, {.highest_rate = 10'000}));
  });
  return {{"uncured-percent", percent_of(cured, std::logical_not{})}};
}

Figures step() {
  const auto outcomes = on_seeds(200, [](std::uint64_t seed) { return tenfold_step(seed); });
  Figures figures{{"missed-percent", percent_of(outcomes, [](const StepOutcome& outcome) {
                     return outcome.recovery > 5 || outcome.threads > 1.5;
                   })}};
  summarise(figures, "seconds", outcomes, &StepOutcome::recovery);
  summarise(figures, "threads-ratio", outcomes, &StepOutcome::threads);
  return figures;
}

Figures wave(double sharpness) {
  const auto outcomes = on_seeds(40, [&](std::uint64_t seed) {
    return over_daily_wave(seed, sharpness, {.shortest_run = 0.05});
  });
  const auto late = [](const WaveOutcome& outcome) { return 100 * (1 - outcome.good_windows); };
  Figures figures{{"missed-percent", percent_of(outcomes, [](const WaveOutcome& outcome) {
                     return outcome.thread_seconds > 0.5 || outcome.good_windows < 0.95;
                   })}};
  summarise(figures, "thread-seconds-ratio", outcomes, &WaveOutcome::thread_seconds);
  summarise(figures, "late-windows-percent", outcomes, late);
  return figures;
}

Figures cpu_bound() {
  Figures figures;
  summarise(figures, "threads-per-cpu",
            on_seeds(200, [](std::uint64_t seed) { return threads_per_cpu(seed); }),
            std::identity{});
  return figures;
}

Figures collapse() {
  const auto outcomes = on_seeds(200, [](std::uint64_t seed) {
    return under_collapse(seed, {.shortest_run = 0.001, .highest_rate = 5'000});
  });
  Figures figures{{"missed-percent", percent_of(outcomes, [](const CollapseOutcome& outcome) {
                     return outcome.median > 1;
                   })}};
  summarise(figures, "size-ratio", outcomes, &CollapseOutcome::median);
  summarise(figures, "trial-ratio", outcomes, &CollapseOutcome::peak);
  return figures;
}

}  // namespace

std::vector<Case> cases() {
  std::vector<Case> all;
  const auto add = [&](const std::string& row, const std::function<Figures()>& measure,
                       const std::vector<Goal>& goals) {
    all.push_back(
        {.row = row, .contender = "dynpool", .measure = measure, .goals = goals, .exact = true});
  };
  for (const Diagnosis truth : all_diagnoses) {
    add("advice/" + std::string{to_string(truth)}, [truth] { return diagnoses(truth); },
        {at_most(5, "wrong-percent"), at_most(0, "harmful-percent")});
  }
  add("advice/hidden-limit", hidden_limit, {at_most(0, "harmful-percent")});
  for (const Diagnosis cause : {Diagnosis::too_few_threads, Diagnosis::queue_hides_max}) {
    add("outage/" + std::string{to_string(cause)}, [cause] { return outage(cause); },
        {at_most(0, "uncured-percent")});
  }
  // A target holds for every run, so each goal is on the worst.
  add("tuner/step", step, {at_most(5, "seconds-worst"), at_most(1.5, "threads-ratio-worst")});
  const std::vector wave_goals{at_most(0.5, "thread-seconds-ratio-worst"),
                               at_most(5, "late-windows-percent-worst")};
  add("tuner/wave", [] { return wave(4); }, wave_goals);
  add("tuner/sine-wave", [] { return wave(2); }, wave_goals);
  add("tuner/cpu-bound", cpu_bound, {at_most(2, "threads-per-cpu-worst")});
  add("tuner/collapse", collapse, {at_most(1, "size-ratio-worst")});
  return all;
}

}  // namespace dynpool::bench
