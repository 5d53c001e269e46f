#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>

#include "dynpool/duration.hpp"

namespace dynpool {

/// Names a series of tasks that run one at a time, in order. Made from an integer or a string;
/// a string is held as its 64-bit hash.
class Key {
 public:
  // NOLINTBEGIN(*-explicit-*): so that `{.key = user_id}` works
  template <std::integral Integer>
  constexpr Key(Integer number) : value_{static_cast<std::uint64_t>(number)} {}

  template <std::convertible_to<std::string_view> Text>
  Key(const Text& text) : value_{std::hash<std::string_view>{}(text)} {}
  // NOLINTEND(*-explicit-*)

  constexpr std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_;
};

inline constexpr int max_priority = 100;

struct TaskOptions {
  /// The kind of task, for metrics and alerts. Copied; only the first 100 bytes count.
  std::string_view name{};
  /// From -max_priority to max_priority; higher runs sooner. Needs Ordering::priority.
  int priority = 0;
  std::optional<Key> key{};
  /// If the task has not started by then, it is dropped as expired.
  std::optional<TimePoint> deadline{};
  /// The task is meant to run for long: no alert calls it stuck and `run_timeout` spares it.
  bool long_running = false;
};

namespace detail {
inline constexpr TaskOptions no_options{};
}  // namespace detail

/// For a task that repeats.
struct SeriesOptions {
  std::string_view name{};
  int priority = 0;
  /// Time to the first run. By default, one period.
  std::optional<AnyDuration> initial_delay{};
  /// End the series at its first exception, which its future then throws.
  bool stop_on_error = false;
};

}  // namespace dynpool
