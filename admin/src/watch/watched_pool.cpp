#include "watch/watched_pool.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "json/settings.hpp"

namespace dynpool::watch {
namespace {

/// Critical where work is being lost or not done at all.
const char* severity_of(Alert alert) {
  return alert == Alert::tasks_rejected || alert == Alert::pool_stalled ? "critical" : "warning";
}

void attach(const Advice& advice, Notice& notice) {
  notice.description = advice.explanation;
  notice.details["diagnosis"] = to_string(advice.diagnosis);
  if (advice.change == SettingsPatch{}) return;
  const std::string change = json::dump(json::to_json(advice.change));
  notice.description += " To apply: PATCH /api/v1/pools/" + notice.pool + " " + change;
  notice.details["change"] = change;
}

}  // namespace

WatchedPool::WatchedPool(PoolHandle pool, const Stats& start)
    : pool_{std::move(pool)}, alerts_{start} {
  follow_wall_clock(pool_.now());
}

std::vector<Notice> WatchedPool::sample() {
  const Stats stats = pool_.stats();
  follow_wall_clock(stats.time);
  Sample sample = Sample::of(stats);
  sample.cpu_wait_seconds = cpu_wait_.read(pool_, stats);
  history_.add(sample);
  return notices_of(alerts_.update(stats, history_, [this] { return pool_.workers(); }));
}

std::vector<Notice> WatchedPool::close(std::string_view why) {
  return notices_of(alerts_.close(why));
}

Advice WatchedPool::advice() const { return advise(history_, pool_.layers(), usable_cpus()); }

std::chrono::system_clock::time_point WatchedPool::wall_time(TimePoint time) const {
  return epoch_ + time.time_since_epoch();
}

// Only a real jump moves the epoch, so that one moment has the same name in every reply.
void WatchedPool::follow_wall_clock(TimePoint now) {
  const auto epoch = std::chrono::system_clock::now() - now.time_since_epoch();
  if (std::chrono::abs(epoch - epoch_) > std::chrono::seconds{1}) epoch_ = epoch;
}

std::vector<Notice> WatchedPool::notices_of(const std::vector<AlertEvent>& events) const {
  std::vector<Notice> notices;
  for (const AlertEvent& event : events) {
    const bool firing = event.kind != AlertEvent::Kind::resolved;
    notices.push_back({.kind = firing ? Notice::Kind::firing : Notice::Kind::resolved,
                       .name = std::string{to_string(event.alert)},
                       .pool = pool_.name(),
                       .severity = severity_of(event.alert),
                       .summary = event.summary,
                       .since = wall_time(event.since)});
    if (firing) attach(advice(), notices.back());
  }
  return notices;
}

}  // namespace dynpool::watch
