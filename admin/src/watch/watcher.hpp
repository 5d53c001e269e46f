#pragma once

#include <prometheus/metric_family.h>

#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "dynpool/registry.hpp"
#include "http/router.hpp"
#include "notify/notifier.hpp"
#include "watch/stored_silences.hpp"
#include "watch/watched_pool.hpp"

namespace dynpool::watch {

/// Samples every pool of a registry, keeps its history and announces its alerts. It only polls, so
/// none of this ever runs on a submitter or a worker. Thread-safe, but one thread does the ticking.
class Watcher {
 public:
  /// Short enough to report a rejection within a second.
  static constexpr Duration interval = std::chrono::milliseconds{500};

  /// `notifier` and `state` must outlive the watcher.
  Watcher(Registry registry, notify::Notifier& notifier, changes::StateFile& state);
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher() { close(); }

  /// Resolves what fires, because nobody else would. No tick may follow.
  void close();

  /// Samples the pools, if it has not yet in this interval.
  void tick(TimePoint now);

  /// Calls `use` with what is known of `pool`, under the watcher's lock.
  void visit(const PoolHandle& pool, const std::function<void(WatchedPool&)>& use);

  /// Replaces or, with nothing, ends silences. They take effect even if they cannot be stored.
  void silence(const PoolHandle& pool, std::span<const Alert> alerts,
               const std::optional<Silence>& silence);

  History history(const PoolHandle& pool);
  Advice advice(const PoolHandle& pool);

  /// Which alerts fire, and which are silenced.
  std::vector<prometheus::MetricFamily> collect();

  /// Adds /api/v1/alerts, and each pool's /samples, /workers and /silence.
  void add_routes(http::Router& router);

 private:
  WatchedPool& entry_for(const PoolHandle& pool);
  WatchedPool& enter(const PoolHandle& pool, const Stats& start);
  /// Returns the pools that remain.
  std::vector<PoolHandle> retire_destroyed();
  void send(std::vector<Notice> notices);

  Registry registry_;
  notify::Notifier* notifier_;
  changes::StateFile* state_;
  TimePoint next_sample_ = TimePoint::min();

  std::mutex mutex_;
  StoredSilences silences_;
  /// By name. A destroyed pool stays beside its successor until the next sampling.
  std::multimap<std::string, WatchedPool, std::less<>> pools_;
};

}  // namespace dynpool::watch
