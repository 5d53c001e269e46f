#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <thread>  // For durations and steady_clock. <chrono> would add calendars and streams.

namespace dynpool {

using Duration = std::chrono::nanoseconds;
using TimePoint = std::chrono::steady_clock::time_point;

/// A parameter that takes any std::chrono duration, and saturates where a cast would overflow.
struct AnyDuration : Duration {
  template <class Rep, class Period>
  constexpr AnyDuration(std::chrono::duration<Rep, Period> value)  // NOLINT(*-explicit-*)
      : Duration{saturate(value)} {}

 private:
  template <class Rep, class Period>
  static constexpr Duration saturate(std::chrono::duration<Rep, Period> value) {
    const std::chrono::duration<double, std::nano> wide = value;
    if (wide <= Duration::min()) return Duration::min();
    if (wide < Duration::max()) return std::chrono::ceil<Duration>(value);
    return Duration::max();
  }
};

/// `time + delay`, or TimePoint::max() if that is too far. A negative delay counts as none.
constexpr TimePoint after(TimePoint time, Duration delay) {
  if (delay <= Duration::zero()) return time;
  return time > TimePoint::max() - delay ? TimePoint::max() : time + delay;
}

constexpr double to_seconds(Duration duration) {
  return std::chrono::duration<double>{duration}.count();
}

/// Writes a duration as Prometheus does, exactly: "250ms", "1m30s", "0s", "1ms500us".
std::string format_duration(Duration duration);

/// Reads whole numbers with units y, w, d, h, m, s, ms, us, ns, largest unit first; or "0".
/// Returns nothing for any other text, and for more than 292 years.
std::optional<Duration> parse_duration(std::string_view text);

}  // namespace dynpool
