#pragma once

#include <gmock/gmock.h>

#include <future>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "dynpool/admin_server.hpp"
#include "dynpool/clock.hpp"
#include "http/client.hpp"
#include "json/json.hpp"
#include "support/captured_log.hpp"
#include "support/eventually.hpp"
#include "support/temp_dir.hpp"

namespace dynpool::test {

struct ApiReply : http::Response {
  json::Json json() const { return json::parse(body); }
  /// The value at a JSON pointer, such as "/settings/maxPoolSize".
  json::Json at(const std::string& pointer) const {
    return json().at(json::Json::json_pointer{pointer});
  }
  std::string etag() const { return std::string{http::value_of(headers, "etag")}; }
};

inline constexpr const char* admin_secret = "the-admin-token-0123456789";

inline ApiReply call_api(int port, const std::string& method, const std::string& target,
                         const std::string& body = "", http::Fields headers = {}) {
  headers.emplace("Authorization", std::string{"Bearer "} + admin_secret);
  return {http::fetch({.method = method,
                       .url = {.host = "127.0.0.1", .port = port, .target = target},
                       .headers = std::move(headers),
                       .body = body,
                       .timeout = patience})};
}

/// The pool "orders" (core 2, max 4, queue 100) on a manual clock, behind a real AdminServer.
class ServedPool : public testing::Test {
 protected:
  /// Starts as a new process would: with a new pool, and then a new server.
  void start() {
    stop();
    orders.emplace("orders", code, pool_options());
    server.emplace(options);
  }

  void stop() {
    server.reset();
    orders.reset();
  }

  PoolOptions pool_options() { return {.clock = clock, .registry = &registry, .limits = limits}; }

  ApiReply call(const std::string& method, const std::string& target, const std::string& body = "",
                http::Fields headers = {}) {
    return call_api(server->port(), method, target, body, std::move(headers));
  }
  ApiReply get(const std::string& rest = "") { return call("GET", "/api/v1/pools/orders" + rest); }
  ApiReply patch(const std::string& body, const std::string& query = "",
                 http::Fields headers = {}) {
    return call("PATCH", "/api/v1/pools/orders" + query, body, std::move(headers));
  }
  ApiReply rollback(const std::string& body = "", const std::string& query = "") {
    return call("POST", "/api/v1/pools/orders/rollback" + query, body);
  }
  std::string metrics() { return call("GET", "/metrics").body; }

  /// Offers so many tasks at once, lets those that were accepted run, and lets two seconds pass.
  void burst(int tasks) {
    std::promise<void> gate;
    const std::shared_future<void> open = gate.get_future();
    for (int i = 0; i < tasks; ++i) std::ignore = orders->try_post([open] { open.wait(); });
    gate.set_value();
    ASSERT_TRUE(eventually([&] {
      const Stats stats = orders->stats();
      return stats.active + stats.queued == 0;
    }));
    clock->advance(std::chrono::seconds{2});
  }

  std::int64_t max_size() const { return orders->settings().max_pool_size; }
  [[nodiscard]] bool max_size_becomes(std::int64_t size) const {
    return eventually([&] { return max_size() == size; });
  }
  [[nodiscard]] bool metrics_show(const std::string& text) {
    return eventually([&] { return metrics().find(text) != std::string::npos; });
  }

  /// The summaries of the notices about changes.
  std::vector<std::string> announced() {
    const std::scoped_lock lock{mutex_};
    return announced_;
  }

 private:
  std::mutex mutex_;
  std::vector<std::string> announced_;

 protected:
  CapturedLog log;
  TempDir directory;
  Registry registry;
  std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
  SettingsPatch code{.core_pool_size = 2, .max_pool_size = 4, .queue_capacity = 100};
  Limits limits;
  AdminServer::Options options{.host = "127.0.0.1",
                               .port = 0,
                               .token = admin_secret,
                               .on_notice =
                                   [this](const Notice& notice) {
                                     if (notice.kind != Notice::Kind::changed) return;
                                     const std::scoped_lock lock{mutex_};
                                     announced_.push_back(notice.summary);
                                   },
                               .registry = &registry,
                               .clock = clock};
  std::optional<Pool> orders;
  std::optional<AdminServer> server;
};

}  // namespace dynpool::test
