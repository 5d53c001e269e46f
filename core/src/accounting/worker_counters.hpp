#pragma once

#include <array>
#include <bit>
#include <ctime>
#include <memory>

#include "accounting/rolling_max.hpp"
#include "accounting/task_names.hpp"
#include "dynpool/detail/ticket.hpp"
#include "dynpool/stats.hpp"

namespace dynpool::detail {

/// The bucket of Histogram for a duration. No two bounds lie within one power of two, so the
/// number of bits leaves at most one to compare with.
inline std::size_t bucket_of(std::int64_t nanoseconds) noexcept {
  if (nanoseconds <= Histogram::bounds.front().count()) return 0;
  static constexpr auto first_candidate = [] {
    std::array<std::uint8_t, 64> table{};
    for (std::size_t bits = 1; bits < table.size(); ++bits) {
      table[bits] = static_cast<std::uint8_t>(std::ranges::count_if(
          Histogram::bounds, [&](Duration bound) { return bound.count() < 1LL << (bits - 1); }));
    }
    return table;
  }();
  const std::size_t bucket = first_candidate[static_cast<std::size_t>(
      std::bit_width(static_cast<std::uint64_t>(nanoseconds)))];
  const bool above =
      bucket < Histogram::bounds.size() && nanoseconds > Histogram::bounds[bucket].count();
  return above ? bucket + 1 : bucket;
}

/// A Histogram that one thread fills while others read it.
template <class Sum>
struct LiveHistogram {
  void record(std::int64_t nanoseconds) noexcept {
    buckets[bucket_of(nanoseconds)].add(1);
    sum.add(static_cast<Sum>(nanoseconds));
  }

  Published<Sum> sum;
  std::array<Published<std::int64_t>, Histogram::bounds.size() + 1> buckets;
};

/// What one worker measures. Only that worker writes, with plain stores; the Ledger sums.
class WorkerCounters : public ListNode<WorkerCounters> {
 public:
  struct Timings {
    /// An integer adds up sooner, but many tasks wait at once and their sum would outgrow one.
    LiveHistogram<double> wait;
    LiveHistogram<std::int64_t> run;
    Published<std::int64_t> failed;
  };

  WorkerCounters() = default;
  WorkerCounters(const WorkerCounters&) = delete;
  WorkerCounters& operator=(const WorkerCounters&) = delete;
  ~WorkerCounters() {
    for (const auto& timings : named_) delete timings.load();
  }

  /// Around each task. One that runs inside another is timed, but the outer one stays on show.
  Timings& begin(TaskTag tag, std::int64_t wait, Stamp now) noexcept {
    if (depth_++ == 0) {
      tag_.set(tag);
      started_.set(now);
      busy_.set((busy_total_ - now) * 2 + 1);
    }
    Timings& timings = tag.name == 0 ? unnamed_ : named(tag.name);
    timings.wait.record(wait);
    longest_wait_.note(wait, now);
    return timings;
  }
  void end(Timings& timings, std::int64_t run, bool failed, Stamp now) noexcept {
    timings.run.record(run);
    if (failed) timings.failed.add(1);
    longest_run_.note(run, now);
    if (--depth_ == 0) {
      busy_total_ += run;
      busy_.set(busy_total_ * 2);
    }
  }

  /// How many tasks run inside each other on this worker.
  int depth() const noexcept { return depth_; }

 private:
  friend class Ledger;

  Timings& named(std::uint8_t name) noexcept {
    Timings* timings = named_[name].load(std::memory_order_relaxed);
    if (timings == nullptr) [[unlikely]] {
      timings = new (std::nothrow) Timings;
      if (timings == nullptr) return unnamed_;
      named_[name].store(timings, std::memory_order_release);
    }
    return *timings;
  }

  int depth_ = 0;
  std::int64_t busy_total_ = 0;
  /// One word, so that a reader never counts a task twice. Even: twice the busy time. Odd, while
  /// a task runs: twice what must be added to the present to get it, plus one.
  Published<std::int64_t> busy_;
  Published<Stamp> started_;
  Published<TaskTag> tag_;
  Timings unnamed_;
  RollingMax longest_wait_;
  RollingMax longest_run_;
  std::array<std::atomic<Timings*>, TaskNames::capacity> named_{};

  // The Ledger's, under its lock.
  int thread_id_ = 0;
  clockid_t cpu_clock_{};
  std::int64_t cpu_ = 0;
  std::int64_t busy_at_cpu_reading_ = 0;
};

}  // namespace dynpool::detail
