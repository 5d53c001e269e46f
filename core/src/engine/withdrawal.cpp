#include <thread>

#include "engine/engine.hpp"

namespace dynpool::detail {

[[gnu::flatten]] void Engine::cancel(Job& job) {
  if (inherited()) return;
  Task task;
  Claim claim{task};
  Lock lock{mutex_};
  if (job.ticket.alarm == Ticket::Alarm::fire) {
    task.fill(timers_.cancel(job));
    tally_.turn_away(Loss::drop(Reason::cancelled));
    lock.unlock();
    drop(task, Reason::cancelled);
  } else if (job.ticket.place == Ticket::Place::running) {
    const std::stop_source stop = job.stop;
    lock.unlock();
    stop.request_stop();
  } else if (extract(job, claim)) {
    discharge(lock, task, claim, Reason::cancelled);
  }
}

Task Engine::claim_to_run(Job& job) noexcept {
  Task task;
  Claim claim{task};
  Lock lock{mutex_};
  if (queue_.remove(job, claim)) waiting_room_.wake_first();
  lock.unlock();
  return task;
}

bool Engine::extract(Job& job, Claim& claim) noexcept {
  if (job.ticket.place != Ticket::Place::held) return queue_.remove(job, claim);
  keys_.remove(job);
  ++bypassed_;
  claim.take(job);
  job.ticket.key.reset();  // it never had the key, so has none to pass on
  return true;
}

bool Engine::extract_queued_by(Lock& lock, Stamp latest, Claim& claim) noexcept {
  while (load().ready > 0 && !queue_.has_ready()) {
    const Unlocked unlocked{lock};  // a submitter is moving its task into the first cell
    std::this_thread::yield();
  }
  Job* const held = keys_.oldest_held();
  if (held != nullptr && held->ticket.stamp <= latest) return extract(*held, claim);
  return queue_.pop_queued_by(latest, claim);
}

void Engine::write_off(Job* job, Loss loss) noexcept {
  tally_.lose(loss);
  if (job != nullptr) {
    chores_.cancel(*job);
    if (job->ticket.key && release_key(*job)) idle_.summon_if_needed();
  }
  queue_.finish(time_.stamp());
  waiting_room_.wake_first();
}

void Engine::discharge(Lock& lock, Task& task, Claim& claim, Reason reason) noexcept {
  write_off(claim.job(), Loss::drop(reason));
  const Unlocked unlocked{lock};
  claim.collect();
  drop(task, reason);
}

bool Engine::release_key(const Job& job) noexcept {
  Job* const next = keys_.pass_on(*job.ticket.key);
  if (next != nullptr) queue_.resume(*next);
  return next != nullptr;
}

}  // namespace dynpool::detail
