#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "dynpool/duration.hpp"

namespace dynpool {

namespace detail {
class Parker;
class Timekeeper;
}  // namespace detail

/// A monotonic source of time to give a pool in place of std::chrono::steady_clock. Thread-safe.
class Clock {
 public:
  Clock() = default;
  Clock(const Clock&) = delete;
  Clock& operator=(const Clock&) = delete;
  virtual ~Clock() = default;

  /// Called under the pool's lock: it must not block or use the pool.
  virtual TimePoint now() const noexcept = 0;

 protected:
  /// Makes every thread that sleeps by this clock read it again. Call it after a jump.
  void wake_sleepers();

 private:
  friend class detail::Timekeeper;

  std::mutex mutex_;
  std::vector<detail::Parker*> sleepers_;
};

/// A clock for tests, which stands still until it is advanced.
class ManualClock final : public Clock {
 public:
  TimePoint now() const noexcept override { return TimePoint{Duration{now_.load()}}; }

  void advance(AnyDuration step) {
    now_ += step.count();
    wake_sleepers();
  }

 private:
  std::atomic<Duration::rep> now_{Duration{std::chrono::hours{1}}.count()};
};

}  // namespace dynpool
