#include "engine/offer.hpp"

namespace dynpool::detail {

[[gnu::flatten]] std::optional<Reason> Engine::schedule(Ref<Job> job, TimePoint time,
                                                        bool again) noexcept {
  if (inherited()) return Reason::shutdown;
  const std::scoped_lock lock{mutex_};
  fix_signal_mask();  // the first worker may be started by the timer thread
  std::optional<Reason> refusal;
  if (job->cancel_requested()) {
    refusal = Reason::cancelled;
  } else if (state_ != PoolState::running) {
    refusal = Reason::shutdown;
  } else if (!again && timers_.size() >= settings_.timer_capacity) {
    refusal = Reason::saturated;
  } else if (!timers_.set(std::move(job), Ticket::Alarm::fire, time)) {
    refusal = Reason::no_thread;
  }
  if (refusal && !again) tally_.turn_away(Loss::rejection(*refusal));
  return refusal;
}

void Engine::count_missed_ticks(std::int64_t ticks) noexcept {
  const std::scoped_lock lock{mutex_};
  missed_ticks_ += ticks;
}

bool Engine::set_time_out(Job& job, TimePoint time) noexcept {
  if (inherited()) return false;
  const std::scoped_lock lock{mutex_};
  return chores_.set(job, Ticket::Alarm::time_out, time);
}

void Engine::cancel_time_out(Job& job) noexcept {
  const std::scoped_lock lock{mutex_};
  chores_.cancel(job);
}

void Engine::serve(Alarms& alarms, std::string_view thread_name) {
  int& alive = &alarms == &timers_ ? timer_threads_alive_ : chore_threads_alive_;
  const auto thread = std::make_shared<Thread>();
  thread->start([this, self = shared_from_this(), thread, &alarms, &alive, thread_name] {
    set_thread_name(thread_name);
    this_thread_role = {.engine = this, .is_service = true};
    Lock lock{mutex_};
    for (Alarms::Rung rung = alarms.wait(lock); rung.job; rung = alarms.wait(lock)) {
      ring(lock, std::move(rung));
    }
    lock.unlock();
    end_thread(thread, alive);
  });
  ++alive;
}

void Engine::ring(Lock& lock, Alarms::Rung rung) noexcept {
  using Alarm = Ticket::Alarm;
  if (rung.alarm == Alarm::fire) return fire(lock, std::move(rung.job));
  if (rung.alarm == Alarm::sweep) return sweep(lock);
  if (rung.alarm == Alarm::watch) {
    first_unwatched_deadline_ = TimePoint::max();
    return queue_.visit_new_jobs([this](Job& job) { watch_deadline(job); });
  }

  Job& job = *rung.job;
  Task task;
  Claim claim{task};
  if (rung.alarm == Alarm::expire && extract(job, claim)) {
    discharge(lock, task, claim, Reason::expired);
  }
  const std::stop_source stop =
      rung.alarm == Alarm::interrupt ? job.stop : std::stop_source{std::nostopstate};
  const bool early = chores_.closed();

  const Unlocked unlocked{lock};
  stop.request_stop();
  if (rung.alarm == Alarm::time_out) job.time_out(early);
  if (rung.alarm == Alarm::dispose) {
    job.discard();
    job.conclude(std::move(rung.job));
  }
  rung.job = {};  // it may be the last reference
}

void Engine::fire(Lock& lock, Ref<Job> job) noexcept {
  Task task{std::move(job)};
  task.payload.stamp = time_.stamp();
  std::optional<Refusal> refusal;
  try {
    // The lock goes with it, so cancel() finds the job either among the timers or in the queue.
    refusal = Offer{*this,
                    std::move(lock),
                    task,
                    WhenFull::carry_on,
                    {.may_block = false, .may_run_user_code = false}}
                  .run();
  } catch (const std::bad_alloc&) {
    const std::scoped_lock relock{mutex_};
    tally_.turn_away(Loss::rejection(Reason::saturated));
    refusal = {Reason::saturated, Rejection::abort};
  }
  lock = Lock{mutex_};
  if (!refusal) return;

  const bool report = refusal->policy == Rejection::abort;
  task.job()->set_dropped(refusal->reason, report);
  if (chores_.set(*task.job(), Ticket::Alarm::dispose, TimePoint::min())) return task.reset();
  const Unlocked unlocked{lock};
  drop(task, refusal->reason, report);  // there is no other thread to do it
}

void Engine::sweep(Lock& lock) noexcept {
  while (settings_.queue_timeout > Duration::zero()) {
    Task task;
    Claim claim{task};
    const Duration timeout = settings_.queue_timeout;
    if (extract_queued_by(lock, time_.stamp() - timeout.count(), claim)) {
      discharge(lock, task, claim, Reason::expired);
      continue;
    }
    const Load current = load();
    if (current.ready + current.held == 0) break;
    const TimePoint oldest = time_.time_of(oldest_queued().value_or(time_.stamp()));
    return arm_sweep(after(oldest, timeout));
  }
  allowance_.revoke();  // so that the next task sets the alarm again
}

void Engine::arm_sweep(TimePoint due) noexcept {
  chores_.cancel(*sweeper_);
  chores_.set(*sweeper_, Ticket::Alarm::sweep, due);
}

// Most tasks start long before their deadline, so they get alarms of their own only when the first
// deadline has come. Should an alarm fail, a task still expires when a worker reaches it.
void Engine::watch_deadlines_at(TimePoint due) noexcept {
  chores_.cancel(*watcher_);
  const bool is_set = chores_.set(*watcher_, Ticket::Alarm::watch, due);
  first_unwatched_deadline_ = is_set ? due : TimePoint::max();
}

void Engine::watch_deadline(Job& job) noexcept {
  job.ticket.watched = job.ticket.deadline != TimePoint::max() &&
                       chores_.set(job, Ticket::Alarm::expire, job.ticket.deadline);
}

void Engine::arm_interrupt(Job& job) noexcept {
  chores_.cancel(job);
  if (settings_.run_timeout == Duration::zero() || job.ticket.tag.long_running) return;
  chores_.set(job, Ticket::Alarm::interrupt,
              after(time_.time_of(job.ticket.stamp), settings_.run_timeout));
}

}  // namespace dynpool::detail
