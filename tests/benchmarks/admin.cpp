// What the admin server costs: the time that a change takes under load, and CPU when nothing
// happens.

#include <algorithm>
#include <chrono>
#include <deque>
#include <stdexcept>
#include <thread>

#include "dynpool/admin_server.hpp"
#include "harness/case.hpp"
#include "http/client.hpp"
#include "support/captured_log.hpp"
#include "support/eventually.hpp"
#include "support/temp_dir.hpp"

namespace dynpool::bench {
namespace {

using namespace std::chrono_literals;

constexpr const char* token = "a-token-for-the-benchmark";

/// From before the connection is opened until the reply has been read. The change is in force by
/// then, so this is an upper bound.
Duration time_patch(const AdminServer& admin, const Pool& pool, std::int64_t threads) {
  const std::string size = std::to_string(threads);
  const http::ClientRequest request{
      .method = "PATCH",
      .url = http::Url::parse(admin.url()) / "/api/v1/pools/orders",
      .headers = {{"Authorization", std::string{"Bearer "} + token}},
      .body = R"({"corePoolSize":)" + size + R"(,"maxPoolSize":)" + size + "}"};
  const auto start = std::chrono::steady_clock::now();
  const http::Response reply = http::fetch(request);
  const Duration taken = std::chrono::steady_clock::now() - start;
  if (pool.settings().max_pool_size != threads) throw std::runtime_error{reply.body};
  return taken;
}

/// Resizes between 32 and 40 threads a pool whose threads are all busy and whose queue is full.
Figures patch_under_load(bool with_state_file) {
  const test::CapturedLog log;
  const test::TempDir directory;
  const Pool pool{"orders",
                  {.max_pool_size = 32, .queue_capacity = 1000, .rejection = Rejection::block}};
  const AdminServer admin{{.host = "127.0.0.1",
                           .port = 0,
                           .token = token,
                           .state_file = with_state_file ? directory.path() / "state.json" : ""}};
  const std::jthread load{[&](const std::stop_token& stop) {
    while (!stop.stop_requested()) pool.post([] { std::this_thread::sleep_for(2ms); });
  }};
  if (!test::eventually([&] { return pool.stats().blocked_submitters > 0; })) {
    throw std::runtime_error{"the load does not fill the pool"};
  }

  std::vector<Duration> times;
  for (std::int64_t i = 0; i < scaled(500); ++i) {
    times.push_back(time_patch(admin, pool, i % 2 == 0 ? 40 : 32));
    std::this_thread::sleep_for(4ms);  // Lets the surplus threads leave, so that growth is real.
  }
  std::ranges::sort(times);
  const auto percentile = [&](std::size_t n) {
    return static_cast<double>(times[times.size() * n / 100].count());
  };
  return {{"time", percentile(50)}, {"p99", percentile(99)}};
}

/// "cpu" is in nanoseconds per second.
Figures idle_with_100_pools() {
  const test::CapturedLog log;
  const test::TempDir directory;
  std::deque<Pool> pools;
  for (int i = 0; i < 100; ++i) {
    pools.emplace_back("pool" + std::to_string(i), SettingsPatch{.max_pool_size = 2}).prestart();
  }
  const AdminServer admin{{.host = "127.0.0.1",
                           .port = 0,
                           .config_file = directory.write("dynpool.json", "{}"),
                           .state_file = directory.path() / "state.json"}};
  std::this_thread::sleep_for(1s);  // The first write of the state file is not idling.
  const std::chrono::seconds length{scaled(5)};
  return {
      {"cpu", per_operation(length.count(), [&] { std::this_thread::sleep_for(length); })["cpu"]}};
}

}  // namespace

std::vector<Case> cases() {
  return {{"patch/under-load",
           "dynpool",
           [] { return patch_under_load(false); },
           {at_most(5e6, "p99")}},
          {"patch/state-file", "dynpool", [] { return patch_under_load(true); }},
          {"admin/idle-100-pools", "dynpool", idle_with_100_pools, {at_most(5e6, "cpu")}}};
}

}  // namespace dynpool::bench
