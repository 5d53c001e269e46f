#pragma once

// Workloads that leave the pool idle between tasks.

#include <sys/prctl.h>
#include <sys/resource.h>

#include "executors/workloads/common.hpp"

namespace dynpool::bench {

/// Times each of `count` calls. Gives their mean as "time", and their "p99" and "median".
template <class Call>
Figures time_each(std::int64_t count, Call call) {
  std::vector<double> samples;
  samples.reserve(static_cast<std::size_t>(count));
  Figures figures = warmed_up(count, [&](std::int64_t calls) {
    samples.clear();
    for (std::int64_t i = 0; i < calls; ++i) {
      const auto start = Timer::now();
      call();
      samples.push_back(nanoseconds_since(start));
    }
  });
  figures["median"] = quantile(samples, 0.5);
  figures["p99"] = quantile(samples, 0.99);
  return figures;
}

template <class Pool>
Figures submit_and_get() {
  Pool pool{Shape{}};
  return time_each(30'000, [&] { submit_one(pool).get(); });
}

template <class Pool>
Figures fan_out() {
  constexpr int width = 5;
  Pool pool{Shape{.workers = 8}};
  std::vector<decltype(submit_one(pool))> futures;
  return time_each(20'000, [&] {
    for (int i = 0; i < width; ++i) futures.push_back(submit_one(pool));
    for (auto& future : futures) std::move(future).get();
    futures.clear();
  });
}

/// From the call of `post` to the task's first step.
template <class Pool>
Figures start_after_idle() {
  Pool pool{Shape{}};
  std::vector<double> samples;
  Figures figures = warmed_up(500, [&](std::int64_t count) {
    samples.assign(static_cast<std::size_t>(count), 0);
    for (double& sample : samples) {
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
      pool.post([&sample, start = Timer::now()] {
        sample = nanoseconds_since(start);
        Tally::count();
      });
    }
    Tally::await(count);
  });
  return {{"cpu", figures["cpu"]},
          {"median", quantile(samples, 0.5)},
          {"p99", quantile(samples, 0.99)}};
}

/// The CPU time for each task of a steady trickle. The producer's share is in it.
template <class Pool>
Figures trickle(int per_second) {
  Pool pool{Shape{.workers = 4}};
  const auto interval = std::chrono::nanoseconds{std::chrono::seconds{1}} / per_second;
  // Or the kernel would bunch the arrivals. The workers exist by now and do not inherit it.
  ::prctl(PR_SET_TIMERSLACK, 1);
  Figures figures = warmed_up(per_second / 2, [&](std::int64_t count) {
    const auto start = Timer::now();
    for (std::int64_t i = 1; i <= count; ++i) {
      std::this_thread::sleep_until(start + interval * i);
      pool.post(empty_task);
    }
    Tally::await(count);
  });
  figures.erase("time");
  return figures;
}

inline double context_switches_of_other_threads() {
  rusage process{};
  rusage thread{};
  ::getrusage(RUSAGE_SELF, &process);
  ::getrusage(RUSAGE_THREAD, &thread);
  return static_cast<double>(process.ru_nvcsw - thread.ru_nvcsw);
}

/// How often the threads of a pool wake in half a second, once its work is over.
template <class Pool>
Figures idle_wakes() {
  constexpr int tasks = 1000;
  Pool pool{Shape{.workers = 4}};
  for (int i = 0; i < tasks; ++i) pool.post(empty_task);
  Tally::await(tasks);
  std::this_thread::sleep_for(std::chrono::milliseconds{100});
  const double before = context_switches_of_other_threads();
  std::this_thread::sleep_for(std::chrono::milliseconds{scaled(500)});
  return {{"wakes", context_switches_of_other_threads() - before}};
}

}  // namespace dynpool::bench
