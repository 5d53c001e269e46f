#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "dynpool/detail/task.hpp"
#include "platform/cache.hpp"
#include "platform/mutex.hpp"

namespace dynpool::detail {

/// One queued task. `ops` is null until the task is published.
struct alignas(cache_line) Cell {
  Payload payload;
  std::atomic<const TaskOps*> ops{nullptr};
};
static_assert(sizeof(Cell) == cache_line);

/// Starts to fetch a job, if there is one, and the start of its body.
inline void prefetch_job(const Job* job) noexcept {
  if (job != nullptr) prefetch_to_write(job, sizeof(Job) + cache_line);
}

/// Two pages of cells.
struct Segment {
  static constexpr int size = 127;

  Cell& cell(int index) noexcept { return cells[static_cast<std::size_t>(index)]; }

  std::atomic<Segment*> next{nullptr};
  Segment* previous = nullptr;
  /// The position of the first cell in its lane.
  std::int64_t base = 0;
  /// Cells whose task was taken out of turn.
  int removed = 0;
  /// The lane, and each Claim that has yet to move its task out.
  std::atomic<int> holders{1};
  std::array<Cell, size> cells;
};

/// Keeps a few used segments, so that a steady flow allocates nothing while the memory of a burst
/// is given back. Thread-safe.
class SegmentCache {
 public:
  SegmentCache() = default;
  SegmentCache(const SegmentCache&) = delete;
  SegmentCache& operator=(const SegmentCache&) = delete;
  ~SegmentCache();

  /// A segment with one holder. Only its first cell is sure to be empty.
  Segment& take();
  /// Lets go of a segment for one holder.
  void release(Segment& segment) noexcept;

 private:
  Mutex mutex_;
  /// Enough for a queue of the default capacity.
  std::array<Segment*, 10> spare_{};
  std::size_t spare_count_ = 0;
};

/// A task that has been taken from the queue under its lock. If moving it runs the user's code,
/// it stays in its cell until collect(), which must be called with no lock held.
class Claim {
 public:
  explicit Claim(Task& destination) noexcept : destination_{destination} {}

  void take(const TaskOps* ops, Cell& cell, Segment& segment, SegmentCache& cache) noexcept {
    if (ops->relocate == nullptr) return destination_.fill(ops, cell.payload);
    segment.holders.fetch_add(1, std::memory_order_relaxed);
    ops_ = ops;
    cell_ = &cell;
    segment_ = &segment;
    cache_ = &cache;
  }
  void take(Job& job) noexcept { destination_.fill(Ref<Job>::adopt(&job)); }

  /// Null unless the task is a job. Jobs need no collect().
  Job* job() noexcept { return destination_.job(); }

  void collect() noexcept {
    if (ops_ == nullptr) return;
    destination_.fill(std::exchange(ops_, nullptr), cell_->payload);
    cache_->release(*segment_);
  }

 private:
  Task& destination_;
  const TaskOps* ops_ = nullptr;
  Cell* cell_ = nullptr;
  Segment* segment_ = nullptr;
  SegmentCache* cache_ = nullptr;
};

}  // namespace dynpool::detail
