#include <latch>
#include <thread>

#include "served_pool.hpp"

namespace dynpool::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class PoolRoutes : public ServedPool {
 protected:
  PoolRoutes() { start(); }
};

TEST_F(PoolRoutes, ShowSettingsTheirOriginsAndStats) {
  orders->submit({.name = "price"}, [] {}).get();
  const ApiReply pool = get();
  EXPECT_EQ(pool.at("/name"), "orders");
  EXPECT_EQ(pool.at("/instance"), server->instance());
  EXPECT_EQ(pool.at("/version"), 1);
  EXPECT_EQ(pool.at("/settings/keepAlive"), "1m");
  EXPECT_EQ(pool.at("/origins/maxPoolSize"), "code");
  EXPECT_EQ(pool.at("/stats/completed"), 1);
  EXPECT_EQ(pool.at("/stats/named/0/name"), "price");
}

TEST_F(PoolRoutes, ListPoolsThatComeAndGo) {
  std::optional<Pool> later{std::in_place, "later", code, pool_options()};
  EXPECT_EQ(call("GET", "/api/v1/pools").at("/pools/0/name"), "later");
  later.reset();
  EXPECT_EQ(call("GET", "/api/v1/pools").at("/pools").size(), 1);
  const ApiReply missing = call("GET", "/api/v1/pools/order");
  EXPECT_EQ(missing.status, 404);
  EXPECT_EQ(missing.at("/detail"), R"(there is no pool "order"; did you mean "orders"?)");
}

TEST_F(PoolRoutes, PatchTakesEffectAndIsLoggedAndAnnounced) {
  const ApiReply reply = patch(R"({"corePoolSize": 16, "maxPoolSize": 32})", "?reason=peak");
  EXPECT_EQ(reply.at("/version"), 2);
  EXPECT_EQ(reply.at("/origins/maxPoolSize"), "api");
  EXPECT_EQ(reply.at("/changes/1"), json::parse(R"({"field":"maxPoolSize","old":4,"new":32})"));
  EXPECT_EQ(reply.at("/persisted"), false);
  EXPECT_EQ(max_size(), 32);
  EXPECT_THAT(log.text(), HasSubstr("pool orders, version 2, by admin (api): corePoolSize 2 -> 16, "
                                    "maxPoolSize 4 -> 32; reason: peak"));
  ASSERT_TRUE(eventually([&] { return !announced().empty(); }));
  EXPECT_EQ(announced()[0], "corePoolSize 2 -> 16, maxPoolSize 4 -> 32, by admin");
}

TEST_F(PoolRoutes, NullTakesAnOverrideAway) {
  patch(R"({"maxPoolSize": 32, "queueCapacity": 7})");
  orders->reconfigure({.max_pool_size = 8});
  EXPECT_EQ(max_size(), 32);
  EXPECT_EQ(patch(R"({"maxPoolSize": null})").at("/overrides").size(), 1);
  EXPECT_EQ(max_size(), 8);
}

TEST_F(PoolRoutes, TheSameValuesAgainAreNoChange) {
  patch(R"({"maxPoolSize": 32})");
  patch(R"({"queueCapacity": 7})");
  EXPECT_EQ(patch(R"({"maxPoolSize": 32, "growth": null})").at("/version"), 3);
  EXPECT_EQ(patch("{}", "?guard=5s").at("/version"), 3);
}

