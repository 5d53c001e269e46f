#include "dynpool/sizing.hpp"

#include <cmath>
#include <stdexcept>

namespace dynpool {
namespace {

void require(bool condition, const char* rule) {
  if (!condition) throw std::invalid_argument{std::string{"dynpool: size_for: "} + rule};
}

std::int64_t to_count(double whole) {
  require(whole < 1e15, "the workload is too large");
  return static_cast<std::int64_t>(whole);
}

}  // namespace

SettingsPatch size_for(const Workload& workload) {
  const double peak_rate = workload.peak_rate == 0 ? workload.rate : workload.peak_rate;
  require(workload.rate > 0, "rate must be more than 0");
  require(peak_rate >= workload.rate, "peak_rate must be at least rate");
  require(workload.run_time > Duration::zero(), "run_time must be more than 0s");
  require(workload.response_budget >= workload.run_time,
          "response_budget must be at least run_time");
  require(workload.utilisation > 0 && workload.utilisation <= 1,
          "utilisation must be more than 0 and at most 1");

  // 800 * 0.1 is a little over 80 in binary, and must not become 81 threads.
  constexpr double rounding = 1e-12;
  const double run = to_seconds(workload.run_time);
  const auto threads = [&](double rate) {
    return to_count(std::ceil(rate * run / workload.utilisation * (1 - rounding)));
  };
  const std::int64_t core = threads(workload.rate);
  const double turns = to_seconds(workload.response_budget - workload.run_time) / run;
  return {.core_pool_size = core,
          .max_pool_size = threads(peak_rate),
          .queue_capacity = to_count(static_cast<double>(core) * turns * (1 + rounding))};
}

SettingsPatch size_for_cpu_bound() {
  return {.core_pool_size = usable_cpus() + 1, .max_pool_size = usable_cpus() + 1};
}

}  // namespace dynpool
