#pragma once

#include <any>
#include <atomic>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "dynpool/context.hpp"
#include "dynpool/detail/recycled.hpp"
#include "dynpool/detail/ref.hpp"
#include "dynpool/detail/ticket.hpp"
#include "dynpool/errors.hpp"

namespace dynpool {

class PoolHandle;
struct TaskOptions;

namespace detail {

class Engine;

const std::shared_ptr<Engine>& engine_of(const PoolHandle& pool);
/// A copy of `engine`. A worker reuses its last job's, and so leaves the shared count alone.
std::shared_ptr<Engine> share(const std::shared_ptr<Engine>& engine) noexcept;

/// A task that needs more than a queue cell, and at the same time the shared state of a future.
///
/// One party at a time owns a job's outcome: whoever took it from the queue, or won claim(). That
/// party writes the result and, if there is a future, hands it over with settle().
class Job : public Recycled, public ListNode<Job>, public ListNode<Job, ByAge> {
 public:
  /// With no engine, what depends on the job runs on the thread that settles it.
  explicit Job(std::shared_ptr<Engine> engine) noexcept;
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job();

  void retain() noexcept { word_.fetch_add(one_count, std::memory_order_relaxed); }
  /// As retain(), for a job that no other thread can know of yet.
  void retain_new() noexcept {
    word_.store(word_.load(std::memory_order_relaxed) + one_count, std::memory_order_relaxed);
  }
  void release() noexcept;
  const std::shared_ptr<Engine>& engine() const noexcept { return engine_; }

  // The future's side.

  bool settled() const noexcept { return has(settled_bit); }
  void wait();
  bool wait_until(TimePoint deadline);
  /// Asks this job and all that it waits for to stop. Returns whether that settled it as cancelled.
  bool cancel();
  bool cancel_requested() const noexcept { return has(cancel_bit); }
  bool failed() const noexcept { return error_ || dropped_ || culprit_; }
  /// The failure, which from now on counts as seen.
  std::exception_ptr show_error();

  // The producer's side.

  /// Runs the body and stores its value.
  virtual void invoke() {}
  /// Destroys the body, whether or not it ran.
  virtual void discard() noexcept { forget_context(); }
  /// The last step, once the pool has counted the outcome; but see Ticket::ends_plainly.
  virtual void conclude(Ref<Job> self) noexcept { settle(std::move(self)); }
  /// The job's time_out alarm has rung or, with `early`, never will.
  virtual void time_out(bool /*early*/) noexcept {}

  /// For jobs with several possible producers: true for the first caller only.
  bool claim() noexcept { return (word_.fetch_or(claimed_bit) & claimed_bit) == 0; }
  /// If `report` is set and no future shows the failure, the error handler gets it.
  void set_error(std::exception_ptr error, bool report = true) noexcept;
  void set_dropped(Reason reason, bool report = false) noexcept;
  void inherit_failure(Job& source) noexcept;
  /// Publishes the result and lets go of `self` in one step, so that the waiter frees the job.
  static void settle(Ref<Job> self) noexcept;

  // Composition.

  /// Has `source` call this job's source_settled(). The caller keeps `source` alive until then.
  void listen_to(Job& source) noexcept;
  /// Listens to `source`, and holds it for cancel() and wait() to find.
  void follow(const Ref<Job>& source) noexcept;
  Ref<Job> exchange_source(Ref<Job> source) noexcept;

  Ticket ticket;
  std::stop_source stop{std::nostopstate};
  Ref<const Bindings> bindings;
  /// From the pool's ContextHook, if it has one.
  std::any hooked_context;

 protected:
  // NOLINTNEXTLINE(*-unnecessary-value-param): overriders pass it on
  virtual void source_settled(Ref<Job> /*self*/, Job& /*source*/) noexcept {}
  /// Appends the jobs that this one waits for.
  virtual void list_sources(std::vector<Ref<Job>>& sources);
  /// Whether a waiting worker should run those jobs itself. Not if it may be done sooner.
  virtual bool needs_all_sources() const noexcept { return true; }
  /// This job's own part in cancel().
  virtual void withdraw();

  void forget_context() noexcept;
  /// Hands a failure that nobody has seen to the error handler of `engine`.
  void report_unseen(const Engine* engine) noexcept;
  void clear_failure() noexcept;
  std::optional<Reason> dropped() const noexcept { return dropped_; }
  void adopt_engine(const std::shared_ptr<Engine>& engine) noexcept { engine_ = engine; }

 private:
  static constexpr std::uint32_t settled_bit = 1;
  static constexpr std::uint32_t sleeper_bit = 2;
  static constexpr std::uint32_t listener_bit = 4;
  static constexpr std::uint32_t cancel_bit = 8;
  static constexpr std::uint32_t claimed_bit = 16;
  static constexpr std::uint32_t one_count = 32;

  bool has(std::uint32_t bit) const noexcept { return (word_.load() & bit) != 0; }
  void destroy() noexcept;
  Job* swap_source(Job* next) noexcept;
  void notify_listener() noexcept;
  static void notify_pending() noexcept;
  bool help(Engine& engine);

  /// The bits above and the reference count. Waiters sleep on it.
  std::atomic<std::uint32_t> word_{one_count};
  std::atomic<bool> unseen_{false};
  std::optional<Reason> dropped_;
  std::exception_ptr error_;
  /// The job whose failure this one passes on.
  Ref<Job> culprit_;
  /// Holds a count.
  std::atomic<Job*> source_{nullptr};
  Ref<Job> listener_;
  Job* next_to_notify_ = nullptr;
  std::shared_ptr<Engine> engine_;
};

/// A second reference to a job that no other thread can know of yet.
template <class T>
Ref<Job> share_new(const Ref<T>& job) noexcept {
  job->retain_new();
  return Ref<Job>::adopt(job.get());
}

/// Notes the options and the caller's context in a job.
void prepare(Job& job, const TaskOptions& options);

/// Offers a prepared job without blocking or throwing. If it is refused, it is concluded as such.
void dispatch(Ref<Job> job) noexcept;

/// Prepares a job and offers it at `time`. Throws Rejected. The caller holds another reference.
void schedule(Ref<Job> job, TimePoint time, const TaskOptions& options);

/// Has the job's pool call time_out() at `time`, unless cancel_time_out() comes first.
void set_time_out(Job& job, TimePoint time) noexcept;
void cancel_time_out(Job& job) noexcept;

/// The time by the clock of the job's pool. Throws std::logic_error if it has none.
TimePoint now_for(const Job& job);

}  // namespace detail
}  // namespace dynpool
