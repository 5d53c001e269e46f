#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <memory>
#include <optional>
#include <string>

#include "accounting/full_time.hpp"
#include "accounting/ledger.hpp"
#include "accounting/tally.hpp"
#include "dynpool/detail/birthplace.hpp"
#include "dynpool/layers.hpp"
#include "dynpool/pool_options.hpp"
#include "dynpool/task_options.hpp"
#include "engine/alarms.hpp"
#include "engine/allowance.hpp"
#include "engine/idle_workers.hpp"
#include "engine/waiting_room.hpp"
#include "membership.hpp"
#include "platform/thread.hpp"
#include "queue/key_table.hpp"
#include "queue/ready_queue.hpp"

namespace dynpool::detail {

class Worker;
struct Refusal;

/// What a thread is to a pool, if anything.
struct ThreadRole {
  Engine* engine = nullptr;
  /// Set while the thread takes tasks.
  Worker* worker = nullptr;
  /// The timer thread or the chore thread.
  bool is_service = false;
};
inline constinit thread_local ThreadRole this_thread_role;

/// The shared state of one pool. Its threads, handles and futures keep it alive.
///
/// There are two locks. `mutex_` guards admission, the queue's tail, the threads and the settings;
/// the queue's head has its own, taken second. A busy worker needs only the head's, and a submitter
/// only `mutex_`. One lock for both ends would make them take turns on one cache line. No user code
/// runs under either, not even a capture's move constructor.
///
/// An accepted task is in exactly one of four counts, and moves only forwards:
///
///     held ---> ready ---> running ---> finished
///
///     ready   = pushed - popped
///     running = bypassed + popped - finished
///
/// `bypassed` are tasks that skipped the ready queue, mostly to a new thread. Taking a task out of
/// the queue, under the head's lock, is the one claim for which running, helping, cancelling,
/// evicting and expiring compete; the winner counts it as finished. `popped` and `finished` rise
/// without `mutex_`, but that only ever makes room, so a submitter may act on old values.
///
/// While a task is queued the pool has a confirmed thread: nothing is queued on the strength of one
/// that may yet fail to start, and the last worker does not leave. IdleWorkers says why a parked
/// worker never sleeps beside a ready task.
///
/// Members that take a Lock are called with it held. The private ones need it too.
class Engine : public std::enable_shared_from_this<Engine> {
 public:
  Engine(std::string name, const SettingsPatch& settings, PoolOptions options);

  const std::string& name() const noexcept { return name_; }
  TimePoint now() const noexcept { return time_.now(); }
  bool inherited() const noexcept { return birthplace_.inherited(); }
  Membership& membership() noexcept { return membership_; }

  // submission.cpp
  bool offer(Task& task, const TaskOptions* options, WhenFull when_full);
  /// Offers a job that is already prepared.
  bool submit(Task& task, WhenFull when_full);
  void prepare(Job& job, const TaskOptions& options);
  void run_refused(Task& task, bool has_key) noexcept;

  // execution.cpp
  /// Runs a task in its context, between the hooks, and destroys its captures.
  std::exception_ptr perform(Task& task) noexcept;
  /// Hands the outcome to the task's future or to the error handler.
  void conclude(Task& task, std::exception_ptr error) const noexcept;
  /// Ends a task that will never run. It has been counted.
  static void drop(Task& task, Reason reason, bool report = false) noexcept;
  /// `engine` may be null.
  [[gnu::cold, gnu::noinline]] static void report(const Engine* engine, TaskTag tag,
                                                  std::exception_ptr error) noexcept;

  // withdrawal.cpp
  void cancel(Job& job);
  /// Takes a ready job out of the queue, for a waiting worker to run.
  Task claim_to_run(Job& job) noexcept;

  // timers.cpp
  /// Returns why not, if the job is refused. A series that comes back needs no new place.
  std::optional<Reason> schedule(Ref<Job> job, TimePoint time, bool again = false) noexcept;
  void count_missed_ticks(std::int64_t ticks) noexcept;
  bool set_time_out(Job& job, TimePoint time) noexcept;
  void cancel_time_out(Job& job) noexcept;

  // threads.cpp
  int prestart();

  // reconfiguration.cpp
  Layers layers();
  Settings settings();
  Layers write(const LayerWrite& write);

  // life_cycle.cpp
  void shutdown();
  std::int64_t shutdown_now();
  bool await_termination(Duration timeout);
  void join();

  // snapshot.cpp
  Stats stats();
  std::vector<WorkerInfo> workers();

 private:
  friend class Offer;
  friend class Worker;

  Lock lock_unless_inherited() { return inherited() ? Lock{} : Lock{mutex_}; }

  // submission.cpp
  TaskTag tag_for(const TaskOptions& options);
  int level_of(TaskTag tag) const noexcept {
    return settings_.ordering == Ordering::priority ? tag.priority : 0;
  }
  /// Under overload, most refusals need neither a count nor the clock.
  bool is_sure_to_discard(const Job* job, WhenFull when_full) noexcept;
  [[gnu::noinline]] bool count_and_submit(Lock lock, Task& task, WhenFull when_full);
  /// Without the lock.
  void turn_away(Task& task, const Refusal& refusal, bool may_throw);
  /// Leaves the lock.
  void enqueue(Lock& lock, Lane& lane, Task& task) noexcept;
  void hold(const Lane& lane, Task& task) noexcept;

