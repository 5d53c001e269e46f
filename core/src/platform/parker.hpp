#pragma once

#include <utility>

#include "platform/futex.hpp"

namespace dynpool::detail {

/// The system call that ends a sleep, made when this is destroyed. Keep it until a lock is
/// released, since the call takes microseconds. The sleeper may be gone by then.
class Wakeup {
 public:
  Wakeup() = default;
  explicit Wakeup(const FutexWord* word) : word_{word} {}
  Wakeup(Wakeup&& other) noexcept : word_{std::exchange(other.word_, nullptr)} {}
  Wakeup& operator=(Wakeup&& other) noexcept {
    std::swap(word_, other.word_);
    return *this;
  }
  ~Wakeup() {
    if (word_ != nullptr) futex_wake(word_, 1);
  }

 private:
  const FutexWord* word_ = nullptr;
};

/// Where one thread sleeps. An unpark that comes first is remembered. The sleeper may wake early,
/// and always looks again at what it is waiting for.
class Parker {
 public:
  void park(Duration timeout = Duration::max()) noexcept {
    if (word_.exchange(asleep) != unparked) futex_wait(word_, asleep, timeout);
    word_.exchange(awake);
  }
  Wakeup unpark() noexcept {
    return word_.exchange(unparked) == asleep ? Wakeup{&word_} : Wakeup{};
  }

 private:
  static constexpr std::uint32_t awake = 0;
  static constexpr std::uint32_t asleep = 1;
  static constexpr std::uint32_t unparked = 2;

  FutexWord word_{awake};
};

}  // namespace dynpool::detail
