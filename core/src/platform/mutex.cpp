#include "platform/mutex.hpp"

#include "platform/spin.hpp"

namespace dynpool::detail {

void Mutex::lock_contended() noexcept {
  using namespace std::chrono_literals;
  for (Duration away = 100ns; away < 4us; away *= 2) {
    pause_for(away);
    if (word_.load(std::memory_order_relaxed) == unlocked && try_lock()) return;
  }
  while (word_.exchange(slept_on, std::memory_order_acquire) != unlocked) {
    futex_wait(word_, slept_on, 1ms);
  }
}

}  // namespace dynpool::detail
