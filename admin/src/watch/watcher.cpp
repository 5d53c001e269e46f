#include "watch/watcher.hpp"

#include <algorithm>
#include <utility>

#include "watch/routes.hpp"

namespace dynpool::watch {

Watcher::Watcher(Registry registry, notify::Notifier& notifier, changes::StateFile& state)
    : registry_{std::move(registry)}, notifier_{&notifier}, state_{&state}, silences_{state} {
  for (const PoolHandle& pool : registry_.pools()) enter(pool, pool.stats());
}

void Watcher::close() {
  std::unique_lock lock{mutex_};
  auto closing = std::exchange(pools_, {});
  lock.unlock();
  for (auto& [name, watched] : closing) send(watched.close("Monitoring ended"));
}

void Watcher::tick(TimePoint now) {
  if (now < next_sample_) return;
  next_sample_ = now - now.time_since_epoch() % interval + interval;

  for (const PoolHandle& pool : retire_destroyed()) {
    std::vector<Notice> notices;
    visit(pool, [&](WatchedPool& watched) { notices = watched.sample(); });
    send(std::move(notices));
  }
}

void Watcher::visit(const PoolHandle& pool, const std::function<void(WatchedPool&)>& use) {
  const std::scoped_lock lock{mutex_};
  use(entry_for(pool));
}

void Watcher::silence(const PoolHandle& pool, std::span<const Alert> alerts,
                      const std::optional<Silence>& silence) {
  visit(pool, [&](WatchedPool& watched) {
    for (const Alert alert : alerts) watched.alerts().silence(alert, silence);
    silences_.keep(watched);
  });
  state_->flush();
}

History Watcher::history(const PoolHandle& pool) {
  const std::scoped_lock lock{mutex_};
  return entry_for(pool).history();
}

Advice Watcher::advice(const PoolHandle& pool) {
  const std::scoped_lock lock{mutex_};
  return entry_for(pool).advice();
}

std::vector<prometheus::MetricFamily> Watcher::collect() {
  prometheus::MetricFamily firing{"dynpool_alert_firing",
                                  "1 while the alert fires, else 0.",
                                  prometheus::MetricType::Gauge,
                                  {}};
  prometheus::MetricFamily silenced{"dynpool_alert_silenced",
                                    "1, and present only while the alert is silenced.",
                                    prometheus::MetricType::Gauge,
                                    {}};
  for (const PoolHandle& pool : registry_.pools()) {
    visit(pool, [&](const WatchedPool& watched) {
      for (const Alert alert : all_alerts) {
        const auto add_to = [&](prometheus::MetricFamily& family, bool value) {
          prometheus::ClientMetric& series = family.metric.emplace_back();
          series.label = {{"pool", pool.name()}, {"alert", std::string{to_string(alert)}}};
          series.gauge.value = value ? 1 : 0;
        };
        const AlertStatus& status = watched.alerts().status(alert);
        add_to(firing, status.state == AlertState::firing);
        if (status.silence) add_to(silenced, true);
      }
    });
  }
  std::vector<prometheus::MetricFamily> families;
  families.push_back(std::move(firing));
  families.push_back(std::move(silenced));
  return families;
}

void Watcher::add_routes(http::Router& router) {
  add_activity_routes(router, registry_, *this);
  add_alert_routes(router, registry_, *this);
}

// A pool that is younger than the watcher answers for all that it has counted.
WatchedPool& Watcher::entry_for(const PoolHandle& pool) {
  const auto [first, last] = pools_.equal_range(pool.name());
  const auto found =
      std::find_if(first, last, [&](const auto& entry) { return entry.second.pool() == pool; });
  if (found != last) return found->second;
  return enter(pool, Stats{.time = pool.now()});
}

WatchedPool& Watcher::enter(const PoolHandle& pool, const Stats& start) {
  WatchedPool& watched = pools_.emplace(pool.name(), WatchedPool{pool, start})->second;
  silences_.recall(watched);
  return watched;
}

std::vector<PoolHandle> Watcher::retire_destroyed() {
  // Listed under the lock, or a pool that a request has just entered could pass for destroyed.
  std::unique_lock lock{mutex_};
  std::vector<PoolHandle> alive = registry_.pools();
  std::vector<WatchedPool> gone;
  for (auto entry = pools_.begin(); entry != pools_.end();) {
    const auto found = std::ranges::lower_bound(alive, entry->first, {}, &PoolHandle::name);
    if (found != alive.end() && *found == entry->second.pool()) {
      ++entry;
    } else {
      gone.push_back(std::move(entry->second));
      entry = pools_.erase(entry);
    }
  }
  lock.unlock();
  for (WatchedPool& watched : gone) send(watched.close("The pool was destroyed"));
  return alive;
}

// Never under the lock: a log that is slow to take a notice must not hold up a scrape.
void Watcher::send(std::vector<Notice> notices) {
  for (Notice& notice : notices) notifier_->notify(std::move(notice));
}

}  // namespace dynpool::watch
