#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>

#include "platform/cache.hpp"
#include "platform/timekeeper.hpp"
#include "queue/list.hpp"
#include "queue/segment.hpp"

namespace dynpool::detail {

/// The ready tasks of one priority, oldest first, in a linked list of segments. Its two ends are
/// guarded by two locks, which belong to its owner; each member names those it needs.
///
/// A task never moves within the lane. One that is taken out of turn leaves a mark in its cell,
/// and a segment of nothing but marks is unlinked, so memory follows the tasks that remain.
class Lane {
 public:
  Lane(int priority, SegmentCache& cache);
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  ~Lane();

  int priority() const noexcept { return priority_; }

  /// Tail. Makes sure that the next reserve() has a cell. May throw std::bad_alloc.
  void prepare() {
    if (tail_index_ == Segment::size) [[unlikely]]
      grow();
  }
  /// Tail. The cell for the next task, which the caller must publish. Notes it in `job`, if any.
  Cell& reserve(Job* job) noexcept {
    if (job != nullptr) {
      job->ticket.place = Ticket::Place::ready;
      job->ticket.segment = tail_;
      job->ticket.position = tail_->base + tail_index_;
    }
    Cell& cell = tail_->cell(tail_index_++);
    // A segment that is used again is cleared as it fills, one cell ahead of the workers.
    if (tail_index_ < Segment::size)
      tail_->cell(tail_index_).ops.store(nullptr, std::memory_order_relaxed);
    if (tail_index_ + lookahead < Segment::size)
      prefetch_to_write(&tail_->cell(tail_index_ + lookahead));
    return cell;
  }

  /// Head. Adds a job that has waited behind its key. It keeps its age, and needs no memory.
  void resume(Job& job) noexcept {
    job.ticket.place = Ticket::Place::ready;
    job.ticket.segment = nullptr;
    job.ticket.position = std::numeric_limits<std::int64_t>::max();
    resumed_.append(job);
  }

  /// Head. When the next task was queued, if there is one.
  std::optional<Stamp> oldest() noexcept {
    const Cell* const cell = front();
    if (goes_before(resumed_.first(), cell)) return resumed_.first()->ticket.stamp;
    return cell != nullptr ? std::optional{cell->payload.stamp} : std::nullopt;
  }

  /// Head. Takes the next task.
  bool pop(Claim& claim) noexcept {
    Cell* const cell = front();
    if (goes_before(resumed_.first(), cell)) [[unlikely]]
      return remove(*resumed_.first(), claim);
    if (cell == nullptr) return false;
    claim.take(cell->ops.load(std::memory_order_relaxed), *cell, *head_, cache_);
    ++head_index_;
    if (claim.job() != nullptr) prefetch_next_job();
    if (head_index_ + lookahead < Segment::size)
      __builtin_prefetch(&head_->cell(head_index_ + lookahead));
    return true;
  }

  /// Where a task is: among the resumed jobs, or else in a cell.
  struct Spot {
    Stamp queued = 0;
    Job* resumed = nullptr;
    Segment* segment = nullptr;
    Cell* cell = nullptr;
  };
  /// Both. Counts the next tasks off `count`, and finds the first published one after them.
  std::optional<Spot> skip(std::int64_t& count) noexcept;
  /// Both. Takes the task that skip() has just found.
  void remove(const Spot& spot, Claim& claim) noexcept;
  /// Both. Takes a job that was put in this lane, unless it has been popped.
  bool remove(Job& job, Claim& claim) noexcept;
  /// Both. Shows each job in a cell that has come since the last call.
  void visit_new_jobs(const std::function<void(Job&)>& visit);

 private:
  static constexpr TaskOps removed_mark{};
  /// Cells last used by another CPU are fetched this far ahead.
  static constexpr int lookahead = 12;

  /// The first cell that is not marked, if it is published.
  Cell* front() noexcept {
    for (;; ++head_index_) {
      if (head_index_ == Segment::size && !leave_head_segment()) [[unlikely]]
        return nullptr;
      Cell& cell = head_->cell(head_index_);
      const TaskOps* const ops = cell.ops.load();
      if (ops != &removed_mark) return ops != nullptr ? &cell : nullptr;
    }
  }
  static bool goes_before(const Job* resumed, const Cell* cell) noexcept {
    return resumed != nullptr && (cell == nullptr || resumed->ticket.stamp <= cell->payload.stamp);
  }

  void prefetch_next_job() noexcept {
    Cell* const cell = front();
    if (cell == nullptr || cell->ops.load(std::memory_order_relaxed) != &job_ops) return;
    prefetch_job(body_at<Job*>(cell->payload.body.data()));
  }

  /// Both. Moves on to the first reserved cell that is not marked, if there is one.
  Cell* unmarked_from(Segment*& segment, int& index) const noexcept;
  void grow();
  bool leave_head_segment() noexcept;
  void remove_cell(Segment& segment, Cell& cell, Claim& claim) noexcept;
  void unlink_if_all_removed(Segment& segment) noexcept;

  const int priority_;
  SegmentCache& cache_;

  alignas(cache_line) Segment* tail_;
  int tail_index_ = 0;
  std::int64_t visited_ = 0;

  alignas(cache_line) Segment* head_;
  int head_index_ = 0;
  List<Job> resumed_;
};

}  // namespace dynpool::detail
