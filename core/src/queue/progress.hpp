#pragma once

#include <atomic>
#include <cstdint>
#include <limits>

#include "platform/timekeeper.hpp"

namespace dynpool::detail {

/// Counts the accepted tasks that have an outcome, under the lock of the queue's head; anyone may
/// read. The marks let others learn of one particular finish without making every finish pay.
struct Progress {
  static constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

  /// Returns whether a blocked submitter is to be woken.
  bool finish(Stamp now) noexcept {
    const std::int64_t count = finished.load(std::memory_order_relaxed) + 1;
    if (count == stamp_mark.load(std::memory_order_relaxed)) [[unlikely]] {
      stamped.store(now, std::memory_order_relaxed);
    }
    finished.store(count, std::memory_order_release);
    return count >= wake_mark.load(std::memory_order_relaxed);
  }

  std::atomic<std::int64_t> finished{0};
  /// Lowered only under the head's lock, so that no finish can miss it.
  std::atomic<std::int64_t> wake_mark{never};
  /// The finish that reaches this count leaves its time in `stamped`.
  std::atomic<std::int64_t> stamp_mark{never};
  std::atomic<Stamp> stamped{0};
};

}  // namespace dynpool::detail
