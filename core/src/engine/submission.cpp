#include <stdexcept>

#include "dynpool/rejected_task.hpp"
#include "engine/offer.hpp"
#include "futures/cascade.hpp"

namespace dynpool::detail {
namespace {

/// A posted task that has a key, a deadline or a context. It has no future.
class PostedJob final : public Job {
 public:
  PostedJob(const Engine& owner, Task& task) : Job{nullptr}, owner_{owner}, task_{std::move(task)} {
    ticket.ends_plainly = true;
  }

 private:
  void invoke() override { task_.invoke(); }
  void discard() noexcept override {
    task_.reset();
    forget_context();
  }
  void conclude(Ref<Job> /*self*/) noexcept override { report_unseen(&owner_); }

  const Engine& owner_;
  Task task_;
};

}  // namespace

[[gnu::flatten]] bool offer(Engine& engine, Task&& task, const TaskOptions* options,
                            WhenFull when_full) {
  return engine.offer(task, options, when_full);
}

bool Engine::offer(Task& task, const TaskOptions* options, WhenFull when_full) {
  if (inherited()) [[unlikely]] {
    if (when_full != WhenFull::give_up) throw Rejected{name_, Reason::shutdown};
    drop(task, Reason::shutdown);
    return false;
  }
  const bool needs_job = Bindings::current() != nullptr || options_.context.capture ||
                         (options != nullptr && (options->key || options->deadline));
  if (needs_job && task.job() == nullptr) task.fill(Ref<PostedJob>::make(*this, task));

  if (Job* const job = task.job()) {
    prepare(*job, options != nullptr ? *options : no_options);
    task.payload.tag = job->ticket.tag;
  } else if (options != nullptr) {
    task.payload.tag = tag_for(*options);
  }
  return submit(task, when_full);
}

bool Engine::submit(Task& task, WhenFull when_full) {
  Lock lock{mutex_};
  const Job* const job = task.job();
  if (is_sure_to_discard(job, when_full)) {
    tally_.turn_away(Loss::rejection(Reason::saturated));
    lock.unlock();
    drop(task, Reason::saturated);
    return false;
  }

  task.payload.stamp = time_.stamp();
  const bool has_key = job != nullptr && job->ticket.key;
  const bool behind_key = has_key && keys_.is_taken(*job->ticket.key);
  const bool cancelled = job != nullptr && job->cancel_requested();
  if (cancelled ||
      !allowance_.take(queue_, keys_.held() + (behind_key ? 1 : 0), task.payload.stamp)) {
    return count_and_submit(std::move(lock), task, when_full);
  }
  Lane& lane = queue_.prepare(level_of(task.payload.tag));
  if (has_key && !behind_key) keys_.take(*job->ticket.key);
  behind_key ? hold(lane, task) : enqueue(lock, lane, task);
  return true;
}

bool Engine::is_sure_to_discard(const Job* job, WhenFull when_full) noexcept {
  if (!allowance_.is_denied(queue_)) return false;
  // Such a job may count as expired or cancelled instead.
  if (job != nullptr && (job->ticket.deadline != TimePoint::max() || job->cancel_requested())) {
    return false;
  }
  return when_full == WhenFull::give_up || settings_.rejection == Rejection::discard;
}

bool Engine::count_and_submit(Lock lock, Task& task, WhenFull when_full) {
  const Submitter submitter{
      .may_block = when_full == WhenFull::apply_policy && this_thread_role.engine != this,
      .may_run_user_code = !this_thread_role.is_service};
  const auto refusal = Offer{*this, std::move(lock), task, when_full, submitter}.run();
  if (refusal) turn_away(task, *refusal, when_full == WhenFull::apply_policy);
  return !refusal;
}

void Engine::turn_away(Task& task, const Refusal& refusal, bool may_throw) {
  if (refusal.policy == Rejection::custom) {
    const auto self = shared_from_this();
    try {
      options_.on_rejected(RejectedTask{self, std::move(task), refusal.reason}, refusal.reason);
    } catch (...) {
      if (may_throw) throw;
      report(this, {}, std::current_exception());
    }
  } else if (refusal.policy == Rejection::caller_runs) {
    run_refused(task, refusal.has_key);
  } else {
    const bool loud = refusal.policy == Rejection::abort;
    drop(task, refusal.reason, loud && !may_throw);
    if (loud && may_throw) throw Rejected{name_, refusal.reason};
  }
}

void Engine::run_refused(Task& task, bool has_key) noexcept {
  std::exception_ptr error;
  {
    const FreshCascade cascade;
    error = perform(task);
  }
  if (has_key) {
    const std::scoped_lock lock{mutex_};
    if (release_key(*task.job())) idle_.summon_if_needed();
    waiting_room_.wake_first();
  }
  conclude(task, std::move(error));
}

void Engine::enqueue(Lock& lock, Lane& lane, Task& task) noexcept {
  Job* const job = task.job();
  if (job != nullptr) {
    job->ticket.level = static_cast<std::int8_t>(lane.priority());
    if (job->ticket.deadline < first_unwatched_deadline_) watch_deadlines_at(job->ticket.deadline);
  }
  Cell& cell = queue_.reserve(lane, job);
  const TaskOps* const ops = task.leak();
  const bool moved_by_user_code = ops->relocate != nullptr;
  if (moved_by_user_code) lock.unlock();
  Task::relocate(*ops, task.payload, cell.payload);
  if (moved_by_user_code) lock.lock();
  idle_.publish(cell.ops, ops);
  const Wakeup wakeup = idle_.summon_if_needed();
  lock.unlock();  // the last use of the engine: the task may destroy its own pool
}

void Engine::hold(const Lane& lane, Task& task) noexcept {
  Job& job = *task.take_job().leak();
  job.ticket.level = static_cast<std::int8_t>(lane.priority());
  job.ticket.stamp = task.payload.stamp;
  watch_deadline(job);
  keys_.hold(job);
}

void Engine::prepare(Job& job, const TaskOptions& options) {
  if (&options != &no_options) {  // which is what a new ticket says
    job.ticket.tag = tag_for(options);
    job.ticket.deadline = options.deadline.value_or(TimePoint::max());
    if (options.key) job.ticket.key = options.key->value();
  }
  job.bindings = Ref<const Bindings>::share(Bindings::current());
  if (options_.context.capture) job.hooked_context = options_.context.capture();
}

TaskTag Engine::tag_for(const TaskOptions& options) {
  if (options.priority < -max_priority || options.priority > max_priority) {
    throw std::invalid_argument{"dynpool: a priority lies between -100 and 100"};
  }
  return {static_cast<std::int16_t>(options.priority), names_.number_of(options.name),
          options.long_running};
}

}  // namespace dynpool::detail
