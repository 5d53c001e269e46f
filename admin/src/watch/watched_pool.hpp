#pragma once

#include <chrono>
#include <vector>

#include "dynpool/advice.hpp"
#include "dynpool/alerts.hpp"
#include "dynpool/notice.hpp"
#include "dynpool/pool.hpp"
#include "tune/cpu_wait_meter.hpp"

namespace dynpool::watch {

/// One pool with its history and alerts. Not thread-safe.
class WatchedPool {
 public:
  /// What `start` has already counted is not held against the pool.
  WatchedPool(PoolHandle pool, const Stats& start);

  /// Takes a snapshot, and returns what people should be told of it.
  std::vector<Notice> sample();

  /// Resolves what fires, for the reason `why`.
  std::vector<Notice> close(std::string_view why);

  const PoolHandle& pool() const { return pool_; }
  const History& history() const { return history_; }
  const AlertTracker& alerts() const { return alerts_; }
  AlertTracker& alerts() { return alerts_; }
  Advice advice() const;

  /// What the calendar said at a time by the pool's clock.
  std::chrono::system_clock::time_point wall_time(TimePoint time) const;

 private:
  void follow_wall_clock(TimePoint now);
  std::vector<Notice> notices_of(const std::vector<AlertEvent>& events) const;

  PoolHandle pool_;
  History history_;
  AlertTracker alerts_;
  tune::CpuWaitMeter cpu_wait_;
  std::chrono::system_clock::time_point epoch_;
};

}  // namespace dynpool::watch
