#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

#include "dynpool/duration.hpp"

namespace dynpool::detail {

/// Waits without touching shared memory and without giving up the CPU.
inline void pause_for(Duration length) noexcept {
  const TimePoint end = std::chrono::steady_clock::now() + length;
  do {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
  } while (std::chrono::steady_clock::now() < end);
}

/// Decides whether to poll before sleeping. A sleep and its wake cost about as much as 10 µs of
/// polling, so polling pays under heavy load and is waste under light load. After each spin that
/// came to nothing, twice as many are skipped.
class Spin {
 public:
  /// Calls `poll` every `gap` until it returns true, or until it is time to sleep. A spin that is
  /// skipped still lasts `at_least`.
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
  static constexpr int max_penalty = 511;

  /// The time spent before the poll that succeeded, or Duration::max().
  template <class Poll>
  static Duration poll_for(Duration limit, Duration gap, Poll& poll) noexcept {
    const TimePoint start = std::chrono::steady_clock::now();
    Duration next_yield = between_yields;
    for (Duration spent{}; spent < limit; spent = std::chrono::steady_clock::now() - start) {
      if (spent < next_yield) {
        pause_for(gap);
      } else {
        // The thread that we wait for may be waiting for this CPU.
        std::this_thread::yield();
        next_yield = spent + between_yields;
      }
      if (poll()) return spent;
    }
    return Duration::max();
  }

  int penalty_ = 0;
  int skips_left_ = 0;
};

}  // namespace dynpool::detail
