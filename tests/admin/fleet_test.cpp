// The agent within a process. What it does with a whole fleet is shown in tests/system.

#include <thread>

#include "admin/served_pool.hpp"
#include "config/config.hpp"
#include "fleet/etcd.hpp"
#include "fleet/orders.hpp"
#include "fleet/registration.hpp"
#include "support/etcd_cluster.hpp"
#include "support/free_port.hpp"
#include "support/raw_socket.hpp"
#include "support/text.hpp"

namespace dynpool::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

bool has_fleet_thread() {
  return std::ranges::any_of(std::filesystem::directory_iterator{"/proc/self/task"},
                             [](const auto& task) {
                               const std::string name = read_file(task.path() / "comm");
                               return name == "dynpool-fleet\n" || name == "dynpool-lease\n";
                             });
}

class FleetAgent : public ServedPool {
 protected:
  void configure(const json::Json& fleet, const std::string& service = "checkout") {
    const json::Json file{{"service", service}, {"instance", "a"}, {"fleet", fleet}};
    options.config_file = directory.write("config.json", json::dump(file));
  }

  static json::Json absent_etcd() {
    return {{"etcd", "http://127.0.0.1:" + std::to_string(free_port())}};
  }
};

TEST_F(FleetAgent, LeavesNoTraceWithoutEtcdAndFollowsTheConfigFileInAndOut) {
  options.state_file = directory.path() / "state.json";
  configure(nullptr);
  start();
  EXPECT_THAT(metrics(), Not(HasSubstr("fleet")));
  EXPECT_FALSE(has_fleet_thread());
  stop();
  EXPECT_THAT(read_file(options.state_file), Not(HasSubstr("fleet")));

  const EtcdCluster etcd;
  etcd.put("/staging/checkout/pools/orders", R"({"maxPoolSize": 8})");
  start();
  configure({{"etcd", etcd.urls()}, {"prefix", "/staging/"}});
  EXPECT_TRUE(max_size_becomes(8));
  EXPECT_TRUE(has_fleet_thread());

  configure(nullptr);
  EXPECT_TRUE(max_size_becomes(4));
  EXPECT_TRUE(eventually([] { return !has_fleet_thread(); }));
}

TEST_F(FleetAgent, GivesALaterPoolItsSettingsAndTriesARefusalAgainWhenThereIsRoom) {
  const EtcdCluster etcd;
  etcd.put("/dynpool/checkout/pools/mail", R"({"queueCapacity": 7})");
  etcd.put("/dynpool/checkout/pools/orders", R"({"corePoolSize": 6})");
  configure({{"etcd", etcd.urls()}});
  start();
  ASSERT_TRUE(log.shows("is refused"));
  EXPECT_EQ(Pool("mail", {}, pool_options()).settings().queue_capacity, 7);

  orders->reconfigure({.max_pool_size = 10});
  EXPECT_TRUE(eventually([&] { return orders->settings().core_pool_size == 6; }));
}

TEST_F(FleetAgent, GivesALaterPoolTheLastGoodValueIfTheNewestIsUnreadable) {
  const EtcdCluster etcd;
  etcd.put("/dynpool/checkout/pools/mail", R"({"queueCapacity": 7})");
  etcd.put("/dynpool/checkout/pools/orders", R"({"maxPoolSize": 8})");
  configure({{"etcd", etcd.urls()}});
  start();
  ASSERT_TRUE(max_size_becomes(8));
  etcd.put("/dynpool/checkout/pools/mail", R"({"queueCapacty": 9})");
  etcd.put("/dynpool/checkout/pools/orders", R"({"maxPoolSize": 9})");
  ASSERT_TRUE(max_size_becomes(9));
  EXPECT_EQ(Pool("mail", {}, pool_options()).settings().queue_capacity, 7);
}

TEST_F(FleetAgent, TakesAwayWhatAnEarlierControllerLeftInAPool) {
  const EtcdCluster etcd;
  etcd.put("/dynpool/checkout/pools/orders", R"({"maxPoolSize": 8})");
  configure({{"etcd", etcd.urls()}});
  start();
  ASSERT_TRUE(max_size_becomes(8));
  server.reset();
  etcd.ctl({"del", "/dynpool/checkout/pools/orders"});
  server.emplace(options);
  EXPECT_TRUE(max_size_becomes(4));
}