TEST_F(PoolRoutes, BadRequestsNameTheFieldAndChangeNothing) {
  struct Refusal {
    std::string query;
    std::string body;
    int status;
    std::string field;
  };
  const std::string good = R"({"maxPoolSize": 8})";
  for (const Refusal& refusal :
       std::vector<Refusal>{{"", "", 400, ""},
                            {"", "maxPoolSize=8", 400, ""},
                            {"", R"({"maxPoolSize": 8, "maxPoolSize": 9})", 400, ""},
                            {"", "[]", 422, ""},
                            {"", R"({"queueCapacity": 1, "maxPoolSize": "8"})", 422, "maxPoolSize"},
                            {"", R"({"queueCapacity": -1})", 422, "queueCapacity"},
                            {"", R"({"maxPoolSize": 4294967304})", 422, "maxPoolSize"},
                            {"", R"({"maxPoolSize": 4097})", 422, "maxPoolSize"},
                            {"", R"({"corePoolSize": 5})", 422, "corePoolSize"},
                            {"", R"({"keepAlive": 60})", 422, "keepAlive"},
                            {"", R"({"rejection": "custom"})", 422, "rejection"},
                            {"", R"({"maxPoolSzie": 8})", 422, "maxPoolSzie"},
                            {"?dryrun=true", good, 400, "dryrun"},
                            {"?dryRun=yes", good, 400, "dryRun"},
                            {"?for=10", good, 400, "for"},
                            {"?guard=1h", good, 400, "guard"},
                            {"?reason=" + std::string(501, 'x'), good, 400, "reason"}}) {
    const ApiReply reply = patch(refusal.body, refusal.query);
    EXPECT_EQ(reply.status, refusal.status) << reply.body;
    EXPECT_EQ(reply.json().value("field", ""), refusal.field) << reply.body;
  }
  EXPECT_EQ(orders->layers().version, 1);
}

TEST_F(PoolRoutes, DryRunShowsTheResultWithWarningsAndChangesNothing) {
  const ApiReply preview = patch(R"({"maxPoolSize": 32, "queueCapacity": 100000})", "?dryRun=true");
  EXPECT_EQ(preview.at("/settings/maxPoolSize"), 32);
  EXPECT_EQ(preview.at("/changes").size(), 2);
  EXPECT_THAT(preview.at("/warnings/0/message").get<std::string>(),
              HasSubstr("maxPoolSize 32 applies only once 100000 tasks are queued"));
  EXPECT_EQ(preview.etag(), get().etag());
  EXPECT_EQ(max_size(), 4);
  EXPECT_EQ(get("/history").at("/history").size(), 1);
  EXPECT_EQ(patch(R"({"corePoolSize": 5})", "?dryRun=true").status, 422);
}

TEST_F(PoolRoutes, DryRunWarnsOfSettingsThatDefeatEachOther) {
  const auto warned = [&](const std::string& body) {
    const json::Json warnings = patch(body, "?dryRun").at("/warnings");
    return warnings.empty() ? "" : warnings[0]["field"].get<std::string>();
  };
  EXPECT_EQ(warned(R"({"maxPoolSize": 32})"), "");
  EXPECT_EQ(warned(R"({"queueCapacity": 100000, "growth": "threads_first"})"), "");
  EXPECT_EQ(warned(R"({"corePoolSize": 0})"), "corePoolSize");
  EXPECT_EQ(warned(R"({"keepAlive": "0s"})"), "keepAlive");
  EXPECT_EQ(warned(R"({"rejection": "block", "blockTimeout": "0s"})"), "blockTimeout");
  EXPECT_EQ(warned(R"({"queueCapacity": 0, "ordering": "priority"})"), "ordering");
  EXPECT_EQ(warned(R"({"maxPoolSize": 8, "autoTune": true})"), "autoTune.enabled");
}

TEST_F(PoolRoutes, OfOperatorsWithTheSameEtagExactlyOneWins) {
  constexpr int operators = 4;
  const std::string etag = get().etag();
  std::latch ready{operators};
  std::vector<int> statuses(operators);
  std::vector<std::jthread> threads;
  threads.reserve(operators);
  for (std::size_t i = 0; i < operators; ++i) {
    threads.emplace_back([&, i] {
      ready.arrive_and_wait();
      const std::string body = R"({"maxPoolSize": )" + std::to_string(10 + i) + "}";
      statuses[i] = patch(body, "", {{"If-Match", etag}}).status;
    });
  }
  threads.clear();
  EXPECT_THAT(statuses, testing::UnorderedElementsAre(200, 412, 412, 412));
}

