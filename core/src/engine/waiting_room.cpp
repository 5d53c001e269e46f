#include "engine/waiting_room.hpp"

#include "platform/spin.hpp"

namespace dynpool::detail {

Wakeup WaitingRoom::wake_first() noexcept {
  if (waiters_.empty()) return {};
  queue_.wake_nobody();
  return waiters_.first()->parker_.unpark();
}

WaitingRoom::Waiter::~Waiter() {
  if (room_.waiters_.first() == this) room_.queue_.wake_nobody();
  wake_next();
  room_.waiters_.remove(*this);
}

void WaitingRoom::Waiter::wake_next() noexcept {
  if (next != nullptr) next->parker_.unpark();
}

void WaitingRoom::Waiter::wait(Lock& lock, std::int64_t finished, std::int64_t capacity,
                               TimePoint deadline) noexcept {
  if (room_.waiters_.first() != this) {
    const Unlocked unlocked{lock};
    return room_.time_.sleep(parker_, deadline);
  }

  // A wake for each finished task would cost more than small tasks do, so wait for a batch first.
  // In case the tasks are slow, that wait is short, and the next one ends at the first finish.
  constexpr std::chrono::microseconds batch_patience{500};
  const bool for_batch = !std::exchange(waited_for_batch_, true);
  const std::int64_t mark = finished + (for_batch ? std::max<std::int64_t>(capacity / 4, 1) : 1);
  const auto reached = [&] { return room_.queue_.progress().finished.load() >= mark; };

  if (for_batch) {
    thread_local Spin spin;
    const Unlocked unlocked{lock};
    if (spin.until(reached, std::chrono::nanoseconds{200})) return;
  }
  if (!room_.queue_.wake_at(mark)) return;
  const Unlocked unlocked{lock};
  if (mark > finished + 1) return parker_.park(batch_patience);
  room_.time_.sleep(parker_, deadline);
}

}  // namespace dynpool::detail
