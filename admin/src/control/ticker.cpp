#include "control/ticker.hpp"

#include <condition_variable>
#include <mutex>

#include "support/log.hpp"

namespace dynpool::control {

support::ServiceThread start_ticker(const std::string& name, Duration period,
                                    std::function<void()> tick) {
  return {name, [name, period, tick = std::move(tick)](const std::stop_token& stop) {
            std::mutex mutex;
            std::condition_variable_any never_notified;
            std::unique_lock lock{mutex};
            while (!stop.stop_requested()) {
              try {
                tick();
              } catch (const std::exception& error) {
                support::log_error("{}: {}", name, error.what());
              }
              never_notified.wait_for(lock, stop, period, [] { return false; });
            }
          }};
}

}  // namespace dynpool::control
