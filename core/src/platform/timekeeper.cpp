#include "platform/timekeeper.hpp"

#include <fstream>
#include <string>

#include "platform/spin.hpp"

namespace dynpool {
namespace detail {
namespace {

#if defined(__x86_64__)
struct Reading {
  std::uint64_t cycles = 0;
  TimePoint time;
};

/// Both clocks at once: the tightest of a few tries, as any one may be interrupted.
Reading read_both_clocks() {
  Reading best;
  std::uint64_t tightest = UINT64_MAX;
  for (int attempt = 0; attempt < 8; ++attempt) {
    const std::uint64_t before = __builtin_ia32_rdtsc();
    const TimePoint time = std::chrono::steady_clock::now();
    const std::uint64_t spread = __builtin_ia32_rdtsc() - before;
    if (spread < tightest) best = {before + spread / 2, time};
    tightest = std::min(tightest, spread);
  }
  return best;
}
#endif

/// The cycle counter is steady and agrees between CPUs only where the kernel itself trusts it.
std::uint64_t measure_cycle_length() {
#if defined(__x86_64__)
  std::string source;
  std::ifstream{"/sys/devices/system/clocksource/clocksource0/current_clocksource"} >> source;
  if (source == "tsc") {
    const Reading start = read_both_clocks();
    pause_for(std::chrono::microseconds{200});
    const Reading end = read_both_clocks();
    return static_cast<std::uint64_t>((Int128{(end.time - start.time).count()} << 32) /
                                      (end.cycles - start.cycles));
  }
#endif
  return 0;
}

std::uint64_t system_cycle_length() {
  static const std::uint64_t length = measure_cycle_length();
  return length;
}

}  // namespace

Timekeeper::Timekeeper(std::shared_ptr<Clock> clock)
    : clock_{std::move(clock)}, cycle_length_{clock_ ? 0 : system_cycle_length()} {}

void Timekeeper::sleep(Parker& parker, TimePoint deadline) const noexcept {
  if (deadline == TimePoint::max()) return parker.park();
  if (clock_) {
    const std::scoped_lock lock{clock_->mutex_};
    clock_->sleepers_.push_back(&parker);
  }
  // Read only now, so that a jump of the clock is either seen here or wakes us.
  if (const TimePoint time = now(); time < deadline) parker.park(deadline - time);
  if (clock_) {
    const std::scoped_lock lock{clock_->mutex_};
    std::erase(clock_->sleepers_, &parker);
  }
}

}  // namespace detail

void Clock::wake_sleepers() {
  const std::scoped_lock lock{mutex_};
  for (detail::Parker* sleeper : sleepers_) sleeper->unpark();
}

}  // namespace dynpool
