#pragma once

// Workloads on a machine that has no CPU to spare, where waiting by spinning does harm.

#include <sched.h>

#include <system_error>

#include "executors/workloads/common.hpp"

namespace dynpool::bench {

/// Runs `workload` with this thread, and all that it starts, pinned to one CPU.
template <class Workload>
Figures on_one_cpu(Workload workload) {
  cpu_set_t one{};
  CPU_SET(static_cast<std::size_t>(::sched_getcpu()), &one);
  if (::sched_setaffinity(0, sizeof one, &one) != 0) {
    throw std::system_error{errno, std::generic_category(), "sched_setaffinity"};
  }
  return workload();
}

/// Runs `workload` while other threads keep every CPU busy.
template <class Workload>
Figures on_busy_cpus(Workload workload) {
  std::vector<std::jthread> hogs(std::thread::hardware_concurrency());
  for (std::jthread& hog : hogs) {
    hog = std::jthread{[](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
      }
    }};
  }
  Figures figures = workload();
  figures.erase("cpu");  // Mostly theirs.
  return figures;
}

}  // namespace dynpool::bench
