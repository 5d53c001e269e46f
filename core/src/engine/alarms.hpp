#pragma once

#include <functional>
#include <utility>

#include "platform/mutex.hpp"
#include "platform/timekeeper.hpp"
#include "queue/timer_heap.hpp"

namespace dynpool::detail {

/// Jobs that wait for a time, and the hand-over to the one thread that serves them. That thread is
/// started by the first alarm. A job has at most one alarm, which holds a reference to it. Guarded
/// by the pool's lock.
class Alarms {
 public:
  struct Rung {
    Ref<Job> job;
    Ticket::Alarm alarm = Ticket::Alarm::none;
  };

  /// `start_thread` throws if it cannot.
  Alarms(const Timekeeper& time, std::function<void()> start_thread)
      : time_{time}, start_thread_{std::move(start_thread)} {}

  /// Returns false if the alarms are closed, or there is no thread or no memory for it. The
  /// caller holds a reference of its own.
  bool set(Ref<Job> job, Ticket::Alarm alarm, TimePoint due) noexcept;
  bool set(Job& job, Ticket::Alarm alarm, TimePoint due) noexcept {
    return set(Ref<Job>::share(&job), alarm, due);
  }
  /// The caller holds a reference of its own, or keeps this one until it has left the lock.
  Ref<Job> cancel(Job& job) noexcept;
  /// The first alarm if it is due by `time`; else one without a job.
  Rung pop_due(TimePoint time) noexcept;

  /// For the thread: waits for the next alarm. Once closed, it gets all that are left and then
  /// one without a job, and must end.
  Rung wait(Lock& lock) noexcept;
  void close() noexcept;

  bool closed() const noexcept { return closed_; }
  std::int64_t size() const noexcept { return heap_.size(); }

 private:
  const Timekeeper& time_;
  std::function<void()> start_thread_;
  TimerHeap heap_;
  Parker parker_;
  /// TimePoint::min() while the thread is awake.
  TimePoint sleeps_until_ = TimePoint::min();
  bool closed_ = false;
};

}  // namespace dynpool::detail