TEST_F(FleetAgent, EndsACanaryByItselfThoughEtcdIsGoneAndDoesNotStoreIt) {
  EtcdCluster etcd;
  etcd.put("/dynpool/checkout/pools/orders", R"({"maxPoolSize": 8})");
  etcd.put("/dynpool/checkout/pools/orders/canary",
           R"({"settings": {"maxPoolSize": 16}, "instances": ["a"], "guard": "30s", "for": "1m"})");
  options.state_file = directory.path() / "state.json";
  configure({{"etcd", etcd.urls()}});
  start();
  ASSERT_TRUE(max_size_becomes(16));

  etcd.kill_all();
  clock->advance(30s);
  ASSERT_TRUE(log.shows("inconclusive"));
  EXPECT_EQ(max_size(), 16);
  clock->advance(30s);
  EXPECT_TRUE(max_size_becomes(8));
  stop();
  EXPECT_EQ(
      json::parse(read_file(options.state_file))["sections"]["fleet"]["pools"]["orders"].dump(),
      R"({"accepted":{"revision":2,"settings":{"maxPoolSize":8}}})");
}

TEST_F(FleetAgent, APoolThatIsMadeAgainDoesNotTryACanaryASecondTime) {
  const EtcdCluster etcd;
  etcd.put("/dynpool/checkout/pools/orders/canary",
           R"({"settings": {"maxPoolSize": 16}, "instances": ["a"], "guard": "30s", "for": "1m"})");
  configure({{"etcd", etcd.urls()}});
  start();
  ASSERT_TRUE(max_size_becomes(16));

  orders.emplace("orders", code, pool_options());
  EXPECT_TRUE(eventually([&] {
    return etcd.get("/dynpool/checkout/instances/a").find("made again") != std::string::npos;
  }));
  EXPECT_EQ(max_size(), 4);

  etcd.put("/dynpool/checkout/pools/orders/canary",
           R"({"settings": {"maxPoolSize": 12}, "instances": ["a"], "guard": "30s", "for": "1m"})");
  EXPECT_TRUE(max_size_becomes(12));
}

TEST_F(FleetAgent, StartsFromAStateFileOfTheFirstFormat) {
  const std::string state = R"({"format": 1, "sections": {"fleet": {
    "keys": "/dynpool/checkout/", "pools": {
      "orders": {"accepted": {"revision": 5, "settings": {"maxPoolSize": 8, "yetToCome": 1}},
                 "latest": {"revision": 6, "settings": {"maxPoolSize": 100000}}},
      "mail": {"accepted": {"revision": 0, "settings": {}},
               "latest": {"revision": 7, "settings": {"queueCapacity": 7}}}}}}})";
  options.state_file = directory.write("state.json", state);
  configure(absent_etcd());
  start();
  EXPECT_EQ(max_size(), 8);
  EXPECT_EQ(Pool("mail", {}, pool_options()).settings().queue_capacity, 7);

  stop();
  configure(absent_etcd(), "another-service");
  start();
  EXPECT_EQ(max_size(), 4);
}

