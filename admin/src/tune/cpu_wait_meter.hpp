#pragma once

#include <cstdint>
#include <map>

#include "dynpool/pool.hpp"

namespace dynpool::tune {

/// Estimates how long one pool's threads have been ready to run and had no CPU, whether for other
/// threads, other processes or a container's quota.
///
/// The kernel keeps that figure per thread, in a file each. So the meter reads a few threads, and
/// scales their wait per CPU second by the CPU time of the whole pool.
class CpuWaitMeter {
 public:
  /// The total in seconds, up to `stats`. Reads no file while the pool uses next to no CPU.
  double read(const PoolHandle& pool, const Stats& stats);

 private:
  struct Schedule {
    std::int64_t running_ns = 0;
    std::int64_t waiting_ns = 0;
  };

  double measure_wait_per_cpu_second(const PoolHandle& pool);

  /// By kernel thread id, as last read.
  std::map<int, Schedule> watched_;
  TimePoint time_{};
  double cpu_seconds_ = 0;
  double total_ = 0;
};

}  // namespace dynpool::tune
