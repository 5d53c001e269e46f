#include "tune/cpu_wait_meter.hpp"

#include <algorithm>
#include <fstream>
#include <string>
#include <utility>

namespace dynpool::tune {
namespace {

constexpr std::size_t watched_threads = 8;
/// Below this many CPUs in use, a pool's trouble is not a lack of them.
constexpr double negligible_cpus = 0.02;

}  // namespace

double CpuWaitMeter::read(const PoolHandle& pool, const Stats& stats) {
  const double elapsed = to_seconds(stats.time - std::exchange(time_, stats.time));
  const double cpu = stats.cpu_seconds - std::exchange(cpu_seconds_, stats.cpu_seconds);
  if (cpu > negligible_cpus * elapsed) {
    total_ += cpu * measure_wait_per_cpu_second(pool);
  } else {
    watched_.clear();
  }
  return total_;
}

double CpuWaitMeter::measure_wait_per_cpu_second(const PoolHandle& pool) {
  // Busy threads first, and of those the ones with an earlier reading to compare with.
  auto workers = pool.workers();
  std::ranges::sort(workers, std::greater{}, [this](const WorkerInfo& worker) {
    return std::pair{worker.active, watched_.contains(worker.thread_id)};
  });
  workers.resize(std::min(workers.size(), watched_threads));

  const auto earlier = std::exchange(watched_, {});
  Schedule spent;
  for (const WorkerInfo& worker : workers) {
    std::ifstream file{"/proc/self/task/" + std::to_string(worker.thread_id) + "/schedstat"};
    Schedule now;
    if (!(file >> now.running_ns >> now.waiting_ns)) continue;
    watched_[worker.thread_id] = now;
    if (const auto then = earlier.find(worker.thread_id); then != earlier.end()) {
      spent.running_ns += now.running_ns - then->second.running_ns;
      spent.waiting_ns += now.waiting_ns - then->second.waiting_ns;
    }
  }
  if (spent.running_ns <= 0 || spent.waiting_ns <= 0) return 0;
  return static_cast<double>(spent.waiting_ns) / static_cast<double>(spent.running_ns);
}

}  // namespace dynpool::tune
