#pragma once

// How a workload knows that its tasks have run. A shared counter would cost more than the tasks
// themselves, so each thread counts on a cache line of its own and the waiter adds them up.

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <mutex>
#include <thread>

namespace dynpool::bench {

class Tally {
 public:
  /// Called by a task as its last step.
  static void count() {
    thread_local Counter* mine = nullptr;
    if (mine == nullptr) [[unlikely]] {
      const std::scoped_lock lock{mutex};
      mine = &counters.emplace_back();
    }
    mine->value.store(mine->value.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  }

  /// Waits for `tasks` more counts than were awaited before, leaving the cores to the pool.
  static void await(std::int64_t tasks) {
    awaited += tasks;
    while (total() < awaited) std::this_thread::sleep_for(std::chrono::microseconds{100});
  }

  /// As await, for rounds so short that a sleep would outlast them.
  static void await_briefly(std::int64_t tasks) {
    awaited += tasks;
    while (total() < awaited) std::this_thread::yield();
  }

 private:
  struct alignas(128) Counter {
    std::atomic<std::int64_t> value;
  };

  static std::int64_t total() {
    const std::scoped_lock lock{mutex};
    std::int64_t sum = 0;
    for (const Counter& counter : counters) sum += counter.value.load(std::memory_order_acquire);
    return sum;
  }

  static inline std::mutex mutex;
  static inline std::deque<Counter> counters;
  static inline std::int64_t awaited = 0;
};

inline constexpr auto empty_task = [] { Tally::count(); };

}  // namespace dynpool::bench
