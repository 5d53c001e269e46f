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
  /// is skipped still lasts `at_least`, unless that too keeps coming to nothing.
  template <class Poll>
  bool until(Poll poll, Duration gap = {}, Duration at_least = {}) noexcept {
    if (skips_left_ > 0) {
      --skips_left_;
      return at_least > Duration::zero() && briefly(at_least, gap, poll);
    }
    brief_tries_left_ = brief_tries;
    // Two threads that take turns to sleep find each other again only if one outlasts a wake. If
    // they have, the next spin pays in the usual time.
    const bool probes = !std::exchange(was_late_, false) && penalty_ >= low_penalty;
    const Duration took = poll_for(probes ? probe : worthwhile, gap, may_yield(), poll);
    if (took <= worthwhile) {
      penalty_ /= 2;
    } else if (took != Duration::max()) {
      was_late_ = true;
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
  /// No yield for so long, then.
  static constexpr Duration after_costly_yield = std::chrono::milliseconds{200};
  static constexpr int low_penalty = 7;
  static constexpr int max_penalty = 511;
  static constexpr int brief_tries = 16;

  /// A costly yield is risked only under heavy load: the last few spins all paid or, where none can
  /// pay without a yield, the waits have come in quick succession.
  bool may_yield() noexcept {
    const TimePoint before = std::exchange(last_spin_, std::chrono::steady_clock::now());
    if (last_spin_ < yields_from_) return false;
    return penalty_ <= low_penalty || last_spin_ - before < (penalty_ + 1) * probe;
  }

  template <class Poll>
  bool briefly(Duration limit, Duration gap, Poll& poll) noexcept {
    if (brief_tries_left_ == 0) return false;
    const bool paid = poll_for(limit, gap, false, poll) != Duration::max();
    brief_tries_left_ = paid ? brief_tries : brief_tries_left_ - 1;
    return paid;
  }

  /// The time spent up to the last poll that failed, or Duration::max() if all did.
  template <class Poll>
  Duration poll_for(Duration limit, Duration gap, bool yields, Poll& poll) noexcept {
    const TimePoint start = std::chrono::steady_clock::now();
    TimePoint next_yield = shares_cpu_ ? start : start + between_yields;
    if (!yields) next_yield = TimePoint::max();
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
          yields_from_ = now + after_costly_yield;
          break;
        }
        shares_cpu_ = now - before > idle_yield;
        next_yield = shares_cpu_ ? now : now + between_yields;
      }
      if (poll()) return spent;
    }
    return Duration::max();
  }

  int penalty_ = 2 * low_penalty + 1;
  int skips_left_ = 0;
  int brief_tries_left_ = 0;
  TimePoint last_spin_;
  TimePoint yields_from_;
  bool was_late_ = false;
  bool shares_cpu_ = false;
};

}  // namespace dynpool::detail
