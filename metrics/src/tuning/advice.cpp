// Sorts a pool into stalled, strained or calm. What to do about strain is in cure.cpp.

#include "dynpool/advice.hpp"

#include <algorithm>
#include <array>

#include "dynpool/tuner.hpp"
#include "tuning/cure.hpp"
#include "wording.hpp"

namespace dynpool {
namespace tuning {
namespace {

using namespace std::chrono_literals;
using wording::counted;
using wording::roughly;

constexpr Duration judged_period = 1min;
constexpr Duration shortest_period = 1s;
constexpr double fewest_tasks_to_judge = 10;
constexpr Duration shortest_stall = 5s;
/// Before a pool is called too large, or too small merely for being busy.
constexpr Duration steady_period = 30s;
/// Fewer spare threads than this are not worth a change.
constexpr std::int64_t notable_surplus = 8;

Advice stuck_because(const std::string& evidence) {
  return {
      Diagnosis::stuck,
      evidence + " No setting frees a thread; the list of workers shows which tasks hold them."};
}

/// `stuck`, if work has been waiting while nothing ended for far longer than tasks take.
std::optional<Advice> find_stall(Samples samples, const Settings& settings) {
  const Sample& now = samples.back();
  const Samples since_last_end = latest(samples, 0s, 1);
  const bool any_ended = Load{since_last_end}.tasks > 0;
  const Load silence{any_ended ? since_last_end.subspan(1) : since_last_end};
  const Duration stalled = std::min(silence.window.length, now.oldest_active);
  if (now.queued + now.blocked_submitters + silence.window.rejected == 0) return std::nullopt;

  Duration patience = settings.alerts.pool_stalled.threshold;
  if (any_ended) {
    const double usual = to_seconds(mean(Load{samples}.window.run));
    patience = std::min(patience, std::max(shortest_stall, as_duration(10 * usual)));
  }
  if (stalled < patience) return std::nullopt;
  return stuck_because("No task has ended for " + roughly(stalled) + ", with " +
                       counted(now.active, "thread") + " busy and " + counted(now.queued, "task") +
                       " queued.");
}

/// The most threads that were needed in any interval.
double peak_busy(Samples samples) {
  double peak = 0;
  for (std::size_t i = 1; i < samples.size(); ++i) {
    peak = std::max(peak, Load{samples.subspan(i - 1, 2)}.busy);
  }
  return peak;
}

/// The maximum stays, and is reached before tasks queue, so a later peak is served as before.
std::optional<Advice> find_surplus(Samples samples, const Layers& layers) {
  const Settings& settings = layers.effective;
  const Sample& now = samples.back();
  const Load load{samples};
  if (load.window.length < steady_period || is_tuned(layers)) return std::nullopt;
  const double peak = peak_busy(samples);
  const std::int64_t enough = whole(1.25 * peak) + 1 + now.long_running;
  const std::int64_t kept = std::min<std::int64_t>(settings.core_pool_size, now.threads);
  if (kept < std::max(2 * enough, enough + notable_surplus)) return std::nullopt;

  Advice advice{Diagnosis::oversized,
                "The pool keeps " + counted(kept, "thread") + ", but in the last " +
                    roughly(load.window.length) + " its load never needed more than " +
                    std::to_string(whole(peak)) + ".",
                {.core_pool_size = enough}};
  if (settings.growth == Growth::queue_first) advice.change.growth = Growth::threads_first;
  return advice;
}

/// A pool that keeps up with no thread to spare is in trouble all the same.
std::optional<Trouble> find_saturation(Samples samples, const Settings& settings) {
  const Load load{samples};
  const Sample& now = samples.back();
  const double saturated = settings.alerts.threads_saturated.threshold *
                           static_cast<double>(settings.max_pool_size - now.long_running);
  if (load.window.length < steady_period || load.busy <= saturated) return std::nullopt;
  return Trouble{samples, samples, now.queued};
}

Advice all_well(Samples samples, const Settings& settings) {
  const Load load{samples};
  const Sample& now = samples.back();
  if (is_strained(samples[samples.size() - 2], now, settings)) {
    return {Diagnosis::healthy, "The pool is catching up: the queue has fallen from " +
                                    std::to_string(samples.front().queued) + " to " +
                                    counted(now.queued, "task") + " in " +
                                    roughly(load.window.length) + "."};
  }
  return {Diagnosis::healthy,
          "In the last " + roughly(load.window.length) + ", " +
              counted(load.window.finished(), "task") + " ran after a mean wait of " +
              roughly(mean(load.window.wait)) + ", and kept " +
              wording::percent(load.busy / static_cast<double>(settings.max_pool_size)) +
              " of at most " + counted(settings.max_pool_size, "thread") + " busy."};
}

Advice judge(const History& history, const Layers& layers, int cpus) {
  const Settings& settings = layers.effective;
  const Samples samples = history.samples();
  const Sample& now = samples.back();
  if (auto stall = find_stall(samples, settings)) return *stall;
  if (now.state != PoolState::running)
    return {Diagnosis::not_enough_data, "The pool has been shut down."};

  Samples recent = at_last_sizes(history.last(judged_period));
  // The tuner may step at any time, which must not keep advice from ever being given.
  if (is_tuned(layers))
    recent = latest(samples, std::max(now.time - recent.front().time, 3 * shortest_period));
  const bool resized = now.core_pool_size != settings.core_pool_size ||
                       now.max_pool_size != settings.max_pool_size ||
                       now.queue_capacity != settings.queue_capacity;
  if ((resized && !is_tuned(layers)) || now.time - recent.front().time < shortest_period) {
    return {Diagnosis::not_enough_data, "The pool has had its present size for only a moment."};
  }

  const Load all{samples};
  const bool measured = all.tasks >= fewest_tasks_to_judge;
  auto trouble = find_trouble(recent, settings);
  if (!trouble) trouble = find_saturation(recent, settings);
  if (trouble && measured && Load{trouble->period}.tasks > 0) {
    return cure(samples, *trouble, layers, cpus);
  }
  if (now.oldest_active >= settings.alerts.task_stuck.threshold) {
    return stuck_because("A task has been running for " + roughly(now.oldest_active) + ".");
  }
  if (trouble && measured) {
    return {Diagnosis::not_enough_data,
            "Tasks are held up, and none has ended since that began. They may be slow or stuck."};
  }
  if (!measured) {
    return {Diagnosis::not_enough_data, "Only " + counted(all.window.finished(), "task") +
                                            " ended in the last " + roughly(all.window.length) +
                                            "."};
  }
  if (auto surplus = find_surplus(samples, layers)) return *surplus;
  return all_well(recent, settings);
}

}  // namespace
}  // namespace tuning

std::string_view to_string(Diagnosis diagnosis) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"healthy", "too_few_threads", "queue_hides_max", "queue_too_short", "cpu_bound",
       "slow_dependency", "stuck", "oversized", "not_enough_data"});
  return names.at(static_cast<std::size_t>(diagnosis));
}

Advice advise(const History& history, const Layers& layers, int cpus) {
  if (history.samples().size() < 2) {
    return {Diagnosis::not_enough_data, "The pool has been watched for only a moment."};
  }
  return tuning::judge(history, layers, cpus);
}

}  // namespace dynpool
