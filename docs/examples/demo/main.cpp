// A small service with two pools, one of them in trouble, and an AdminServer through which to see
// and cure it.

#include <signal.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <random>
#include <string>

#include <dynpool/admin_server.hpp>

#include "options.hpp"
#include "traffic.hpp"

namespace demo {
namespace {

using namespace std::chrono_literals;
using dynpool::Duration;

constexpr Duration tick = 50ms;

/// Takes SIGINT and SIGTERM on the main thread. Make it before any other thread, which then
/// inherits the mask.
class StopSignals {
 public:
  StopSignals() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGINT);
    sigaddset(&signals_, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  }

  /// `timeout` is less than a second.
  bool arrive_within(Duration timeout) const {
    const timespec limit{.tv_sec = 0, .tv_nsec = std::max(timeout, 0ns).count()};
    return sigtimedwait(&signals_, nullptr, &limit) > 0;
  }

 private:
  sigset_t signals_{};
};

/// Empty if the environment has a token, which the server then takes by itself.
std::string generate_token() {
  if (const char* given = std::getenv("DYNPOOL_TOKEN"); given != nullptr && *given != '\0') {
    return {};
  }
  std::random_device random;
  std::string token(32, '0');
  for (char& digit : token) digit = std::string_view{"0123456789abcdef"}[random() % 16];
  return token;
}

void introduce(const std::string& url, const Options& options) {
  // A token that the user has chosen may guard more than this demo, so it is not repeated.
  const std::string token = options.server.token.empty() ? "$DYNPOOL_TOKEN" : options.server.token;
  const std::string pool = url + "/api/v1/pools/orders";
  const Scenario& scenario = options.scenario;

  std::string text = "address: " + url + "\ntoken: " + token + "\n\n" + scenario.story + '\n';
  if (!scenario.cure.empty()) {
    text += "In a few seconds QueueSaturated fires. To cure it, paste this into another terminal:";
    text += "\n\ncurl -X PATCH -H \"Authorization: Bearer " + token + "\" -d '" + scenario.cure +
            "' " + pool + "\n\n";
  }
  text += "Advice is at " + pool + "/advice, and the console at " + url + "/. Ctrl-C ends.\n\n";
  std::cout << text << std::flush;
}

void serve(Options options) {
  const StopSignals stop;
  Traffic orders{"orders", options.scenario, {"checkout", "reserve-stock", "charge-card"}};
  Traffic mail{"emails", emails(), {"receipt", "newsletter"}};
  options.server.token = generate_token();
  const dynpool::AdminServer admin{options.server};
  introduce(admin.url(), options);

  const auto now = std::chrono::steady_clock::now;
  const auto end = dynpool::after(now(), options.duration);
  auto next = now();
  for (Duration time{}; next < end; time += tick) {
    orders.arrive(time, tick);
    mail.arrive(time, tick);
    // After a stall the load goes on from where it was, and does not catch up in one burst.
    next = std::max(next + tick, now());
    if (stop.arrive_within(next - now())) return;
  }
}

}  // namespace
}  // namespace demo

int main(int argc, char** argv) {
  try {
    const auto options = demo::read_options(argc, argv);
    if (const int* status = std::get_if<int>(&options)) return *status;
    demo::serve(std::get<demo::Options>(options));
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::cerr << "dynpool-demo: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
