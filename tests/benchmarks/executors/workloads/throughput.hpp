#pragma once

// Workloads that give the wall and CPU time for each of many tasks.

#include <array>
#include <coroutine>
#include <exception>

#include "executors/workloads/common.hpp"

namespace dynpool::bench {

/// The producers post copies of `task` as fast as the pool takes them.
template <class Pool, class Task>
Figures flood(Pool& pool, int producers, std::int64_t tasks, Task task) {
  return warmed_up(tasks, [&](std::int64_t count) {
    repeat_on(producers, count, [&pool, task] { pool.post(Task{task}); });
    Tally::await(count);
  });
}

template <class Pool, class Task = decltype(empty_task)>
Figures post(Shape shape, int producers, std::int64_t tasks, Task task = {}) {
  Pool pool{shape};
  return flood(pool, producers, tasks, task);
}

/// What `post` would give if a pool cost nothing: the tasks, shared out among plain threads.
template <class Task>
Figures without_a_pool(int threads, std::int64_t tasks, Task task) {
  const std::int64_t share = scaled(tasks / threads);
  std::latch start{threads + 1};
  std::vector<std::jthread> running(static_cast<std::size_t>(threads));
  for (std::jthread& thread : running) {
    thread = std::jthread{[&] {
      start.arrive_and_wait();
      for (std::int64_t i = 0; i < share; ++i) task();
    }};
  }
  return per_operation(share * threads, [&] {
    start.count_down();
    for (std::jthread& thread : running) thread.join();
  });
}

template <int Nanoseconds>
struct WorkingTask {
  void operator()() const {
    const auto end = Timer::now() + std::chrono::nanoseconds{Nanoseconds};
    while (Timer::now() < end) {
    }
    Tally::count();
  }
};

inline constexpr auto sleeping_task = [] {
  std::this_thread::sleep_for(std::chrono::milliseconds{1});
  Tally::count();
};

template <std::size_t Bytes>
struct CapturingTask {
  std::array<char, Bytes> captures{};

  void operator()() const {
    asm volatile("" : : "m"(captures));  // So that they have to be there.
    Tally::count();
  }
};

/// Rounds that fit in a queue of the default size, on a worker for each CPU.
template <class Pool>
Figures bursts() {
  constexpr int size = 1000;
  Pool pool{Shape{.workers = static_cast<int>(std::thread::hardware_concurrency())}};
  return in_rounds(500'000, size, [&] {
    for (int i = 0; i < size; ++i) pool.post(empty_task);
    Tally::await_briefly(size);
  });
}

/// A task that posts its successor.
template <class Pool>
struct Relay {
  Pool* pool;
  std::int64_t left;

  void pass_on() const {
    if (left > 0) pool->post(Relay{pool, left - 1});
  }
  void operator()() const {
    pass_on();
    Tally::count();
  }
};

template <class Pool>
Figures tasks_that_post(int chains) {
  Pool pool{Shape{}};
  return warmed_up(500'000, [&](std::int64_t count) {
    for (int i = 0; i < chains; ++i) Relay<Pool>{&pool, (count + i) / chains}.pass_on();
    Tally::await(count);
  });
}

/// The time for each future of a batch that is submitted and then awaited as a whole.
template <class Pool>
Figures join_all(int size) {
  Pool pool{Shape{}};
  return in_rounds(200'000, size, [&] {
    std::vector<decltype(submit_one(pool))> futures;
    futures.reserve(static_cast<std::size_t>(size));
    for (int i = 0; i < size; ++i) futures.push_back(submit_one(pool));
    if constexpr (requires { pool.join(std::move(futures)); }) {
      pool.join(std::move(futures));
    } else {
      for (auto& future : futures) future.get();
    }
  });
}

/// A coroutine that nobody awaits.
struct Detached {
  struct promise_type {
    Detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
};

/// What moves a coroutine onto the pool: its own awaitable, or else a task that resumes it.
template <class Pool>
auto hop_onto(Pool& pool) {
  struct Hop : std::suspend_always {
    Pool* pool;
    void await_suspend(std::coroutine_handle<> coroutine) const { pool->post(coroutine); }
  };
  if constexpr (requires { pool.schedule(); }) {
    return pool.schedule();
  } else {
    return Hop{{}, &pool};
  }
}

template <class Coroutine, class Pool>
Coroutine hop_repeatedly(Pool& pool, std::int64_t hops) {
  for (std::int64_t i = 0; i < hops; ++i) {
    co_await hop_onto(pool);
    Tally::count();
  }
}

template <class Pool, class Coroutine = Detached>
Figures coroutine_hops(int coroutines) {
  Pool pool{Shape{}};
  return warmed_up(500'000, [&](std::int64_t count) {
    for (int i = 0; i < coroutines; ++i) hop_repeatedly<Coroutine>(pool, (count + i) / coroutines);
    Tally::await(count);
  });
}

}  // namespace dynpool::bench
