#include "platform/mutex.hpp"

#include "platform/spin.hpp"

namespace dynpool::detail {

void Mutex::lock_contended() noexcept {
  using namespace std::chrono_literals;
  // A thread that collides time after time stays away for ever longer, or all turns would be spent
  // on moving cache lines to and fro. Another thread may have a better use for its CPU meanwhile.
  // That holds for one lock only: at the next, the thread may be holding this one.
  thread_local const Mutex* last_lock = nullptr;
  thread_local TimePoint last_return;
  thread_local Duration away;
  const bool same_lock = std::exchange(last_lock, this) == this;
  if (!same_lock || std::chrono::steady_clock::now() - last_return > 1500ns) away = 50ns;
  if (away >= 400ns) std::this_thread::yield();
  for (int tries = 0; tries < 6; ++tries) {
    away = std::min<Duration>(2 * away, 12800ns);
    last_return = pause_for(away);
    if (word_.load(std::memory_order_relaxed) == unlocked && try_lock()) return;
  }
  while (word_.exchange(slept_on, std::memory_order_acquire) != unlocked) {
    futex_wait(word_, slept_on, 1ms);
  }
}

}  // namespace dynpool::detail
