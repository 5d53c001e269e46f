#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "dynpool/detail/series_job.hpp"
#include "dynpool/detail/task.hpp"
#include "dynpool/future.hpp"
#include "dynpool/pool_options.hpp"
#include "dynpool/rejected_task.hpp"
#include "dynpool/settings.hpp"
#include "dynpool/stats.hpp"
#include "dynpool/task_options.hpp"

namespace dynpool {

class Pool;
struct Layers;
struct LayerWrite;

/// What `co_await pool.schedule()` awaits; see dynpool/coroutine.hpp.
struct ScheduleOn {
  std::shared_ptr<detail::Engine> engine;
  TaskOptions options;
};

/// Uses a pool without owning it. Cheap to copy, and thread-safe. Once the Pool is destroyed, a
/// handle stands for a terminated pool.
///
/// A task is any movable callable that takes nothing or a std::stop_token.
class PoolHandle {
 public:
  explicit PoolHandle(std::shared_ptr<detail::Engine> engine) : engine_{std::move(engine)} {}
  /// A handle cannot take a pool over: keep the Pool, and copy handles from it.
  PoolHandle(Pool&&) = delete;
  PoolHandle& operator=(Pool&&) = delete;

  /// Runs `task` and forgets it. If there is no room, the rejection policy applies.
  template <detail::TaskBody F>
  void post(F&& task) const {
    detail::offer(*engine_, detail::make_task(engine_, std::forward<F>(task)), nullptr,
                  detail::WhenFull::apply_policy);
  }
  template <detail::TaskBody F>
  void post(const TaskOptions& options, F&& task) const {
    detail::offer(*engine_, detail::make_task(engine_, std::forward<F>(task)), &options,
                  detail::WhenFull::apply_policy);
  }

  /// As post, but ignores the policy: a task that is not accepted is destroyed, and counts as
  /// rejected.
  template <detail::TaskBody F>
  [[nodiscard]] bool try_post(F&& task) const {
    return detail::offer(*engine_, detail::make_task(engine_, std::forward<F>(task)), nullptr,
                         detail::WhenFull::give_up);
  }
  template <detail::TaskBody F>
  [[nodiscard]] bool try_post(const TaskOptions& options, F&& task) const {
    return detail::offer(*engine_, detail::make_task(engine_, std::forward<F>(task)), &options,
                         detail::WhenFull::give_up);
  }

  /// As post, with a future for the result.
  template <detail::TaskBody F>
  Future<detail::ResultOf<F>> submit(F&& task) const {
    return submit(detail::no_options, std::forward<F>(task));
  }
  template <detail::TaskBody F>
  Future<detail::ResultOf<F>> submit(const TaskOptions& options, F&& task) const {
    auto job = detail::make_job(engine_, std::forward<F>(task));
    detail::offer(*engine_, detail::Task{detail::share_new(job)}, &options,
                  detail::WhenFull::apply_policy);
    return Future<detail::ResultOf<F>>{std::move(job)};
  }

  /// Submits `task` when its time has come. Throws Rejected if `timer_capacity` timers are pending
  /// or the pool is shut down. If the pool is full by then, the future says so.
  template <detail::TaskBody F>
  Future<detail::ResultOf<F>> schedule_at(TimePoint time, F&& task) const {
    return schedule_at(time, detail::no_options, std::forward<F>(task));
  }
  template <detail::TaskBody F>
  Future<detail::ResultOf<F>> schedule_at(TimePoint time, const TaskOptions& options,
                                          F&& task) const {
    auto job = detail::make_job(engine_, std::forward<F>(task));
    detail::schedule(detail::share_new(job), time, options);
    return Future<detail::ResultOf<F>>{std::move(job)};
  }
  template <detail::TaskBody F>
  Future<detail::ResultOf<F>> schedule_after(AnyDuration delay, F&& task) const {
    return schedule_at(after(now(), delay), std::forward<F>(task));
  }
  template <detail::TaskBody F>
  Future<detail::ResultOf<F>> schedule_after(AnyDuration delay, const TaskOptions& options,
                                             F&& task) const {
    return schedule_at(after(now(), delay), options, std::forward<F>(task));
  }

  /// Runs `task` once a period, counted from the planned times, until the future is cancelled or
  /// the pool shuts down. Runs never overlap; ticks that are missed are skipped.
  template <detail::TaskBody F>
  Future<void> schedule_at_fixed_rate(AnyDuration period, F&& task) const {
    return schedule_at_fixed_rate(period, {}, std::forward<F>(task));
  }
  template <detail::TaskBody F>
  Future<void> schedule_at_fixed_rate(AnyDuration period, const SeriesOptions& options,
                                      F&& task) const {
    return Future<void>{detail::start_series(engine_, detail::Cadence::fixed_rate, period, options,
                                             std::forward<F>(task))};
  }

  /// As schedule_at_fixed_rate, but each run starts `delay` after the last one ended.
  template <detail::TaskBody F>
  Future<void> schedule_with_fixed_delay(AnyDuration delay, F&& task) const {
    return schedule_with_fixed_delay(delay, {}, std::forward<F>(task));
  }
  template <detail::TaskBody F>
  Future<void> schedule_with_fixed_delay(AnyDuration delay, const SeriesOptions& options,
                                         F&& task) const {
    return Future<void>{detail::start_series(engine_, detail::Cadence::fixed_delay, delay, options,
                                             std::forward<F>(task))};
  }

  /// `co_await pool.schedule()` moves a coroutine onto this pool.
  [[nodiscard]] ScheduleOn schedule(const TaskOptions& options = detail::no_options) const;

  const std::string& name() const;
  Settings settings() const;
  Stats stats() const;
  std::vector<WorkerInfo> workers() const;
  /// The time by the pool's clock, for deadlines and schedule_at.
  TimePoint now() const;
  /// Whether the calling thread is one of this pool's workers.
  bool is_current() const;

  /// Changes the code layer, wholly or not at all, and returns the effective settings. It never
  /// waits for a task. Throws InvalidSettings.
  Settings reconfigure(const SettingsPatch& patch) const;

  /// The settings with their sources, and the write to any of them; see dynpool/layers.hpp.
  Layers layers() const;
  Layers write_layer(const LayerWrite& write) const;

  /// Starts the missing core threads and returns how many it started.
  int prestart() const;

  /// Refuses new tasks, drops the timers, and lets the accepted tasks run. Returns at once.
  void shutdown() const;
  /// Also drops the queued tasks, whose number it returns, and signals the running ones.
  std::int64_t shutdown_now() const;
  /// Whether the pool terminated in time. It does not start a shutdown.
  bool await_termination(AnyDuration timeout) const;

  /// Whether both stand for the same pool. A later pool of the same name is another.
  bool operator==(const PoolHandle&) const = default;

 private:
  friend class Pool;
  friend const std::shared_ptr<detail::Engine>& detail::engine_of(const PoolHandle& pool);

  std::shared_ptr<detail::Engine> engine_;
};

/// A thread pool that can be watched and changed while it runs.
class Pool : public PoolHandle {
 public:
  /// Starts no thread yet. Throws InvalidSettings, or std::invalid_argument for a name that is
  /// malformed or in use.
  explicit Pool(std::string name, const SettingsPatch& settings = {}, PoolOptions options = {});

  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  /// Shuts down, waits for the accepted tasks and joins the threads. On one of the pool's own
  /// threads it does not wait; the pool then drains and ends by itself.
  ~Pool();
};

}  // namespace dynpool
