#pragma once

#include <array>
#include <cstdint>

#include "dynpool/duration.hpp"
#include "dynpool/stats.hpp"

namespace dynpool {

/// The part of Stats that is worth keeping over time.
struct Sample {
  /// A Histogram whose counts wrap round. Only the difference between two means anything.
  struct Buckets {
    std::array<std::uint32_t, Histogram::bounds.size() + 1> counts{};
    double sum_seconds = 0;
  };

  static Sample of(const Stats& stats);

  TimePoint time{};
  std::int64_t settings_version = 0;
  std::int64_t queued = 0;
  std::int64_t queue_capacity = 0;
  std::int32_t threads = 0;
  std::int32_t active = 0;
  std::int32_t core_pool_size = 0;
  std::int32_t max_pool_size = 0;
  std::int32_t long_running = 0;
  std::int32_t blocked_submitters = 0;
  /// Peaks::active.
  std::int32_t peak_active = 0;
  PoolState state = PoolState::running;
  Duration oldest_queued{};
  Duration oldest_active{};

  std::int64_t submitted = 0;
  std::int64_t completed = 0;
  std::int64_t failed = 0;
  std::int64_t rejected = 0;
  std::int64_t dropped = 0;
  std::int64_t thread_start_failures = 0;
  double busy_seconds = 0;
  double cpu_seconds = 0;
  double queue_full_seconds = 0;
  /// Time that the threads were ready to run and had no CPU. Not in Stats: zero unless measured.
  double cpu_wait_seconds = 0;
  Buckets wait{};
  Buckets run{};
};

/// What happened in a pool between two moments.
struct Window {
  /// Exact for samples less than 2^32 tasks apart. History::window has no such bound.
  static Window between(const Sample& from, const Sample& to);
  static Window between(const Stats& from, const Stats& to);

  Duration length{};
  std::int64_t submitted = 0;
  std::int64_t completed = 0;
  std::int64_t failed = 0;
  std::int64_t rejected = 0;
  std::int64_t dropped = 0;
  double busy_seconds = 0;
  double cpu_seconds = 0;
  double queue_full_seconds = 0;
  double cpu_wait_seconds = 0;
  /// Of the tasks that started, and of those that ended.
  Histogram wait{};
  Histogram run{};

  std::int64_t finished() const { return completed + failed; }

  /// `amount` per second of this window, or 0 if it has no length. So `rate(submitted)` is the
  /// arrival rate, and `rate(busy_seconds)` the mean number of busy threads.
  template <class Amount>
  double rate(Amount amount) const {
    return length > Duration::zero() ? static_cast<double>(amount) / to_seconds(length) : 0;
  }

  /// Joins a neighbouring window.
  Window& operator+=(const Window& other);
};

/// Zero for an empty histogram.
Duration mean(const Histogram& histogram);

/// The duration that the share `q` (0 to 1) does not exceed, interpolated within its bucket as
/// Prometheus does. Zero for an empty histogram; never more than the last bound.
Duration quantile(const Histogram& histogram, double q);

}  // namespace dynpool
