#pragma once

#include <cstdint>
#include <span>

#include "dynpool/sample.hpp"

namespace dynpool::tuning {

/// Consecutive samples, oldest first. Never empty.
using Samples = std::span<const Sample>;

/// Those from `time` on; at least the newest.
Samples since(Samples samples, TimePoint time);

/// The fewest of the newest samples that span `length` and `tasks` finished tasks; else all.
Samples latest(Samples samples, Duration length, std::int64_t tasks = 0);

Duration as_duration(double seconds);

/// A stretch of a pool's life in the terms of queueing theory. Times are in seconds.
struct Load {
  explicit Load(Samples samples);

  Window window;
  double seconds;
  /// How many finished.
  double tasks;
  double arrival_rate;
  double throughput;
  /// Mean numbers of threads: with a task (long-running ones aside), on a CPU, and in line for one.
  double busy;
  double on_cpu;
  double awaiting_cpu;

  /// The thread time spent for each finished task, but for waits for a CPU, which more threads
  /// would only lengthen. Tasks that never end raise it, as they should.
  double run_time() const;
  /// The part of run_time() that is spent asleep: on I/O, locks and other services.
  double blocked_time() const;
  /// The standard deviation of run times over their mean.
  double spread() const;
  /// The relative standard error of the throughput of busy threads, and of run_time().
  double error() const;

  bool saturates_cpus(int cpus) const;
  /// The threads that keep every CPU at work, and one more.
  std::int64_t most_useful_threads(int cpus) const;
};

/// The fewest threads with which all but one task in 500 start within `wait`, if tasks
/// arrive at random and keep `demand` threads busy. At most `limit`.
std::int64_t threads_for(double demand, double run_time, Duration wait, std::int64_t limit);

/// `threads` rounded up, and kept to a range in which sums and products cannot overflow.
std::int64_t whole(double threads);

}  // namespace dynpool::tuning