TEST(FleetConfig, NamesWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {R"({})", "fleet.etcd is required"},
      {R"({"etcd": []})", "from 1 to 16 addresses"},
      {R"({"etcd": ["127.0.0.1:1"]})", "fleet.etcd[0] is not valid"},
      {R"({"etcd": "http://a:b@127.0.0.1:1"})", "do not go in its address"},
      {R"({"etcd": "http://127.0.0.1:1", "user": "a"})", "both a user and a password"},
      {R"({"etcd": "http://127.0.0.1:1", "tls": {"caFile": "a"}})", "need https://"},
      {R"({"etcd": "http://127.0.0.1:1", "lease": "1s"})", "fleet.lease must be from 2s to 1h"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { config::read_config(R"({"fleet":)" + mistake.first + "}", {}); },
                ThrowsMessage<json::Invalid>(HasSubstr(mistake.second)));
  }
}

TEST(FleetKeys, KeepAServiceWithASlashOutOfAnothersKeys) {
  EXPECT_EQ(fleet::Keys("/dynpool", "shop/pools").pool("a"), "/dynpool/shop%2Fpools/pools/a");
}

TEST(FleetRegistration, OfALaterVersionIsRead) {
  const fleet::Registration read = fleet::read_registration(R"({
    "instance": "a", "started": "then", "zone": "west", "pools": {"orders": {
      "revision": 3, "settings": {"maxPoolSize": 8, "yetToCome": 1}, "mood": "fine"}}})");
  EXPECT_EQ(read.pools.at("orders").settings, SettingsPatch{.max_pool_size = 8});
}

/// Answers requests with these bodies in turn, as no sound etcd would.
class BrokenEtcd {
 public:
  explicit BrokenEtcd(const std::vector<std::string>& bodies)
      : thread_{[this, bodies] {
          for (const std::string& body : bodies) {
            const RawSocket client = RawSocket::accept(listener_);
            client.send("HTTP/1.1 200 OK\r\nContent-Length: " + std::to_string(body.size()) +
                        "\r\n\r\n" + body);
            client.read_to_end();
          }
        }} {}

  fleet::Connection connection(const std::string& user = "") const {
    fleet::Connection made{.endpoints = {{.host = "127.0.0.1", .port = listener_.port()}},
                           .timeout = patience};
    made.user = user;
    return made;
  }

  /// The error that reading, and then watching, the pools of a service ends in.
  std::string failure(const std::string& user = "") const try {
    fleet::Etcd etcd{connection(user)};
    fleet::Listing pools = etcd.list({"/p/", /*max_keys=*/2, /*max_bytes=*/100});
    etcd.watch(pools, patience, [] {});
    return "none";
  } catch (const std::exception& error) {
    return error.what();
  }

 private:
  http::Listener listener_{"127.0.0.1", 0};
  std::jthread thread_;
};

TEST(FleetEtcd, TakesNoBrokenOrOversizedReplyForAnAnswer) {
  const std::string header = R"({"header":{"revision":"5"})";
  const auto pair = [](const std::string& key, const std::string& value = "{}") {
    return json::dump(
        {{"key", support::base64(key)}, {"value", support::base64(value)}, {"mod_revision", "2"}});
  };
  const auto page = [&](const std::string& pairs) { return header + R"(,"kvs":[)" + pairs + "]}"; };
  const auto event = [&](const std::string& one) {
    return R"({"result":)" + header + R"(,"events":[{"kv":)" + one + "}]}}\n";
  };
  const std::string endless(fleet::max_message_bytes + 1, ' ');
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"{}"}, "not etcd's"},
      {{"<html>"}, "not etcd's"},
      {{std::string(100'000, '[')}, "not etcd's"},
      {{endless}, "longer than"},
      {{page(json::dump(std::vector<int>(fleet::max_message_values)))}, "not etcd's"},
      {{R"({"header":{}})"}, "no valid revision"},
      {{R"({"header":{"revision":"9223372036854775807"}})"}, "no valid revision"},
      {{header + R"(,"more":true})"}, "brings none"},
      {{page(R"({"key":"@@@="})")}, "must be Base64"},
      {{page(pair("/other"))}, "not asked for"},
      {{page(pair("/p/a") + "," + pair("/p/b") + "," + pair("/p/c"))}, "more than 2 keys"},
      {{page(""), event(pair("/p/a", std::string(100, 'x')))}, "or 100 bytes"},
      {{page(""), endless}, "too long"},
      {{page(""), R"({"error":{"grpc_code":14,"message":"closing\u001b"}})"}, "closing\\x1b"}};
  for (const auto& [bodies, cause] : cases) {
    EXPECT_THAT(BrokenEtcd{bodies}.failure(), HasSubstr(cause));
  }
}

TEST(FleetEtcd, LogsInAgainHoweverItIsToldThatItsTokenHasExpired) {
  const std::string token = R"({"header":{},"token":"t"})";
  const std::string page = R"({"header":{"revision":"5"}})";
  const fleet::Listing wanted{"/p/", /*max_keys=*/2, /*max_bytes=*/100};
  {
    const BrokenEtcd newer{{token, page, R"({"code":16,"message":"invalid"})", token, page}};
    fleet::Etcd etcd{newer.connection("user")};
    etcd.list(wanted);
    EXPECT_NO_THROW(etcd.list(wanted));
  }
  const BrokenEtcd silent{{token, "", token, page}};
  fleet::Etcd etcd{silent.connection("user")};
  EXPECT_THROW(etcd.list(wanted), fleet::EtcdError);
  EXPECT_NO_THROW(etcd.list(wanted));
}

TEST(FleetEtcd, QuotesNoReplyToItsPassword) {
  EXPECT_THAT(BrokenEtcd{{"you sent hunter2"}}.failure("user"),
              testing::AllOf(HasSubstr("not etcd's"), Not(HasSubstr("hunter2"))));
}

TEST(FleetEtcd, ListsMoreKeysThanFitOnAPage) {
  const EtcdCluster cluster;
  fleet::Etcd etcd{{.endpoints = {http::Url::parse(cluster.urls().front())}, .timeout = patience}};
  for (int batch = 0; batch < 11; ++batch) {
    fleet::Transaction writes;
    for (int i = 0; i < 100; ++i) writes.put["/p/" + std::to_string(batch * 100 + i)] = "x";
    ASSERT_TRUE(etcd.commit(writes));
  }
  EXPECT_EQ(etcd.list({"/p/", 2000, 100'000}).entries().size(), 1100);
  EXPECT_FALSE(etcd.commit({.unchanged = {{"/p/0", 0}}, .erase = {"/p/0"}}));
  EXPECT_EQ(cluster.get("/p/0"), "x");
}

}  // namespace
}  // namespace dynpool::test
