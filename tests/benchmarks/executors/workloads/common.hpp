#pragma once

// A workload is a template over a Pool: a thin adapter, made from a Shape, with `post(task)` and,
// if the library has futures of its own, `submit(task)`.

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <future>
#include <latch>
#include <memory>
#include <optional>
#include <thread>
#include <vector>

#include "executors/workloads/tally.hpp"
#include "harness/case.hpp"

namespace dynpool::bench {

using Timer = std::chrono::steady_clock;

struct Shape {
  int workers = 2;
  /// Set on the rows that are about the bound, which only pools that can be bounded enter.
  std::optional<int> bound{};
};

/// On the other rows, the bound of the pools that must have one.
inline constexpr int usual_bound = 16'384;

inline double nanoseconds_since(Timer::time_point start) {
  return std::chrono::duration<double, std::nano>{Timer::now() - start}.count();
}

inline double quantile(std::vector<double>& samples, double fraction) {
  std::ranges::sort(samples);
  return samples.at(static_cast<std::size_t>(fraction * static_cast<double>(samples.size())));
}

/// Calls `work(count)` to warm up, with a tenth of the count, and then again to be measured.
template <class Work>
Figures warmed_up(std::int64_t count, Work work) {
  count = scaled(count);
  work((count + 9) / 10);
  return per_operation(count, [&] { work(count); });
}

/// As warmed_up, for work that comes in rounds of `size` operations.
template <class Round>
Figures in_rounds(std::int64_t count, std::int64_t size, Round round) {
  Figures figures = warmed_up(count / size, [&](std::int64_t rounds) {
    for (std::int64_t i = 0; i < rounds; ++i) round();
  });
  for (auto& [name, value] : figures) value /= static_cast<double>(size);
  return figures;
}

/// Calls `step` `count` times in all, from `threads` new threads.
template <class Step>
void repeat_on(int threads, std::int64_t count, Step step) {
  std::vector<std::jthread> running;
  running.reserve(static_cast<std::size_t>(threads));
  for (int index = 0; index < threads; ++index) {
    running.emplace_back([step, share = (count + index) / threads]() mutable {
      for (std::int64_t i = 0; i < share; ++i) step();
    });
  }
}

/// A future for the number 1: the pool's own kind if it has one, or else a std::future.
template <class Pool>
auto submit_one(Pool& pool) {
  const auto task = [] { return 1; };
  if constexpr (requires { pool.submit(task); }) {
    return pool.submit(task);
  } else {
    const auto promise = std::make_shared<std::promise<int>>();
    pool.post([promise, task] { promise->set_value(task()); });
    return promise->get_future();
  }
}

/// Keeps every worker of a pool busy for as long as it lives.
class Wedge {
 public:
  template <class Pool>
  Wedge(Pool& pool, int workers) {
    for (int i = 0; i < workers; ++i) {
      pool.post([released = released_] {
        Tally::count();
        released->wait();
      });
    }
    Tally::await(workers);
  }
  Wedge(const Wedge&) = delete;
  Wedge& operator=(const Wedge&) = delete;
  ~Wedge() { released_->count_down(); }

 private:
  std::shared_ptr<std::latch> released_ = std::make_shared<std::latch>(1);
};

}  // namespace dynpool::bench
