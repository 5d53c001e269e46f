#pragma once

// Workloads that measure resident memory, which no choice of allocator can hide.

#include <malloc.h>
#include <unistd.h>

#include <deque>
#include <fstream>

#include "executors/workloads/throughput.hpp"

namespace dynpool::bench {

/// Without what malloc merely keeps for later.
inline double resident_bytes() {
  ::malloc_trim(0);
  double size = 0;
  double resident = 0;
  double file_backed = 0;
  std::ifstream{"/proc/self/statm"} >> size >> resident >> file_backed;
  return (resident - file_backed) * static_cast<double>(::sysconf(_SC_PAGESIZE));
}

/// For each queued task with 40 bytes of captures: the bytes it takes, and those kept afterwards.
template <class Pool>
Figures memory_per_task() {
  const std::int64_t tasks = scaled(1'000'000);
  Pool pool{Shape{.workers = 1, .bound = static_cast<int>(tasks)}};
  std::optional<Wedge> wedge{std::in_place, pool, 1};
  const double before = resident_bytes();
  const auto growth = [&] { return (resident_bytes() - before) / static_cast<double>(tasks); };

  for (std::int64_t i = 0; i < tasks; ++i) pool.post(CapturingTask<40>{});
  const double queued = growth();
  wedge.reset();
  Tally::await(tasks);
  std::this_thread::sleep_for(std::chrono::milliseconds{100});
  return {{"bytes", queued}, {"bytes-kept", growth()}};
}

/// The bytes for each worker of some pools, once every worker has run a task.
template <class Pool>
Figures memory_per_worker(int pools, int workers) {
  const double before = resident_bytes();
  std::deque<Pool> all;
  for (int i = 0; i < pools; ++i) {
    const Wedge wedge{all.emplace_back(Shape{.workers = workers}), workers};
  }
  return {{"bytes", (resident_bytes() - before) / (pools * workers)}};
}

}  // namespace dynpool::bench
