// What each alert measures. When that becomes a notice is AlertTracker's business.

#include "alert_rules.hpp"

#include <algorithm>

#include "alert_norms.hpp"
#include "tuning/load.hpp"

namespace dynpool::detail {
namespace {

/// The share of its threshold that a value must fall below for an alert to resolve.
constexpr double usual_release = 0.75;
/// Three quarters of 95% would keep a well-sized pool in alarm.
constexpr double threads_release = 0.9;

constexpr std::int64_t fewest_failures = 3;
constexpr std::int64_t enough_finished = 20;
constexpr Duration longest_failure_window = std::chrono::minutes{5};

template <class Number>
double magnitude(Number number) {
  return static_cast<double>(number);
}
double magnitude(Duration duration) { return to_seconds(duration); }

template <class Threshold>
AlertReading compare(Threshold value, const AlertRule<Threshold>& rule,
                     double release = usual_release) {
  const auto level = [&] {
    if (!rule.enabled) return AlertLevel::off;
    if (value <= Threshold{} || magnitude(value) < release * magnitude(rule.threshold)) {
      return AlertLevel::calm;
    }
    return value < rule.threshold ? AlertLevel::near : AlertLevel::breach;
  }();
  return {level, rule.hold, rule.repeat};
}

/// An owner who gives an alert a threshold of their own wants it, whatever the policy.
template <auto rule>
bool has_own_threshold(const Settings& settings) {
  return (settings.alerts.*rule).threshold != (AlertSettings{}.*rule).threshold;
}

/// As compare, for an alert that only says that the pool is full.
template <auto rule, class Threshold>
AlertReading compare_load(Threshold value, const Settings& settings,
                          double release = usual_release) {
  const bool excused = is_meant_to_fill(settings) && !has_own_threshold<rule>(settings);
  return compare(excused ? Threshold{} : value, settings.alerts.*rule, release);
}

template <class Part>
double share_of(Part part, std::int64_t whole) {
  return whole > 0 ? magnitude(part) / magnitude(whole) : 0;
}

double failing_share(const AlertEvidence& evidence) {
  if (evidence.stats.failed == 0) return 0;
  const Window window = failure_window(evidence.history);
  return window.failed < fewest_failures ? 0 : share_of(window.failed, window.finished());
}

}  // namespace

AlertReading read_alert(Alert alert, const AlertEvidence& evidence) {
  const Stats& stats = evidence.stats;
  const Settings& settings = stats.settings;
  switch (alert) {
    case Alert::queue_saturated: {
      const double fill = share_of(stats.queued, settings.queue_capacity);
      return has_stopped(stats, evidence.stalled_for)
                 ? compare(fill, settings.alerts.queue_saturated)
                 : compare_load<&AlertSettings::queue_saturated>(fill, settings);
    }
    case Alert::queue_wait_high:
      return compare_load<&AlertSettings::queue_wait_high>(stats.oldest_queued, settings);
    case Alert::tasks_rejected:
      return compare(evidence.rejections, settings.alerts.tasks_rejected);
    case Alert::threads_saturated:
      return compare_load<&AlertSettings::threads_saturated>(
          share_of(busy_threads(evidence), settings.max_pool_size - stats.long_running), settings,
          threads_release);
    case Alert::tasks_failing:
      return compare(failing_share(evidence), settings.alerts.tasks_failing);
    case Alert::task_stuck:
      return compare(stats.oldest_active, settings.alerts.task_stuck);
    case Alert::pool_stalled:
      break;
  }
  return compare(evidence.stalled_for, settings.alerts.pool_stalled);
}

bool is_unwanted(Reason reason, const Settings& settings) {
  if (reason == Reason::no_thread) return true;
  if (reason == Reason::shutdown) return false;
  if (has_own_threshold<&AlertSettings::tasks_rejected>(settings)) return true;
  return reason == Reason::saturated && !discards(settings);
}

double busy_threads(const AlertEvidence& evidence) {
  const auto recent = evidence.history.last(alert_window);
  const double seconds = to_seconds(recent.back().time - recent.front().time);
  const double busy = seconds > 0
                          ? (recent.back().busy_seconds - recent.front().busy_seconds) / seconds
                          : magnitude(evidence.stats.active);
  return std::max(busy - magnitude(evidence.stats.long_running), 0.0);
}

Window failure_window(const History& history) {
  const auto samples =
      tuning::latest(history.last(longest_failure_window), alert_window, enough_finished);
  return Window::between(samples.front(), samples.back());
}

}  // namespace dynpool::detail
