#pragma once

#include "engine/engine.hpp"
#include "platform/spin.hpp"

namespace dynpool::detail {

/// One thread of a pool: it takes tasks, runs them, searches, parks and retires.
class alignas(cache_line) Worker {
 public:
  /// Whether the thread was started is settled by whichever gets the lock first, the new thread or
  /// its starter.
  enum class Start : std::uint8_t { pending, confirmed, abandoned };

  Worker(Engine& engine, bool with_task) : brings_task{with_task}, engine_{engine} {}

  /// Starts the thread, without the lock. Throws if there is none.
  static void launch(const std::shared_ptr<Worker>& self);
  /// Whether the calling thread is inside launch(), as a thread factory is.
  static bool being_started_here() noexcept;

  /// Runs a job of this pool in the middle of another task, if it is ready to run.
  bool help(Job& job) noexcept;

  const bool brings_task;
  Task first_task;
  Start start = Start::pending;

 private:
  void live(const std::shared_ptr<Thread>& thread) noexcept;
  void call_hook(const std::function<void()>& hook) noexcept;
  /// Returns false once the worker has retired, as do search() and park().
  bool next(Task& task) noexcept;
  bool take(Task& task) noexcept;
  bool search(Task& task) noexcept;
  bool park() noexcept;
  TimePoint leaves_at() const noexcept;
  void execute(Task& task, bool was_queued) noexcept;
  bool is_overdue(Task& task, Duration waited) const noexcept;

  Engine& engine_;
  /// When the last task ended, which is also when the next starts or the idle time begins.
  Stamp now_ = engine_.time_.stamp();
  /// Tasks taken since the last search.
  std::int64_t streak_ = 0;
  Spin spin_;
  WorkerCounters counters_;
  alignas(cache_line) IdleWorkers::Seat seat_;
};

}  // namespace dynpool::detail
