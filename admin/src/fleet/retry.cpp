#include "fleet/retry.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <random>
#include <utility>

#include "support/log.hpp"

namespace dynpool::fleet {

Duration jittered(Duration most) {
  std::random_device random;
  return most - Duration{std::uniform_int_distribution<Duration::rep>{0, most.count() / 4}(random)};
}

void Retry::succeeded() {
  well_since_ = std::min(well_since_, std::chrono::steady_clock::now());
  if (!std::exchange(logged_cause_, {}).empty()) support::log_info("fleet: can {} again", job_);
}

void Retry::failed(std::string_view cause, const std::stop_token& stop) {
  constexpr Duration shortest_pause = std::chrono::milliseconds{100};
  if (stop.stop_requested()) return;
  if (std::exchange(logged_cause_, std::string{cause}) != cause) {
    support::log_warning("fleet: cannot {}, and will keep trying: {}", job_, cause);
  }
  const TimePoint well_since = std::exchange(well_since_, TimePoint::max());
  if (std::chrono::steady_clock::now() >= after(well_since, longest_pause_)) pause_ = {};
  pause_ = std::clamp(2 * pause_, shortest_pause, longest_pause_);

  std::mutex mutex;
  std::unique_lock lock{mutex};
  std::condition_variable_any{}.wait_for(lock, stop, jittered(pause_), [] { return false; });
}

}  // namespace dynpool::fleet
