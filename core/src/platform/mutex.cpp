#include "platform/mutex.hpp"

#include "platform/spin.hpp"

namespace dynpool::detail {
namespace {

using namespace std::chrono_literals;

/// How long a thread stays away from a lock that it finds taken: twice as long each time, while
/// collisions follow each other closely. If the lock is meanwhile taken faster than a cache line
/// can move between CPUs, its holder is on a run that company would only slow down, and the thread
/// stays away for up to about the time of a wake-up.
class Backoff {
 public:
  void collide(const Mutex& lock) noexcept {
    // Another lock starts afresh, since the thread may be holding the first.
    const bool again = std::exchange(lock_, &lock) == &lock &&
                       std::chrono::steady_clock::now() - back_ < (saw_run_ ? 50us : 3us);
    if (!again) away_ = 50ns;
    if (away_ >= 400ns) std::this_thread::yield();  // another thread may have a use for this CPU
  }

  void stay_away(const std::atomic<std::uint32_t>& turns) noexcept {
    away_ = std::min<Duration>(2 * away_, saw_run_ ? 12'800ns : 1600ns);
    const std::uint32_t before = turns.load(std::memory_order_relaxed);
    back_ = pause_for(away_);
    const std::uint32_t missed = turns.load(std::memory_order_relaxed) - before;
    saw_run_ = missed >= 4 && missed * 200ns > away_;
  }

 private:
  const Mutex* lock_ = nullptr;
  Duration away_{};
  TimePoint back_;
  bool saw_run_ = false;
};

}  // namespace

void Mutex::lock_contended() noexcept {
  thread_local Backoff backoff;
  backoff.collide(*this);
  for (int tries = 0; tries < 6; ++tries) {
    backoff.stay_away(turns_);
    if (word_.load(std::memory_order_relaxed) == unlocked && try_lock()) return;
  }
  while (word_.exchange(slept_on, std::memory_order_acquire) != unlocked) {
    futex_wait(word_, slept_on, 1ms);
  }
}

}  // namespace dynpool::detail
