#pragma once

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "dynpool/duration.hpp"

namespace dynpool::detail {

/// Waits without touching shared memory and without giving up the CPU. Returns the time then.
inline TimePoint pause_until(TimePoint end) noexcept {
  for (;;) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
    if (const TimePoint now = std::chrono::steady_clock::now(); now >= end) return now;
  }
}

inline TimePoint pause_for(Duration length) noexcept {
  return pause_until(std::chrono::steady_clock::now() + length);
}

/// Decides whether to poll before sleeping. A sleep and its wake cost about as much as 10 µs of
/// polling, so polling pays under heavy load and is waste under light load. After each spin that
/// came to nothing, twice as many are skipped.
class Spin {
 public:
  /// Calls `poll`, at least `gap` apart, until it returns true or it is time to sleep. A spin that
  /// is skipped still lasts `at_least`.
  template <class Poll>
  bool until(Poll poll, Duration gap = {}, Duration at_least = {}) noexcept {
    if (skips_left_ > 0) {
      --skips_left_;
      return at_least > Duration::zero() && poll_for(at_least, gap, poll) != Duration::max();
    }
    // Two threads that take turns to sleep find each other again only if one outlasts a wake.
    const Duration took = poll_for(penalty_ == max_penalty ? probe : worthwhile, gap, poll);
    if (took <= worthwhile) {
      penalty_ /= 2;
    } else if (took != Duration::max()) {
      penalty_ = max_penalty - 1;
    } else {
      skips_left_ = penalty_ = std::min(2 * penalty_ + 1, max_penalty);
    }
    return took != Duration::max();
  }

 private:
  static constexpr Duration worthwhile = std::chrono::microseconds{10};
  static constexpr Duration probe = std::chrono::microseconds{30};
  static constexpr Duration between_yields = std::chrono::microseconds{2};
  /// A yield that takes longer has let another thread run.
  static constexpr Duration idle_yield = std::chrono::microseconds{1};
  /// One that takes longer still has lost the CPU for a time slice, which a woken sleeper would
  /// not.
  static constexpr Duration costly_yield = std::chrono::microseconds{750};
  /// Only a thread whose last few spins all paid takes that risk.
  static constexpr int yielding_penalty = 7;
  static constexpr int max_penalty = 511;

  /// The time spent up to the last poll that failed, or Duration::max() if all did.
  template <class Poll>
  Duration poll_for(Duration limit, Duration gap, Poll& poll) noexcept {
    const TimePoint start = std::chrono::steady_clock::now();
    TimePoint next_yield = shares_cpu_ ? start : start + between_yields;
    if (penalty_ > yielding_penalty) next_yield = TimePoint::max();
    for (TimePoint now = start; now - start < limit;) {
      const Duration spent = now - start;
      if (now < next_yield) {
        // Each poll costs the thread that writes what it reads a cache miss.
        now = pause_until(now + std::max(gap, spent / 4));
      } else {
        // The thread that we wait for may be waiting for this CPU.
        std::this_thread::yield();
        const TimePoint before = std::exchange(now, std::chrono::steady_clock::now());
        if (now - before > costly_yield) {
          penalty_ = max_penalty;
          break;
        }
        shares_cpu_ = now - before > idle_yield;
        next_yield = shares_cpu_ ? now : now + between_yields;
      }
      if (poll()) return spent;
    }
    return Duration::max();
  }

  int penalty_ = 2 * yielding_penalty + 1;
  int skips_left_ = 0;
  bool shares_cpu_ = false;
};

}  // namespace dynpool::detail
