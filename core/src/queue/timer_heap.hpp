#pragma once

#include <cstdint>
#include <vector>

#include "dynpool/detail/job.hpp"

namespace dynpool::detail {

/// Jobs by time, and at equal times in order of arrival. Each job's ticket knows its place, so
/// that it can leave at once. Owns nothing. Not thread-safe.
class TimerHeap {
 public:
  std::int64_t size() const noexcept { return static_cast<std::int64_t>(entries_.size()); }
  /// TimePoint::max() if empty.
  TimePoint next_due() const noexcept {
    return entries_.empty() ? TimePoint::max() : entries_[0].due;
  }
  /// Null if empty.
  Job* first() const noexcept { return entries_.empty() ? nullptr : entries_[0].job; }

  /// May throw std::bad_alloc.
  void push(Job& job, TimePoint due);
  void remove(Job& job) noexcept;

 private:
  struct Entry {
    TimePoint due;
    std::uint64_t arrival;
    Job* job;

    bool operator<(const Entry& other) const noexcept {
      return due != other.due ? due < other.due : arrival < other.arrival;
    }
  };
  /// Shallower than a binary heap, with siblings side by side in memory.
  static constexpr std::size_t arity = 4;

  /// Finds the place of `entry`, starting from a vacant one.
  void sift(std::size_t hole, Entry entry) noexcept;
  void put(std::size_t index, const Entry& entry) noexcept;

  std::vector<Entry> entries_;
  std::uint64_t arrivals_ = 0;
};

}  // namespace dynpool::detail