  // execution.cpp, without the lock
  void enter(Job& job);
  void leave(Job& job) noexcept;
  /// Counts the outcome of a task that was running, frees its place, and takes the `next` if asked.
  void finish(Job* job, std::optional<Loss> loss, Stamp now, Claim* next = nullptr) noexcept;
  [[gnu::noinline]] void finish_under_lock(Job* job, std::optional<Loss> loss, Stamp now,
                                           Claim* next) noexcept;
  [[gnu::noinline]] void wake_submitter() noexcept;

  // withdrawal.cpp
  /// The job then counts as running.
  bool extract(Job& job, Claim& claim) noexcept;
  bool extract_queued_by(Lock& lock, Stamp latest, Claim& claim) noexcept;
  /// Counts an extracted task as finished.
  void write_off(Job* job, Loss loss) noexcept;
  /// Writes off an extracted task as dropped and, outside the lock, drops it.
  void discharge(Lock& lock, Task& task, Claim& claim, Reason reason) noexcept;
  /// Returns whether a held job became ready.
  bool release_key(const Job& job) noexcept;

  // timers.cpp
  void serve(Alarms& alarms, std::string_view thread_name);
  void ring(Lock& lock, Alarms::Rung rung) noexcept;
  void fire(Lock& lock, Ref<Job> job) noexcept;
  void sweep(Lock& lock) noexcept;
  void arm_sweep(TimePoint due) noexcept;
  void watch_deadlines_at(TimePoint due) noexcept;
  void watch_deadline(Job& job) noexcept;
  void arm_interrupt(Job& job) noexcept;

  // threads.cpp
  /// Leaves the lock meanwhile. On failure `first` is still the caller's.
  bool start_worker(Lock& lock, Task* first);
  void confirm(Worker& worker) noexcept;
  void threads_changed() noexcept;
  void fix_signal_mask() noexcept;
  /// Without the lock; a thread's last act.
  void end_thread(std::shared_ptr<Thread> self, int& alive) noexcept;

  // reconfiguration.cpp
  /// Returns the number of threads to grow to.
  std::int64_t apply(const Layers& layers) noexcept;

  // life_cycle.cpp
  void close(Lock& lock, PoolState state);
  void terminate_if_done() noexcept;

  // snapshot.cpp
  Load load() noexcept;
  std::optional<Stamp> oldest_queued() noexcept;
  void meter_fullness(const Load& load, Stamp now) noexcept;

  // Fixed, or read by every task and rarely written.
  const std::string name_;
  const PoolOptions options_;
  const Timekeeper time_;
  const Birthplace birthplace_;
  std::atomic<bool> has_surplus_{false};
  std::atomic<bool> stopping_{false};
  std::atomic<Duration> queue_timeout_{};
  TaskNames names_;

  alignas(cache_line) Mutex mutex_;
  Allowance allowance_;
  TimePoint first_unwatched_deadline_ = TimePoint::max();
  Settings settings_;
  PoolState state_ = PoolState::running;
  std::int64_t bypassed_ = 0;
  Tally tally_;
  FullTime full_time_;
  KeyTable keys_;
  ReadyQueue queue_;
  IdleWorkers idle_;
  WaitingRoom waiting_room_{queue_, time_};

  /// Workers that take tasks, those being started, and those of the latter that bring a task.
  std::int64_t threads_ = 0;
  std::int64_t starting_ = 0;
  std::int64_t starting_with_task_ = 0;
  std::int64_t largest_threads_ = 0;
  std::int64_t start_failures_ = 0;
  /// Threads that have not ended, whether or not they still take tasks.
  int workers_alive_ = 0;
  int timer_threads_alive_ = 0;
  int chore_threads_alive_ = 0;
  /// Each thread that ends joins the one before it.
  std::shared_ptr<Thread> last_ended_;
  std::condition_variable_any terminated_;
  sigset_t signal_mask_ = current_signal_mask();
  bool signal_mask_fixed_ = false;

  /// Feeds the pool on time, and so runs no user code.
  Alarms timers_{time_, [this] { serve(timers_, "dynpool-timer"); }};
  /// Expiries, timeouts and refused timers, whose destructors and callbacks may take a while.
  Alarms chores_{time_, [this] { serve(chores_, "dynpool-chores"); }};
  /// These carry the alarms of the queue timeout and of the first unwatched deadline.
  const Ref<Job> sweeper_ = Ref<Job>::make(nullptr);
  const Ref<Job> watcher_ = Ref<Job>::make(nullptr);
  /// The running jobs that take a stop token.
  List<Job> stoppable_;
  std::int64_t missed_ticks_ = 0;

  Layers layers_;
  std::int64_t overridden_ = 0;
  Membership membership_;
  Ledger ledger_;
};

}  // namespace dynpool::detail
