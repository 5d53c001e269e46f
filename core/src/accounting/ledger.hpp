#pragma once

#include <mutex>
#include <vector>

#include "accounting/worker_counters.hpp"
#include "queue/list.hpp"

namespace dynpool::detail {

/// Sums what the workers of a pool measure, and keeps the share of those that have left.
/// Thread-safe. Its lock is taken only by readers and by threads that start or end.
class Ledger {
 public:
  /// Called by the worker itself.
  void enrol(WorkerCounters& worker) noexcept;
  void retire(WorkerCounters& worker) noexcept;

  /// Fills in the times and histograms.
  void read(Stats& stats, const TaskNames& names, const Timekeeper& time);
  std::vector<WorkerInfo> workers(const TaskNames& names, const Timekeeper& time);

 private:
  /// In integers, so that no order of summing can make a total fall.
  struct Sum {
    template <class T>
    void add(const LiveHistogram<T>& live) noexcept;
    Histogram histogram() const noexcept;

    decltype(Histogram::buckets) buckets{};
    Int128 nanoseconds = 0;
  };
  struct Sums {
    void add(const WorkerCounters::Timings& timings) noexcept;

    Sum wait;
    Sum run;
    std::int64_t failed = 0;
  };
  struct Totals {
    void add(WorkerCounters& worker, Stamp now);

    Sums all;
    /// By the name's number; only as long as needed.
    std::vector<Sums> named;
    Int128 busy = 0;
    Int128 cpu = 0;
  };

  std::mutex mutex_;
  List<WorkerCounters> workers_;
  Totals retired_;
  RollingMax retired_wait_;
  RollingMax retired_run_;
  /// A reader's clock may be a moment past the end of a task that it still sees running.
  Int128 busy_reported_ = 0;
};

}  // namespace dynpool::detail
