// A flood of empty tasks on a pool that is scraped and resized over HTTP, each ten times a second.

#include <spdlog/fmt/fmt.h>

#include <stdexcept>
#include <utility>

#include "dynpool/admin_server.hpp"
#include "executors/dynpool_adapter.hpp"
#include "executors/workloads/throughput.hpp"
#include "http/client.hpp"
#include "support/captured_log.hpp"

namespace dynpool::bench {
namespace {

constexpr const char* token = "a-token-for-the-benchmark";

void call(const AdminServer& admin, const char* method, const std::string& path,
          const std::string& body = "") {
  const http::Response reply =
      http::fetch({.method = method,
                   .url = http::Url::parse(admin.url()) / path,
                   .headers = {{"Authorization", std::string{"Bearer "} + token}},
                   .body = body});
  if (reply.status != 200) throw std::runtime_error{reply.body};
}

/// Adds a thread and takes it away again, with a scrape before each change.
void disturb(const std::stop_token& stop, const AdminServer& admin, const PoolHandle& pool) {
  const std::int64_t usual_size = pool.settings().max_pool_size;
  for (auto next = Timer::now(); !stop.stop_requested();) {
    for (const std::int64_t size : {usual_size + 1, usual_size}) {
      std::this_thread::sleep_until(std::exchange(next, next + std::chrono::milliseconds{100}));
      call(admin, "GET", "/metrics");
      call(admin, "PATCH", "/api/v1/pools/" + pool.name(),
           fmt::format(R"({{"corePoolSize":{0},"maxPoolSize":{0}}})", size));
    }
  }
}

/// A machine's speed drifts by more than is to be measured, so the two floods take turns, and
/// "slowdown" is the median of their ratios.
Figures disturbed_against_undisturbed() {
  const test::CapturedLog log;
  DynPool pool{Shape{}};
  const AdminServer admin{{.host = "127.0.0.1", .port = 0, .token = token}};
  const auto time_flood = [&] { return flood(pool, 1, 15'000'000, empty_task)["time"]; };

  std::vector<double> ratios;
  for (std::int64_t i = 0; i < scaled(15); ++i) {
    const double undisturbed = time_flood();
    const std::jthread operators{disturb, std::cref(admin), std::cref(pool)};
    ratios.push_back(time_flood() / undisturbed);
  }
  return {{"slowdown", quantile(ratios, 0.5)}};
}

}  // namespace

std::vector<Case> cases() {
  return {{"disturbed", "dynpool", disturbed_against_undisturbed, {at_most(1.05, "slowdown")}}};
}

}  // namespace dynpool::bench
