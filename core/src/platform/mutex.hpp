#pragma once

#include <mutex>

#include "platform/futex.hpp"

namespace dynpool::detail {

/// A lock for sections of a few nanoseconds. A thread that finds it taken stays away for a while
/// before it tries again, so that the holder can do a run of operations on a warm cache line.
class Mutex {
 public:
  void lock() noexcept {
    if (!try_lock()) [[unlikely]]
      lock_contended();
  }
  bool try_lock() noexcept {
    std::uint32_t expected = unlocked;
    return word_.compare_exchange_strong(expected, locked, std::memory_order_acquire,
                                         std::memory_order_relaxed);
  }
  /// Not an exchange, which would double the cost of the lock. A thread that goes to sleep between
  /// the two steps is missed, and so sleeps with a timeout.
  void unlock() noexcept {
    const bool has_sleeper = word_.load(std::memory_order_relaxed) == slept_on;
    turns_.store(turns_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    word_.store(unlocked, std::memory_order_release);
    if (has_sleeper) [[unlikely]]
      futex_wake(&word_, 1);
  }

 private:
  static constexpr std::uint32_t unlocked = 0;
  static constexpr std::uint32_t locked = 1;
  static constexpr std::uint32_t slept_on = 2;

  void lock_contended() noexcept;

  FutexWord word_{unlocked};
  /// How often it has been held. It wraps.
  std::atomic<std::uint32_t> turns_{0};
};

using Lock = std::unique_lock<Mutex>;

/// Lets go of a lock for a scope.
class Unlocked {
 public:
  explicit Unlocked(Lock& lock) : lock_{lock} { lock_.unlock(); }
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() { lock_.lock(); }

 private:
  Lock& lock_;
};

}  // namespace dynpool::detail
