#pragma once

#include <cstdint>
#include <optional>

#include "dynpool/alert_settings.hpp"
#include "dynpool/duration.hpp"

namespace dynpool {

/// What happens to a task for which the pool has no room.
enum class Rejection : std::uint8_t {
  abort,           ///< Throw Rejected to the submitter.
  caller_runs,     ///< Run the task on the submitter.
  discard,         ///< Drop the task.
  discard_oldest,  ///< Drop the oldest (of the least urgent) queued task and accept this one.
  block,           ///< Wait for room, for at most `block_timeout`.
  custom,          ///< Call PoolOptions::on_rejected.
};

/// When a pool grows past its core size.
enum class Growth : std::uint8_t {
  queue_first,    ///< Once the queue is full.
  threads_first,  ///< As soon as no worker is free.
};

/// Which queued task runs next.
enum class Ordering : std::uint8_t {
  fifo,      ///< The oldest. Priorities are ignored.
  priority,  ///< The oldest of those with the highest priority.
};

/// Bounds for the tuner. Core only stores them; a Controller does the tuning.
struct AutoTune {
  bool enabled = false;
  std::int64_t min_threads = 1;
  std::int64_t max_threads = 256;
  Duration target_wait = std::chrono::milliseconds{20};

  bool operator==(const AutoTune&) const = default;
};

struct AutoTunePatch {
  std::optional<bool> enabled{};
  std::optional<std::int64_t> min_threads{};
  std::optional<std::int64_t> max_threads{};
  std::optional<AnyDuration> target_wait{};

  bool operator==(const AutoTunePatch&) const = default;
};

/// Everything about a pool that can change while it runs.
struct Settings {
  /// Threads kept while idle. A pool that is given neither size takes usable_cpus() for both.
  std::int64_t core_pool_size = 1;
  std::int64_t max_pool_size = 1;
  /// Tasks that may wait for a thread. Zero is direct hand-off.
  std::int64_t queue_capacity = 1024;
  /// How long a thread beyond the core size stays when idle.
  Duration keep_alive = std::chrono::seconds{60};
  /// Whether core threads, too, leave after `keep_alive`.
  bool allow_core_timeout = false;
  Rejection rejection = Rejection::abort;
  Growth growth = Growth::queue_first;
  /// How long Rejection::block waits for room.
  Duration block_timeout = std::chrono::seconds{60};
  /// A task that has waited this long is dropped as expired. Zero: never.
  Duration queue_timeout{};
  /// A task that has run this long has its stop token signalled. Zero: never.
  Duration run_timeout{};
  Ordering ordering = Ordering::fifo;
  /// Timers that may be pending.
  std::int64_t timer_capacity = std::int64_t{1} << 20;
  AutoTune auto_tune{};
  AlertSettings alerts{};

  bool operator==(const Settings&) const = default;
};

/// Any subset of Settings.
struct SettingsPatch {
  std::optional<std::int64_t> core_pool_size{};
  std::optional<std::int64_t> max_pool_size{};
  std::optional<std::int64_t> queue_capacity{};
  std::optional<AnyDuration> keep_alive{};
  std::optional<bool> allow_core_timeout{};
  std::optional<Rejection> rejection{};
  std::optional<Growth> growth{};
  std::optional<AnyDuration> block_timeout{};
  std::optional<AnyDuration> queue_timeout{};
  std::optional<AnyDuration> run_timeout{};
  std::optional<Ordering> ordering{};
  std::optional<std::int64_t> timer_capacity{};
  AutoTunePatch auto_tune{};
  AlertSettingsPatch alerts{};

  bool operator==(const SettingsPatch&) const = default;
};

/// Ceilings set in code, which no setting from any source may pass.
struct Limits {
  std::int64_t max_threads = 4096;
  /// Bounds `queue_capacity`, and `timer_capacity` as well.
  std::int64_t max_queued = 10'000'000;
};

/// The CPUs that this process may really use, given its affinity and cgroup quota. At least 1.
int usable_cpus();

}  // namespace dynpool
