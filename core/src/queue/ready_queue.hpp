#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "queue/lane.hpp"
#include "queue/progress.hpp"

namespace dynpool::detail {

/// A priority, and when the task was queued. The lowest is evicted first.
using Rank = std::pair<int, Stamp>;

/// The tasks that any worker may take, in one lane for each priority in use. It knows no bound.
///
/// Submitters and workers share neither a lock nor a counter. The head has its own lock, taken in
/// here. The tail is guarded by the pool's lock, which every member needs unless it says otherwise.
class ReadyQueue {
 public:
  /// The lane of a priority, with a cell ready. May throw std::bad_alloc.
  Lane& prepare(int priority) {
    if (last_used_ == nullptr || last_used_->priority() != priority) [[unlikely]] {
      last_used_ = &find_or_add(priority);
    }
    last_used_->prepare();
    return *last_used_;
  }
  Cell& reserve(Lane& lane, Job* job) noexcept {
    ++pushed_;
    return lane.reserve(job);
  }
  /// Adds a job to the lane of its ticket's level, which has been prepared before.
  void resume(Job& job) noexcept;

  /// Needs no lock. Makes an empty `task` the most urgent one.
  bool try_pop(Task& task) noexcept {
    Claim claim{task};
    const bool found = pop(claim);
    claim.collect();
    return found;
  }
  /// Needs no lock. Counts a task as finished and, for the same turn of the lock, takes the most
  /// urgent one if `next` is given. Returns whether a blocked submitter is to be woken.
  bool finish(Stamp now, Claim* next = nullptr) noexcept {
    const std::scoped_lock lock{head_mutex_};
    const bool wake = progress_.finish(now);
    if (next != nullptr) pop_most_urgent(*next);
    return wake;
  }
  /// Has finish() ask for a wake from the count `mark` on. Returns false if that has been reached.
  bool wake_at(std::int64_t mark) noexcept;
  void wake_nobody() noexcept {
    progress_.wake_mark.store(Progress::never, std::memory_order_relaxed);
  }
  /// Needs no lock. Whether try_pop() would succeed.
  bool has_ready() noexcept { return oldest().has_value(); }
  /// Needs no lock. When the oldest task was queued.
  std::optional<Stamp> oldest() noexcept;

  /// Each takes one task, and returns false if there is no such task.
  bool pop(Claim& claim) noexcept {
    const std::scoped_lock lock{head_mutex_};
    return pop_most_urgent(claim);
  }
  bool pop_queued_by(Stamp latest, Claim& claim) noexcept;
  /// The oldest of the least urgent, if its rank is at most `limit`. All but the last `backlog`
  /// tasks belong to free workers. Takes none if workers have since taken one of the backlog.
  bool pop_least_urgent(Rank limit, std::int64_t backlog, Claim& claim) noexcept;
  bool remove(Job& job, Claim& claim) noexcept;

  /// Shows each job that has been queued since the last call, and is still there.
  void visit_new_jobs(const std::function<void(Job&)>& visit);

  /// Totals over the pool's life. Their difference includes cells that are not yet published.
  std::int64_t pushed() const noexcept { return pushed_; }
  std::int64_t popped() const noexcept { return popped_.load(std::memory_order_acquire); }

  /// Needs no lock. It is here because it shares a cache line with the head.
  Progress& progress() noexcept { return progress_; }
  const Progress& progress() const noexcept { return progress_; }

 private:
  Lane& find_or_add(int priority);
  bool pop_most_urgent(Claim& claim) noexcept {
    for (const auto& lane : lanes_) {
      if (lane->pop(claim)) return count_pop();
    }
    return false;
  }
  bool count_pop() noexcept {
    popped_.store(popped_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
    return true;
  }

  alignas(cache_line) Lane* last_used_ = nullptr;
  std::int64_t pushed_ = 0;

  alignas(cache_line) Mutex head_mutex_;
  std::atomic<std::int64_t> popped_{0};
  Progress progress_;

  alignas(cache_line) SegmentCache cache_;
  /// Most urgent first. Changed under both locks.
  alignas(cache_line) std::vector<std::unique_ptr<Lane>> lanes_;
};

}  // namespace dynpool::detail
