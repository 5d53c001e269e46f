#include "wording.hpp"

#include <cmath>

namespace dynpool::wording {
namespace {

/// A whole number, but with one decimal where it is below ten.
std::string two_digits(double value) {
  const auto tenths = std::llround(value * 10);
  if (tenths >= 100 || tenths % 10 == 0) return std::to_string(std::llround(value));
  return std::to_string(tenths / 10) + '.' + std::to_string(tenths % 10);
}

}  // namespace

std::string roughly(Duration duration) {
  using namespace std::chrono_literals;
  const double seconds = to_seconds(duration);
  if (duration >= 1min) return format_duration(std::chrono::floor<std::chrono::seconds>(duration));
  if (duration >= 1s || duration == 0s) return two_digits(seconds) + "s";
  if (duration >= 1ms) return two_digits(seconds * 1e3) + "ms";
  return two_digits(seconds * 1e6) + "us";
}

std::string percent(double share) { return two_digits(share * 100) + '%'; }

std::string counted(std::int64_t count, std::string_view noun) {
  return std::to_string(count) + ' ' + std::string{noun} + (count == 1 ? "" : "s");
}

}  // namespace dynpool::wording
