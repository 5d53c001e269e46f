// The course of an alert: quiet -> pending -> firing -> quiet, and what is said on the way.

#include <algorithm>
#include <numeric>
#include <utility>

#include "alert_norms.hpp"
#include "alert_rules.hpp"
#include "alert_summary.hpp"
#include "dynpool/alerts.hpp"

namespace dynpool {
namespace {

// An alert that comes back within `flap_memory` must stay calm twice as long as the last time, so
// trouble that comes and goes soon counts as one incident.
constexpr Duration shortest_calm = std::chrono::seconds{2};
constexpr Duration longest_calm = std::chrono::minutes{5};
constexpr Duration flap_memory = std::chrono::minutes{10};

}  // namespace

std::string_view to_string(Alert alert) {
  constexpr std::array<std::string_view, all_alerts.size()> names{
      "QueueSaturated", "QueueWaitHigh", "TasksRejected", "ThreadsSaturated",
      "TasksFailing",   "TaskStuck",     "PoolStalled"};
  return names.at(static_cast<std::size_t>(alert));
}

AlertTracker::AlertTracker(const Stats& start)
    : now_{start.time},
      rejected_{start.rejected_by_reason},
      finished_{start.completed + start.failed},
      last_progress_{start.time} {}

std::vector<AlertEvent> AlertTracker::update(const Stats& stats, const History& history,
                                             const Workers& workers) {
  using detail::AlertLevel;
  now_ = stats.time;
  note_rejections(stats);
  note_progress(stats);
  discards_before_surge_ = detail::discards_before_surge(stats, history, discards_before_surge_);
  const detail::AlertEvidence evidence{
      .stats = stats,
      .history = history,
      .rejections = discards_before_surge_
                        ? history.window(detail::alert_window).rejected
                        : std::transform_reduce(recent_rejections_.begin(),
                                                recent_rejections_.end(), std::int64_t{0},
                                                std::plus{}, std::mem_fn(&Rejections::count)),
      .discards_before_surge = discards_before_surge_,
      .stalled_for = now_ - last_progress_};

  std::vector<AlertEvent> events;
  for (const Alert alert : all_alerts) {
    Course& course = course_of(alert);
    const auto [level, hold, repeat] = detail::read_alert(alert, evidence);
    if (course.silence && course.silence->until <= now_) course.silence.reset();

    if (level == AlertLevel::breach) {
      course.summary = detail::summarize_alert(alert, evidence, workers);
      if (course.state == AlertState::quiet) {
        course.state = AlertState::pending;
        course.since = now_;
      }
      if (course.state == AlertState::pending && now_ - course.since >= hold) fire(course);
    } else if (course.state == AlertState::pending) {
      course.state = AlertState::quiet;
    }
    if (course.state != AlertState::firing) continue;

    if (level == AlertLevel::off) {
      resolve(alert, "The alert was disabled", events);
    } else if (level == AlertLevel::calm) {
      course.calm_since = course.calm_since.value_or(now_);
      if (now_ - *course.calm_since >= course.calm_needed) resolve(alert, "Back to normal", events);
    } else {
      course.calm_since.reset();
      announce(alert, repeat, events);
    }
  }
  return events;
}

std::vector<AlertEvent> AlertTracker::close(std::string_view why) {
  std::vector<AlertEvent> events;
  for (const Alert alert : all_alerts) resolve(alert, why, events);
  return events;
}

void AlertTracker::silence(Alert alert, std::optional<Silence> silence) {
  course_of(alert).silence = std::move(silence);
}

const AlertStatus& AlertTracker::status(Alert alert) const {
  return courses_.at(static_cast<std::size_t>(alert));
}

// Each rejection is judged by the policy of its time, so a change of policy blames no past ones.
void AlertTracker::note_rejections(const Stats& stats) {
  std::int64_t count = 0;
  for (const Reason reason : rejected_reasons) {
    if (!detail::is_unwanted(reason, stats.settings)) continue;
    count += stats.rejected_for(reason) - rejected_.at(static_cast<std::size_t>(reason));
  }
  rejected_ = stats.rejected_by_reason;
  std::erase_if(recent_rejections_,
                [&](const Rejections& old) { return now_ - old.time >= detail::alert_window; });
  if (count > 0) recent_rejections_.push_back({now_, count});
}

// The age of the oldest queued task would not do: eviction and expiry keep it low in a deadlock.
void AlertTracker::note_progress(const Stats& stats) {
  const std::int64_t finished = stats.completed + stats.failed;
  if (finished != finished_ || stats.queued + stats.blocked_submitters == 0) last_progress_ = now_;
  finished_ = finished;
}

void AlertTracker::fire(Course& course) const {
  const bool flaps = course.last_resolved && now_ - *course.last_resolved < flap_memory;
  course.calm_needed = flaps ? std::min(2 * course.calm_needed, longest_calm) : shortest_calm;
  course.state = AlertState::firing;
  course.since = now_;
}

void AlertTracker::announce(Alert alert, Duration repeat, std::vector<AlertEvent>& events) {
  Course& course = course_of(alert);
  if (course.silence) return;
  if (course.announced && (repeat == Duration::zero() || now_ - *course.announced < repeat)) return;
  events.push_back({.alert = alert,
                    .kind = course.announced ? AlertEvent::Kind::repeated : AlertEvent::Kind::fired,
                    .since = course.since,
                    .summary = course.summary});
  course.announced = now_;
  course.announced_summary = course.summary;
}

void AlertTracker::resolve(Alert alert, std::string_view why, std::vector<AlertEvent>& events) {
  Course& course = course_of(alert);
  if (course.announced) {
    events.push_back(
        {.alert = alert,
         .kind = AlertEvent::Kind::resolved,
         .since = course.since,
         .summary = detail::summarize_end(why, now_ - course.since, course.announced_summary)});
  }
  course.state = AlertState::quiet;
  course.announced.reset();
  course.calm_since.reset();
  course.last_resolved = now_;
}

AlertTracker::Course& AlertTracker::course_of(Alert alert) {
  return courses_.at(static_cast<std::size_t>(alert));
}

}  // namespace dynpool
