#pragma once

#include <algorithm>
#include <cstdint>

#include "queue/progress.hpp"

namespace dynpool::detail {

/// Adds up the time for which the queue is full. A submitter sees it fill, but it empties by a
/// worker's finish, without the pool's lock: so the meter asks Progress when that finish was.
class FullTime {
 public:
  /// `relief` is the count of finished tasks at which there will be room, or Progress::never if
  /// there is room now.
  void update(Progress& progress, std::int64_t relief, Stamp now) noexcept {
    if (relief_ != Progress::never) {
      const bool relieved = progress.finished.load() >= relief_;
      total_ += std::max<Stamp>((relieved ? progress.stamped.load() : now) - since_, 0);
    }
    since_ = std::max(since_, now);
    if (relief != relief_) progress.stamp_mark.store(relief, std::memory_order_relaxed);
    relief_ = relief;
  }

  /// Up to the last update.
  Duration total() const noexcept { return Duration{total_}; }

 private:
  std::int64_t relief_ = Progress::never;
  Stamp since_ = 0;
  std::int64_t total_ = 0;
};

}  // namespace dynpool::detail
