#include "alert_summary.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <vector>

#include "alert_norms.hpp"
#include "wording.hpp"

namespace dynpool::detail {
namespace {

using wording::counted;
using wording::percent;
using wording::roughly;

/// Keeps a message within what the chat services take.
constexpr std::size_t most_kinds_named = 5;

template <class Part>
std::string percent_of(Part part, std::int64_t whole) {
  return percent(static_cast<double>(part) / static_cast<double>(whole));
}

std::string queue_fill(const Stats& stats) {
  return std::to_string(stats.queued) + " of " + std::to_string(stats.settings.queue_capacity);
}

std::string threshold_is(const std::string& threshold) {
  return "; the threshold is " + threshold + ". ";
}

/// Why no further thread takes the work.
std::string threads_in_use(const Stats& stats) {
  const Settings& settings = stats.settings;
  std::string busy = "Busy threads: " + std::to_string(stats.active) + " of at most " +
                     std::to_string(settings.max_pool_size) + ".";
  const bool queue_hides_max =
      settings.growth == Growth::queue_first && stats.active >= settings.core_pool_size &&
      stats.threads < settings.max_pool_size && stats.queued < settings.queue_capacity;
  if (!queue_hides_max) return busy;
  return busy + " The maximum never applies while the queue has room: the pool grows past " +
         counted(settings.core_pool_size, "core thread") + " only when it is full.";
}

std::string task_label(const std::string& name) {
  return name.empty() ? "an unnamed task" : '"' + name + '"';
}

/// Each kind of task among `workers` that has run for at least `least`, the oldest first.
std::string running_tasks(std::vector<WorkerInfo> workers, Duration least) {
  std::erase_if(workers, [&](const WorkerInfo& w) { return !w.active || w.running_for < least; });
  std::ranges::stable_sort(workers, std::greater{}, &WorkerInfo::running_for);
  std::map<std::string, std::int64_t> unlisted;
  for (const WorkerInfo& worker : workers) ++unlisted[worker.task];

  std::string list;
  std::size_t listed = 0;
  for (const WorkerInfo& oldest : workers) {
    const auto kind = unlisted.extract(oldest.task);
    if (kind.empty()) continue;
    if (listed > 0) list += "; ";
    list += task_label(oldest.task) + " for " + roughly(oldest.running_for) + " on thread " +
            std::to_string(oldest.thread_id);
    if (kind.mapped() > 1) list += " and " + counted(kind.mapped() - 1, "other");
    if (++listed == most_kinds_named) break;
  }
  if (!unlisted.empty()) list += "; and " + counted(std::ssize(unlisted), "more name");
  return list.empty() ? "nothing" : list;
}

std::string queue_saturated(const AlertEvidence& evidence) {
  const Stats& stats = evidence.stats;
  const std::string standstill =
      has_stopped(stats, evidence.stalled_for)
          ? "No task has finished for " + roughly(evidence.stalled_for) + ". "
          : "";
  return "The queue is " + percent_of(stats.queued, stats.settings.queue_capacity) + " full (" +
         queue_fill(stats) + ")" +
         threshold_is(percent(stats.settings.alerts.queue_saturated.threshold)) +
         "Its oldest task has waited " + roughly(stats.oldest_queued) + ". " + standstill +
         threads_in_use(stats);
}

std::string queue_wait_high(const Stats& stats) {
  return "The oldest queued task has waited " + roughly(stats.oldest_queued) +
         threshold_is(roughly(stats.settings.alerts.queue_wait_high.threshold)) +
         "The queue holds " + queue_fill(stats) + ". " + threads_in_use(stats);
}

// A burst may be over by now, so this speaks of the limits and not of the present load.
std::string tasks_rejected(const AlertEvidence& evidence) {
  const Stats& stats = evidence.stats;
  std::string text = "The pool rejected " + counted(evidence.rejections, "task") + " in the last " +
                     roughly(alert_window) + ". It has room for " +
                     std::to_string(stats.settings.max_pool_size) + " running (maxPoolSize) and " +
                     std::to_string(stats.settings.queue_capacity) + " queued (queueCapacity).";
  if (const auto odds = evidence.discards_before_surge) {
    text += " Its policy is to discard, but it used to lose at most " +
            percent(*odds / (1 + *odds)) + " of its tasks.";
  }
  if (stats.rejected_for(Reason::no_thread) > 0) {
    text += " It has failed to start a thread " + counted(stats.thread_start_failures, "time") +
            "; check the limits on threads and memory.";
  }
  return text;
}

std::string threads_saturated(const AlertEvidence& evidence) {
  const Stats& stats = evidence.stats;
  const std::int64_t usable = stats.settings.max_pool_size - stats.long_running;
  return "The pool's maximum of " + counted(usable, "thread") +
         (stats.long_running > 0 ? " (long-running tasks aside)" : "") + " was " +
         percent(std::min(busy_threads(evidence) / static_cast<double>(usable), 1.0)) +
         " busy in the last " + roughly(alert_window) +
         threshold_is(percent(stats.settings.alerts.threads_saturated.threshold)) +
         "The queue holds " + queue_fill(stats) + ".";
}

std::string tasks_failing(const AlertEvidence& evidence) {
  const Stats& stats = evidence.stats;
  const Window window = failure_window(evidence.history);
  std::string text = std::to_string(window.failed) + " of " + counted(window.finished(), "task") +
                     " (" + percent_of(window.failed, window.finished()) + ") threw in the last " +
                     roughly(window.length) +
                     threshold_is(percent(stats.settings.alerts.tasks_failing.threshold)) +
                     "Failures since the pool started: " + std::to_string(stats.failed);
  const auto worst = std::ranges::max_element(stats.named, {}, &NamedTaskStats::failed);
  if (worst != stats.named.end() && worst->failed > 0) {
    text += ", " + std::to_string(worst->failed) + " of them in " + task_label(worst->name);
  }
  return text + ".";
}

std::string task_stuck(const Stats& stats, std::vector<WorkerInfo> workers) {
  const Duration threshold = stats.settings.alerts.task_stuck.threshold;
  std::erase_if(workers, std::mem_fn(&WorkerInfo::long_running));
  return "A task has been running for " + roughly(stats.oldest_active) +
         threshold_is(roughly(threshold)) +
         "Still running: " + running_tasks(std::move(workers), threshold) + ".";
}

std::string pool_stalled(const AlertEvidence& evidence, std::vector<WorkerInfo> workers) {
  const Stats& stats = evidence.stats;
  std::string text = "No task has finished for " + roughly(evidence.stalled_for) + ", with " +
                     counted(stats.queued, "task") + " queued";
  if (stats.blocked_submitters > 0) {
    text += " and " + counted(stats.blocked_submitters, "submitter") + " blocked";
  }
  return text + threshold_is(roughly(stats.settings.alerts.pool_stalled.threshold)) +
         "The threads are running " + running_tasks(std::move(workers), {}) + ".";
}

}  // namespace

std::string summarize_alert(Alert alert, const AlertEvidence& evidence,
                            const AlertTracker::Workers& workers) {
  switch (alert) {
    case Alert::queue_saturated:
      return queue_saturated(evidence);
    case Alert::queue_wait_high:
      return queue_wait_high(evidence.stats);
    case Alert::tasks_rejected:
      return tasks_rejected(evidence);
    case Alert::threads_saturated:
      return threads_saturated(evidence);
    case Alert::tasks_failing:
      return tasks_failing(evidence);
    case Alert::task_stuck:
      return task_stuck(evidence.stats, workers());
    case Alert::pool_stalled:
      break;
  }
  return pool_stalled(evidence, workers());
}

std::string summarize_end(std::string_view why, Duration lasted, std::string_view announced) {
  return std::string{why} + " after " + roughly(lasted) + ". It said: " + std::string{announced};
}

}  // namespace dynpool::detail
