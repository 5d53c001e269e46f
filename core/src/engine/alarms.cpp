#include "engine/alarms.hpp"

namespace dynpool::detail {

bool Alarms::set(Ref<Job> job, Ticket::Alarm alarm, TimePoint due) noexcept {
  if (closed_) return false;
  try {
    if (start_thread_) start_thread_();
    start_thread_ = nullptr;
    heap_.push(*job, due);
  } catch (const std::exception&) {
    return false;
  }
  job.leak()->ticket.alarm = alarm;
  if (due < sleeps_until_) {
    sleeps_until_ = TimePoint::min();
    parker_.unpark();
  }
  return true;
}

Ref<Job> Alarms::cancel(Job& job) noexcept {
  if (std::exchange(job.ticket.alarm, Ticket::Alarm::none) == Ticket::Alarm::none) return {};
  heap_.remove(job);
  return Ref<Job>::adopt(&job);
}

Alarms::Rung Alarms::pop_due(TimePoint time) noexcept {
  const TimerHeap::Entry first = heap_.first();
  if (first.job == nullptr || first.due > time) return {};
  const Ticket::Alarm alarm = first.job->ticket.alarm;
  return {cancel(*first.job), alarm};
}

Alarms::Rung Alarms::wait(Lock& lock) noexcept {
  while (!closed_) {
    if (Rung rung = pop_due(time_.now()); rung.job) return rung;
    const TimePoint due = sleeps_until_ = heap_.first().due;
    lock.unlock();
    time_.sleep(parker_, due);
    lock.lock();
    sleeps_until_ = TimePoint::min();
  }
  return pop_due(TimePoint::max());
}

void Alarms::close() noexcept {
  closed_ = true;
  parker_.unpark();
}

}  // namespace dynpool::detail
