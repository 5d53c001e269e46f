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
  /// Null, or this worker's engine; see share().
  std::shared_ptr<Engine> spare_engine;

 private:
  /// A task that succeeds and has no future ends plainly: all that is left is to count it.
  enum class Ending : bool { plain, concluded };

  void live(const std::shared_ptr<Thread>& thread) noexcept;
  void call_hook(const std::function<void()>& hook) noexcept;
  /// Until the worker retires. Compiled as one piece, but for the members marked noinline.
  [[gnu::flatten]] void work() noexcept;
  bool take(Task& task) noexcept;
  /// Counts a task that ended plainly and puts the next in its place, for one turn of the lock.
  void finish_and_take(Task& task) noexcept;
  /// These two return false once the worker has retired.
  [[gnu::noinline]] bool search(Task& task) noexcept;
  bool park() noexcept;
  TimePoint leaves_at() const noexcept;
  Ending execute(Task& task, bool was_queued) noexcept;
  [[gnu::noinline]] void conclude(Task& task, std::exception_ptr error) noexcept;
  [[gnu::noinline]] void drop(Task& task, Reason reason) noexcept;
  bool is_overdue(const Job* job, Duration waited) const noexcept;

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
