#pragma once

#include "platform/mutex.hpp"
#include "platform/timekeeper.hpp"
#include "queue/list.hpp"
#include "queue/ready_queue.hpp"

namespace dynpool::detail {

/// Where submitters wait under Rejection::block, in order of arrival. Only the first watches the
/// workers' progress; each wakes the next as it leaves. Guarded by the pool's lock.
class WaitingRoom {
 public:
  WaitingRoom(ReadyQueue& queue, const Timekeeper& time) : queue_{queue}, time_{time} {}

  class Waiter : public ListNode<Waiter> {
   public:
    explicit Waiter(WaitingRoom& room) noexcept : room_{room} { room_.waiters_.append(*this); }
    Waiter(const Waiter&) = delete;
    Waiter& operator=(const Waiter&) = delete;
    ~Waiter();

    /// Lets go of the lock until there may be room, or until `deadline`. `finished` is the count
    /// at which there was none.
    void wait(Lock& lock, std::int64_t finished, std::int64_t capacity,
              TimePoint deadline) noexcept;
    /// There is room that this waiter cannot use, but one behind it might.
    void wake_next() noexcept;

   private:
    friend class WaitingRoom;

    WaitingRoom& room_;
    Parker parker_;
    bool waited_for_batch_ = false;
  };

  /// After anything that may have made room.
  Wakeup wake_first() noexcept;
  std::int64_t size() const noexcept { return waiters_.size(); }

 private:
  ReadyQueue& queue_;
  const Timekeeper& time_;
  List<Waiter> waiters_;
};

}  // namespace dynpool::detail
