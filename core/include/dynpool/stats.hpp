#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "dynpool/duration.hpp"
#include "dynpool/errors.hpp"
#include "dynpool/settings.hpp"

namespace dynpool {

/// A pool's life cycle. It only advances.
enum class PoolState : std::uint8_t {
  running,     ///< Accepts tasks.
  draining,    ///< After shutdown(): runs what it has accepted.
  stopping,    ///< After shutdown_now(): waits for the running tasks.
  terminated,  ///< No thread and no task is left.
};

std::string_view to_string(PoolState state);

/// Durations counted by size.
struct Histogram {
  /// Inclusive upper bounds. One more bucket takes all that is longer.
  static constexpr std::array<Duration, 23> bounds = [] {
    using namespace std::chrono_literals;
    return std::array<Duration, 23>{10us,   25us, 50us, 100us, 250us, 500us, 1ms,   2500us,
                                    5ms,    10ms, 25ms, 50ms,  100ms, 250ms, 500ms, 1s,
                                    2500ms, 5s,   10s,  30s,   1min,  5min,  10min};
  }();

  /// Each counts its own bucket only.
  std::array<std::int64_t, bounds.size() + 1> buckets{};
  /// In seconds, because the waits of a long queue outgrow 64 bits of nanoseconds within a day.
  double sum_seconds = 0;

  std::int64_t count() const;
  Histogram& operator+=(const Histogram& other);
};

/// The tasks of one name.
struct NamedTaskStats {
  /// Valid UTF-8 with no control characters, and unique within the pool.
  std::string name{};
  Histogram wait{};
  Histogram run{};
  std::int64_t failed = 0;
};

/// A pool keeps this many task names apart. Further ones count under `other_task_name`.
inline constexpr std::size_t max_task_names = 32;
inline constexpr std::string_view other_task_name = "(other)";

/// The highest values of the last 60 to 70 seconds, however briefly they stood.
struct Peaks {
  std::int64_t active = 0;
  /// At most a sixteenth below the true peak.
  std::int64_t queued = 0;
  Duration wait{};
  Duration run{};
};

/// One pool at one moment. Always
/// `submitted == completed + failed + rejected + dropped + queued + active`.
struct Stats {
  std::int64_t threads = 0;
  std::int64_t active = 0;
  std::int64_t queued = 0;
  std::int64_t submitted = 0;
  std::int64_t completed = 0;
  std::int64_t failed = 0;
  std::int64_t rejected = 0;
  std::int64_t dropped = 0;

  /// Indexed by Reason; see rejected_for() and dropped_for().
  std::array<std::int64_t, reason_count> rejected_by_reason{};
  std::array<std::int64_t, reason_count> dropped_by_reason{};

  std::int64_t largest_threads = 0;
  std::int64_t thread_start_failures = 0;
  /// Submitters that wait for room under Rejection::block.
  std::int64_t blocked_submitters = 0;
  /// Active tasks marked `long_running`.
  std::int64_t long_running = 0;
  /// Timers not yet due. A timer counts as submitted once it fires or is dropped.
  std::int64_t timers = 0;
  /// Ticks of periodic tasks that were skipped, being late or rejected.
  std::int64_t missed_ticks = 0;

  /// How long the oldest queued task has waited.
  Duration oldest_queued{};
  /// How long the oldest active task has run, those marked `long_running` aside.
  Duration oldest_active{};
  /// Totals over the pool's life. Busy time includes tasks that are still running.
  double busy_seconds = 0;
  double cpu_seconds = 0;
  double queue_full_seconds = 0;

  /// Of all tasks that ran on the pool, named or not. A wait counts when its task starts.
  Histogram wait{};
  Histogram run{};
  std::vector<NamedTaskStats> named{};
  Peaks peaks{};

  /// When this was taken, by the pool's clock.
  TimePoint time{};
  PoolState state = PoolState::running;
  Settings settings{};
  std::int64_t settings_version = 0;
  /// Settings that an operator has overridden through the API.
  std::int64_t overridden_settings = 0;

  std::int64_t rejected_for(Reason reason) const;
  std::int64_t dropped_for(Reason reason) const;
};

/// What one thread of a pool is doing.
struct WorkerInfo {
  /// The kernel's thread id, as `top -H` and gdb show it.
  int thread_id = 0;
  bool active = false;
  /// Empty while idle, and for a task with no name.
  std::string task{};
  bool long_running = false;
  Duration running_for{};
};

}  // namespace dynpool