TEST_F(PoolRoutes, AnEtagOfAnotherProcessIsRefused) {
  const std::string foreign = get().etag();
  start();
  EXPECT_EQ(patch("{}", "", {{"If-Match", foreign}}).status, 412);
  EXPECT_EQ(patch("{}", "", {{"If-Match", foreign + ", W/" + get().etag()}}).status, 200);
  EXPECT_EQ(patch("{}", "", {{"If-Match", "*"}}).status, 200);
}

TEST_F(PoolRoutes, HistoryHasEveryChangeFromEverySource) {
  orders->reconfigure({.queue_capacity = 50});
  orders->write_layer({.layer = Layer::fleet, .patch = {.max_pool_size = 6}, .actor = "bob"});
  patch(R"({"maxPoolSize": 32})", "?reason=sale%20starts&for=10m");

  json::Json history = get("/history").at("/history");
  ASSERT_EQ(history.size(), 4);
  EXPECT_THAT(history[0]["time"].get<std::string>(), testing::EndsWith("Z"));
  history[0].erase("time");
  EXPECT_EQ(history[0], json::parse(R"({"version": 4, "origin": "api", "actor": "admin",
      "reason": "sale starts", "note": "for 10m",
      "changes": [{"field": "maxPoolSize", "old": 6, "new": 32}]})"));
  EXPECT_EQ(history[1]["actor"], "bob");
  EXPECT_EQ(history[2]["origin"], "code");
}

TEST_F(PoolRoutes, TheTunerDoesNotCrowdPeopleOutOfTheHistory) {
  patch(R"({"queueCapacity": 7})");
  for (int step = 0; step < 200; ++step) {
    orders->write_layer({.layer = Layer::tuner, .patch = {.max_pool_size = 5 + step}});
  }
  const std::vector<ChangeRecord> history = server->history("orders");
  EXPECT_LT(history.size(), 60);
  EXPECT_EQ(std::ranges::count(history, Layer::api, &ChangeRecord::origin), 1);

  patch(R"({"queueCapacity": 8})");
  ASSERT_TRUE(eventually([&] { return announced().size() >= 2; }));
  EXPECT_THAT(announced(), testing::Each(HasSubstr("by admin")));
}

TEST_F(PoolRoutes, RollbackWithoutABodyRestoresTheVersionBefore) {
  EXPECT_EQ(rollback().status, 422);
  patch(R"({"maxPoolSize": 32})");
  patch(R"({"maxPoolSize": 3, "queueCapacity": 1})");
  const ApiReply reply = rollback();
  EXPECT_EQ(reply.at("/version"), 4);
  EXPECT_EQ(reply.at("/origins/queueCapacity"), "code");
  EXPECT_EQ(max_size(), 32);
  EXPECT_EQ(get("/history").at("/history/0/note"), "rollback to version 2");
}

TEST_F(PoolRoutes, RollbackRestoresAnyVersionWhateverHasMovedBeneath) {
  const Settings first = orders->settings();
  orders->reconfigure({.core_pool_size = 10, .max_pool_size = 20});
  patch(R"({"keepAlive": "5s"})");
  EXPECT_EQ(rollback(R"({"version": 1})", "?dryRun=true").at("/settings/maxPoolSize"), 4);
  EXPECT_EQ(max_size(), 20);
  EXPECT_EQ(rollback(R"({"version": 1})").at("/overrides").size(), 2);
  EXPECT_EQ(orders->settings(), first);
  EXPECT_EQ(rollback(R"({"version": 99})").at("/field"), "version");
  EXPECT_EQ(rollback(R"({"verison": 1})").status, 422);
}

TEST_F(PoolRoutes, OverridesThatTheApplicationWroteSurviveAPatch) {
  orders->write_layer({.layer = Layer::api, .patch = {.max_pool_size = 9}});
  patch(R"({"queueCapacity": 7})");
  EXPECT_EQ(max_size(), 9);
}

}  // namespace
}  // namespace dynpool::test
