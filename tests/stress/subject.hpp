#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>

#include "dynpool/pool.hpp"
#include "stress/random.hpp"

namespace dynpool::test {

/// What a task of the stress test throws.
struct TaskFault {};

/// A pool under stress, with books of its own to hold the pool's counters against.
class Subject {
 public:
  using Count = std::atomic<std::int64_t>;

  Subject(const std::string& name, Random& random);

  /// Valid after destroy() too.
  const PoolHandle& pool() const { return handle_; }
  void destroy() { pool_.reset(); }

  /// Whether the calling thread is in the rejection handler, which is free to ignore keys.
  static bool in_rejection_handler();

  /// Waits for the last task, with nobody submitting, and without a call that wakes a worker.
  void expect_rest() const;
  /// At rest: every task that was offered is counted once, and as what really became of it.
  void expect_balanced_books();

  Count offered{0};
  Count ran{0};
  Count thrown{0};
  /// Exceptions that came out of a future or reached the error handler.
  Count seen{0};
  Count live_captures{0};
  /// How many ticks a series offers depends on timing.
  std::atomic<bool> had_series{false};
  /// Every so many thread starts fail. Zero: none.
  std::atomic<int> start_failure_period{0};

 private:
  PoolOptions options();

  Count ran_in_handler_{0};
  Count starts_{0};
  Count failed_starts_{0};
  std::optional<Pool> pool_;
  PoolHandle handle_;
};

/// Any valid values for some or all of the settings that the executor acts on.
SettingsPatch random_settings(Random& random, bool all);

/// What holds for any snapshot, and between it and an earlier one.
void expect_consistent(const Stats& earlier, const Stats& now);

std::string describe(const Stats& stats);

}  // namespace dynpool::test
