#include "tuning/reading.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "tuning/trouble.hpp"
#include "wording.hpp"

namespace dynpool::tuning {
namespace {

using namespace std::chrono_literals;

constexpr Duration recent_length = 2s;
/// While a queue is worked off, the pool may have this many threads for each that the load needs.
constexpr double catch_up_factor = 1.33;
/// The standard errors that are added to the arrival rate. While tasks are late, every thread that
/// is allowed starts at once, so a guess had better be low. At other times a high one costs little.
constexpr double margin_while_late = -1.5;
constexpr double margin_while_well = 1;

bool is_late(Samples samples, const Window& fresh, const Settings& settings) {
  const Sample& now = samples.back();
  const Duration target = settings.auto_tune.target_wait;
  const bool suffering = std::max(now.oldest_queued, quantile(fresh.wait, 0.99)) > target ||
                         lost_tasks(fresh, settings) > 0 || now.blocked_submitters > 0;
  return suffering && !waits_beside_idle_threads(latest(samples, recent_length), target);
}

/// The highest rate of arrivals that any recent stretch shows beyond chance. It follows a rise at
/// once, without taking every cluster of arrivals for one.
double highest_sure_rate(Samples samples, Duration shortest, double margin) {
  double surest = -HUGE_VAL;
  double rate = 0;
  for (Duration length = std::clamp<Duration>(shortest, 400ms, 25s); length < 30s; length *= 2) {
    const Samples stretch = latest(samples, length);
    const double seconds = to_seconds(stretch.back().time - stretch.front().time);
    const auto arrivals = static_cast<double>(stretch.back().submitted - stretch.front().submitted);
    if (const double sure = (arrivals - 3 * std::sqrt(arrivals)) / seconds; sure > surest) {
      surest = sure;
      rate = std::max(arrivals + margin * std::sqrt(arrivals), 0.0) / seconds;
    }
  }
  return rate;
}

}  // namespace

Reading::Reading(Samples history, const TunerState& state, const Settings& settings, int cpus)
    : samples{history},
      now{history.back()},
      bounds{settings.auto_tune},
      size{settings.max_pool_size},
      usual_run_time{run_time(state.usual)},
      fresh{std::array{*state.last_sample, now}},
      recent{latest(history, recent_length)},
      tasks{latest(history, recent_length, 10)},
      late{is_late(history, fresh.window, settings)},
      slow{is_slower_than(state.usual, history)},
      cpus_saturated{recent.saturates_cpus(cpus)},
      most_threads{
          std::min(tasks.most_useful_threads(cpus) + now.long_running, bounds.max_threads)},
      // It averages over several run times, as the pool does, but not back past late tasks.
      arrival_rate{late ? highest_sure_rate(history, 0s, margin_while_late)
                        : highest_sure_rate(
                              history,
                              std::min(as_duration(4 * usual_run_time), now.time - state.last_late),
                              margin_while_well)} {}

std::int64_t Reading::wanted_threads() const {
  const double demand = std::max(arrival_rate * usual_run_time, slow ? recent.busy : 0);
  const std::int64_t steady =
      threads_for(demand, usual_run_time, bounds.target_wait, bounds.max_threads);
  if (!late) return steady + now.long_running;
  // The reserve for chance peaks waits until the queue is gone, which would start all of it.
  const std::int64_t most = whole(std::floor(catch_up_factor * demand));
  const std::int64_t all_at_once = whole(demand + static_cast<double>(now.queued) * usual_run_time);
  return std::max(std::min(steady, most + 2), std::min(all_at_once, most)) + now.long_running;
}

std::int64_t Reading::usable_threads() const {
  const double coming = arrival_rate * fresh.seconds;
  return now.active + now.queued + whole(coming + 2 * std::sqrt(coming));
}

std::string Reading::load_in_words() const {
  return wording::counted(whole(arrival_rate), "task") + " a second, at " +
         wording::roughly(as_duration(usual_run_time)) + " each, keep " +
         wording::counted(whole(arrival_rate * usual_run_time), "thread") + " busy.";
}

}  // namespace dynpool::tuning
