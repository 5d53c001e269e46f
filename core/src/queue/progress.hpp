#pragma once

#include <atomic>
#include <cstdint>
#include <limits>

#include "platform/timekeeper.hpp"

namespace dynpool::detail {

/// Counts the accepted tasks that have an outcome. Workers count without a lock; the marks let
/// others learn of one particular finish without making every finish pay for it.
struct Progress {
  static constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

  /// Returns whether a blocked submitter is to be woken.
  bool finish(Stamp now) noexcept {
    const std::int64_t count = finished.fetch_add(1) + 1;
    if (count == stamp_mark.load(std::memory_order_relaxed)) [[unlikely]] {
      stamped.store(now, std::memory_order_relaxed);
    }
    return count >= wake_mark.load();
  }

  std::atomic<std::int64_t> finished{0};
  /// A submitter sets this and then reads `finished`, so it and finish() cannot miss each other.
  std::atomic<std::int64_t> wake_mark{never};
  /// The finish that reaches this count leaves its time in `stamped`.
  std::atomic<std::int64_t> stamp_mark{never};
  std::atomic<Stamp> stamped{0};
};

}  // namespace dynpool::detail
