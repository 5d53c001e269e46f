#pragma once

#include <chrono>
#include <span>
#include <vector>

#include "dynpool/sample.hpp"

namespace dynpool {

/// The last 15 minutes of one pool in at most 50 KB: a sample for each second of the last minute,
/// and one for each 15 seconds before that. A plain value that reads no clock.
class History {
 public:
  static constexpr Duration retention = std::chrono::minutes{15};
  static constexpr Duration fine_retention = std::chrono::minutes{1};
  static constexpr Duration fine_step = std::chrono::seconds{1};
  static constexpr Duration coarse_step = std::chrono::seconds{15};

  /// Call it as often as you like, in order of time. The newest sample is always kept, and of the
  /// earlier ones the first of each step.
  void add(const Sample& sample);

  /// Oldest first.
  std::span<const Sample> samples() const { return samples_; }

  /// The fewest samples that reach back `length` from the newest; all, if none is that old.
  std::span<const Sample> last(Duration length) const;

  /// What happened over last(length).
  Window window(Duration length) const;

 private:
  void forget_old();

  std::vector<Sample> samples_;
};

}  // namespace dynpool
