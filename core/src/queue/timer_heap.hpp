#pragma once

#include <cstdint>
#include <vector>

#include "dynpool/detail/job.hpp"

namespace dynpool::detail {

/// Jobs by time, and at equal times in order of arrival. Each job's ticket knows its place, so
/// that it can leave at once. Owns nothing. Not thread-safe.
///
/// Most timers are timeouts, cancelled soon after they are set. So new ones wait unsorted behind
/// the heap until the first is asked for.
class TimerHeap {
 public:
  struct Entry {
    TimePoint due = TimePoint::max();
    std::uint64_t arrival = 0;
    Job* job = nullptr;

    bool operator<(const Entry& other) const noexcept {
      return due != other.due ? due < other.due : arrival < other.arrival;
    }
  };

  std::int64_t size() const noexcept { return static_cast<std::int64_t>(entries_.size()); }
  /// If there is none, one with no job that is never due.
  Entry first() noexcept;

  /// May throw std::bad_alloc.
  void push(Job& job, TimePoint due);
  void remove(Job& job) noexcept;

 private:
  /// Shallower than a binary heap, with siblings side by side in memory.
  static constexpr std::size_t arity = 4;
  /// So that first(), which runs under the pool's lock, takes microseconds.
  static constexpr std::size_t most_unsorted = 256;

  void sort_one_in() noexcept;
  /// Finds the place of `entry`, starting from a vacant one.
  void sift(std::size_t hole, Entry entry) noexcept;
  void put(std::size_t index, const Entry& entry) noexcept;

  std::vector<Entry> entries_;
  /// So many entries are in the heap.
  std::size_t sorted_ = 0;
  std::uint64_t arrivals_ = 0;
};

}  // namespace dynpool::detail
