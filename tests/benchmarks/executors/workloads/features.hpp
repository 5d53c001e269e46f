#pragma once

// Workloads for what only some pools can do. Each says what more it needs of the adapter.

#include "executors/workloads/common.hpp"

namespace dynpool::bench {

/// The time for each link of a chain. Needs `then(future, function)`.
template <class Pool>
Figures then_chain(int links) {
  Pool pool{Shape{}};
  return in_rounds(200'000, links, [&] {
    auto future = submit_one(pool);
    for (int i = 1; i < links; ++i) {
      future = pool.then(std::move(future), [](int value) { return value + 1; });
    }
    std::move(future).get();
  });
}

/// Timeouts that never fire: `pending` are set, then all are cancelled.
/// Needs `after(delay, task)`, which returns something with `cancel()`.
template <class Pool>
Figures schedule_and_cancel(int pending) {
  Pool pool{Shape{}};
  std::vector<decltype(pool.after({}, empty_task))> timers;
  timers.reserve(static_cast<std::size_t>(pending));
  return in_rounds(500'000, pending, [&] {
    for (std::int64_t i = 0; i < pending; ++i) {
      const std::chrono::milliseconds scatter{i * 7919 % 10'000};
      timers.push_back(pool.after(std::chrono::minutes{1} + scatter, empty_task));
    }
    for (auto& timer : timers) timer.cancel();
    timers.clear();
  });
}

/// Posts to `lanes` keys or priorities in turn. Needs Pool{shape, lanes} and `post(lane, task)`.
template <class Pool>
Figures post_to_lanes(int lanes) {
  Pool pool{Shape{}, lanes};
  return warmed_up(500'000, [&](std::int64_t count) {
    for (std::int64_t i = 0; i < count; ++i) pool.post(static_cast<int>(i % lanes), empty_task);
    Tally::await(count);
  });
}

/// What it costs a submitter to `offer(pool)` a task, when the workers are busy and the queue
/// holds `bound` tasks.
template <class Pool, class Offer>
Figures offer_to_busy_pool(int bound, Offer offer) {
  const Shape shape{.bound = bound};
  Pool pool{shape};
  const Wedge wedge{pool, shape.workers};
  return warmed_up(500'000, [&](std::int64_t count) {
    for (std::int64_t i = 0; i < count; ++i) offer(pool);
  });
}

}  // namespace dynpool::bench
