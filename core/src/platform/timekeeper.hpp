#pragma once

#include <cstdint>
#include <memory>

#include "dynpool/clock.hpp"
#include "platform/parker.hpp"

namespace dynpool::detail {

__extension__ using Int128 = __int128;

/// Nanoseconds from an arbitrary origin, for measuring. Cheaper to read than a TimePoint, but its
/// rate may be off by a few parts in 10,000, so no deadline is judged by it.
using Stamp = std::int64_t;

/// A pool's time: the injected Clock, or else the system's.
class Timekeeper {
 public:
  explicit Timekeeper(std::shared_ptr<Clock> clock);

  TimePoint now() const noexcept {
    return clock_ ? clock_->now() : std::chrono::steady_clock::now();
  }

  Stamp stamp() const noexcept {
#if defined(__x86_64__)
    if (cycle_length_ != 0) [[likely]] {
      return static_cast<Stamp>((Int128{__builtin_ia32_rdtsc()} * cycle_length_) >> 32);
    }
#endif
    return now().time_since_epoch().count();
  }

  /// The time at which stamp() returned `past`.
  TimePoint time_of(Stamp past) const noexcept {
    return cycle_length_ != 0 ? now() - Duration{stamp() - past} : TimePoint{Duration{past}};
  }

  /// Parks until `deadline` at the latest.
  void sleep(Parker& parker, TimePoint deadline) const noexcept;

 private:
  std::shared_ptr<Clock> clock_;
  /// In nanoseconds times 2^32. Zero if the cycle counter is not used.
  std::uint64_t cycle_length_;
};

}  // namespace dynpool::detail
