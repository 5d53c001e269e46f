#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "admin/watched_pools.hpp"
#include "json/json.hpp"

namespace dynpool {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class WatchRoutes : public test::WatchedPools {
 protected:
  WatchRoutes() {
    access.set_tokens({{.name = "alice", .secret = "alices-secret-token"},
                       {.name = "bob", .secret = "bobs-secret-token", .pools = {"other"}}});
    watcher->add_routes(router);
  }

  http::Response send(const std::string& method, const std::string& path, const http::Fields& query,
                      const std::string& token = "alices-secret-token") {
    return router.answer({method, "/api/v1" + path, query, {{"authorization", "Bearer " + token}}});
  }

  json::Json get(const std::string& path, const http::Fields& query = {}) {
    const http::Response response = send("GET", path, query);
    EXPECT_EQ(response.status, 200) << response.body;
    return json::parse(response.body);
  }

  void fill_queue() {
    wedge(pool, 1);
    offer(pool, 9);
  }

  http::Access access;
  http::Router router{access};
  const Pool& pool =
      make_pool("orders", {.core_pool_size = 1, .max_pool_size = 2, .queue_capacity = 10});
};

TEST_F(WatchRoutes, SamplesGiveRatesAndQuantilesOverTime) {
  EXPECT_EQ(get("/pools/orders/samples").at("samples"), json::Json::array());
  pass(10s);
  for (int i = 0; i < 20; ++i) pool.submit([] {}).get();
  pass(1s);

  const json::Json samples = get("/pools/orders/samples").at("samples");
  ASSERT_EQ(samples.size(), 11);
  EXPECT_LT(samples.front().at("time"), samples.back().at("time"));
  EXPECT_EQ(samples.front().at("runSeconds"), nullptr);
  EXPECT_EQ(samples.back().at("completedPerSecond"), 20);
  EXPECT_EQ(samples.back().at("maxPoolSize"), 2);
  EXPECT_LE(samples.back().at("runSeconds").at("p99"), 10e-6);
  EXPECT_EQ(get("/pools/orders/samples", {{"last", "3s"}}).at("samples").size(), 3);
  EXPECT_EQ(send("GET", "/pools/order/samples", {}).status, 404);
}

TEST_F(WatchRoutes, WorkersShowWhatRunsTheLongestFirst) {
  pool.reconfigure({.core_pool_size = 3, .max_pool_size = 3});
  wedge(pool, 1, {.name = "export"});
  clock->advance(70s);
  wedge(pool, 1);
  pool.submit([] {}).get();
  clock->advance(2s);

  const json::Json workers = get("/pools/orders/workers").at("workers");
  ASSERT_EQ(workers.size(), 3);
  EXPECT_EQ(workers[0].at("task"), "export");
  EXPECT_EQ(workers[0].at("runningSeconds"), 72);
  EXPECT_GT(workers[0].at("threadId"), 0);
  EXPECT_EQ(workers[1].at("task"), nullptr);
  EXPECT_EQ(workers[1].at("runningSeconds"), 2);
  EXPECT_EQ(workers[2].at("active"), false);
}

TEST_F(WatchRoutes, AnAlertIsListedAsPendingThenFiringToThoseWhoMaySeeItsPool) {
  EXPECT_EQ(get("/alerts"), json::parse(R"({"alerts": [], "silences": []})"));
  fill_queue();
  pass(1s);
  EXPECT_EQ(get("/alerts").at("alerts").at(0).at("state"), "pending");
  pass(2s);
  const json::Json alert = get("/alerts").at("alerts").at(0);
  EXPECT_EQ(alert.at("name"), "QueueSaturated");
  EXPECT_EQ(alert.at("pool"), "orders");
  EXPECT_EQ(alert.at("state"), "firing");
  EXPECT_THAT(alert.at("summary").get<std::string>(), HasSubstr("9 of 10"));
  EXPECT_TRUE(alert.at("advice").contains("diagnosis"));
  EXPECT_THAT(send("GET", "/alerts", {}, "bobs-secret-token").body,
              testing::Not(HasSubstr("orders")));
}

TEST_F(WatchRoutes, ASilenceHoldsUntilItExpires) {
  const http::Fields silence{{"alert", "QueueSaturated"}, {"for", "4s"}, {"reason", "load test"}};
  ASSERT_EQ(send("POST", "/pools/orders/silence", silence).status, 200);
  fill_queue();
  EXPECT_EQ(pass(3s), Said{});
  const json::Json listed = get("/alerts");
  EXPECT_EQ(listed.at("alerts").at(0).at("silenced"), true);
  EXPECT_EQ(listed.at("silences").at(0).at("reason"), "load test");
  EXPECT_EQ(pass(1s), Said{"orders QueueSaturated firing"});
  EXPECT_EQ(get("/alerts").at("silences").size(), 0);
}

TEST_F(WatchRoutes, ASilenceCoversAllAlertsUnlessOneIsNamedAndCanBeEnded) {
  const auto silences = [&](const std::string& method, const http::Fields& query) {
    return json::parse(send(method, "/pools/orders/silence", query).body).at("silences").size();
  };
  EXPECT_EQ(silences("POST", {{"for", "1h"}}), 7);
  EXPECT_EQ(silences("DELETE", {{"alert", "TaskStuck"}}), 6);
  EXPECT_EQ(silences("DELETE", {}), 0);
}

TEST_F(WatchRoutes, AnAlertThatIsNamedInTheBodyDoesNotSilenceAll) {
  const http::Response response =
      router.answer({.method = "POST",
                     .path = "/api/v1/pools/orders/silence",
                     .query = {{"for", "1h"}},
                     .headers = {{"authorization", "Bearer alices-secret-token"}},
                     .body = R"({"alert": "TaskStuck"})"});
  EXPECT_EQ(response.status, 400);
  EXPECT_EQ(get("/alerts").at("silences").size(), 0);
}

TEST_F(WatchRoutes, ABadSilenceIsRefusedByNameAndChangesNothing) {
  const std::vector<std::pair<http::Fields, std::string>> refusals{
      {{}, "for"},
      {{{"for", "soon"}}, "for"},
      {{{"for", "0s"}}, "for"},
      {{{"for", "1y"}}, "for"},
      {{{"for", "1h"}, {"alert", ""}}, "alert"},
      {{{"for", "1h"}, {"alert", "TaskStuk"}}, "alert"},
      {{{"for", "1h"}, {"reason", std::string(5000, 'x')}}, "reason"}};
  for (const auto& [query, field] : refusals) {
    EXPECT_EQ(json::parse(send("POST", "/pools/orders/silence", query).body).at("field"), field);
  }
  EXPECT_EQ(send("POST", "/pools/orders/silence", {{"for", "1h"}}, "wrong").status, 401);
  EXPECT_EQ(send("POST", "/pools/orders/silence", {{"for", "1h"}}, "bobs-secret-token").status,
            403);
  EXPECT_EQ(get("/alerts").at("silences").size(), 0);
}

}  // namespace
}  // namespace dynpool
