// A fleet on a healthy etcd.

#include "system/fleet.hpp"

#include <csignal>
#include <deque>

namespace dynpool::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

TEST_F(Fleet, EtcdctlPutReachesEveryInstanceAndThoseThatStartLater) {
  start({"a", "b"});
  etcd.put("/dynpool/checkout-two/pools/orders", R"({"queueCapacity": 1})");
  etcd.put(orders_key, "\xef\xbb\xbf{ // for the sale\r\n  \"maxPoolSize\": 32\r\n}\r\n");
  ASSERT_TRUE(all_reach(32));
  EXPECT_EQ(orders("a").at("/origins/maxPoolSize"), "fleet");
  EXPECT_EQ(orders("a").at("/settings/queueCapacity"), 50);

  const std::string revision = std::to_string(key_field(orders_key, "mod_revision"));
  EXPECT_TRUE(registers("b", R"("orders":{"revision":)" + revision + ","));
  EXPECT_EQ(json::parse(registration("b")).at("instance"), "b");
  EXPECT_NE(key_field("/dynpool/checkout/instances/b", "lease"), 0);
  EXPECT_TRUE(metrics_show("b", R"(dynpool_fleet_revision{pool="orders"} )" + revision));
  EXPECT_THAT(orders("b", "/history").body, HasSubstr("revision " + revision));

  launch("c");
  EXPECT_TRUE(all_reach(32));
  config["waitAtStart"] = "30s";
  launch("d");
  EXPECT_TRUE(all_have(32));

  etcd.ctl({"del", orders_key});
  EXPECT_TRUE(all_reach(12));
}

TEST_F(Fleet, EachInstanceRefusesABadValueVisibly) {
  start({"a", "b"});
  put_max_size(32);
  ASSERT_TRUE(all_reach(32));

  const std::vector<std::pair<std::string, std::string>> bad_values{
      {R"({"maxPoolSize": 16,})", "remove the comma"},
      {R"({"maxPoolSise": 16})", "maxPoolSise is not a known key"},
      {std::string(1'000'000, '['), "larger than 65536 bytes"},
      {R"({"maxPoolSize": 100000})", "4096"},
      {R"({"maxPoolSize": 3, "queueCapacity": 7})", "maxPoolSize is too small"}};
  for (const auto& [value, cause] : bad_values) {
    etcd.put(orders_key, value);
    for (const auto& [name, demo] : instances) {
      EXPECT_TRUE(registers(name, cause)) << registration(name);
      EXPECT_TRUE(demo.prints(cause));
    }
    EXPECT_TRUE(all_have(32));
  }
  EXPECT_EQ(orders("a").at("/settings/queueCapacity"), 50);
  EXPECT_TRUE(metrics_show("a", R"(dynpool_fleet_refused{pool="orders"} 1)"));
  EXPECT_THAT(fleet({"status", "checkout"}).out, ContainsRegex("b +orders +[0-9]+ +refused"));
  EXPECT_THAT(fleet({"set", "checkout", "orders", "maxPoolSize=5000"}),
              Ended(1, "Refused by 2 of 2"));
  EXPECT_THAT(fleet({"set", "checkout", "orders", "maxPoolSize=0"}), Ended(1, "maxPoolSize"));
  EXPECT_THAT(etcd.get(orders_key), HasSubstr("5000"));

  put_max_size(20);
  EXPECT_TRUE(all_reach(20));
  EXPECT_TRUE(metrics_show("a", R"(dynpool_fleet_refused{pool="orders"} 0)"));
}

TEST_F(Fleet, StatusShowsDriftAndOverridesThoughNoInstanceAnswers) {
  config["lease"] = "5m";
  start({"current", "overridden", "stale"});
  call("overridden", "PATCH", "/api/v1/pools/orders", R"({"maxPoolSize": 14})");
  ASSERT_TRUE(registers("overridden", R"("overrides":{"maxPoolSize":14})"));
  instances.at("stale").signal(SIGSTOP);

  const Finished set = fleet({"set", "checkout", "orders", "maxPoolSize=32", "--wait", "500ms"});
  EXPECT_THAT(set, Ended(3, "No answer from"));
  ASSERT_TRUE(registers("current", R"("maxPoolSize":32)"));
  ASSERT_TRUE(registers("overridden", R"("maxPoolSize":32)"));
  EXPECT_EQ(orders("overridden").at("/settings/maxPoolSize"), 14);
  instances.clear();

  const std::string table = fleet({"status", "checkout"}).out;
  EXPECT_THAT(table, ContainsRegex("current +orders +[0-9]+ +current +-"));
  EXPECT_THAT(table, ContainsRegex("overridden +orders +[0-9]+ +current +maxPoolSize=14"));
  EXPECT_THAT(table, ContainsRegex("stale +orders +- +behind"));
  EXPECT_THAT(table, ContainsRegex("orders +[0-9]+ +2/3 +1 +maxPoolSize=32"));
  const json::Json status = json::parse(fleet({"status", "checkout", "--json"}).out);
  EXPECT_EQ(status.at("instances").at(2).at("pools").at("orders").at("state"), "behind");
}

TEST_F(Fleet, SetReportsWhoAppliedItAndRollbackRestoresTheSettingsBefore) {
  start({"a", "b"});
  EXPECT_THAT(fleet({"rollback", "checkout", "orders"}), Ended(5, "no change to undo"));
  EXPECT_THAT(fleet({"set", "checkout", "orders", "maxPoolSize=20"}),
              Ended(0, "In force on 2 of 2: a, b"));
  EXPECT_TRUE(all_have(20));
  EXPECT_THAT(fleet({"set", "checkout", "orders", "maxPoolSize=32"}), Ended(0, "is changed"));
  EXPECT_THAT(fleet({"set", "checkout", "orders", "maxPoolSize=32"}), Ended(0, "is unchanged"));

  etcd.compact();
  EXPECT_THAT(fleet({"rollback", "checkout", "orders"}), Ended(0, "In force on 2 of 2"));
  EXPECT_TRUE(all_have(20));
  EXPECT_THAT(fleet({"rollback", "checkout"}), Ended(0, "maxPoolSize=32"));
  EXPECT_TRUE(all_have(32));

  etcd.put(orders_key, "not even JSON");
  EXPECT_THAT(fleet({"set", "checkout", "orders", "queueCapacity=9"}), Ended(1, "is unreadable"));
  EXPECT_THAT(fleet({"rollback", "checkout"}), Ended(0, "maxPoolSize=32"));
  put_max_size(16);
  etcd.compact();
  EXPECT_THAT(fleet({"rollback", "checkout"}), Ended(5, "compacted"));
  EXPECT_THAT(fleet({"set", "checkout", "orders", "maxPoolSize=null"}), Ended(0, "2 of 2"));
  EXPECT_TRUE(all_have(12));
}

TEST_F(Fleet, SetsThatRaceLoseNoneOfTheirChanges) {
  std::deque<ChildProcess> operators;
  for (const char* change : {"maxPoolSize=32", "queueCapacity=70", "keepAlive=5s",
                             "growth=threads_first", "rejection=discard"}) {
    operators.emplace_back(fleet_command({"set", "checkout", "orders", change}));
  }
  for (ChildProcess& command : operators) EXPECT_EQ(command.wait(), 0) << command.err();
  EXPECT_EQ(json::parse(etcd.get(orders_key)).size(), operators.size());
}

TEST_F(Fleet, LogsInOnceAuthenticationIsTurnedOn) {
  config.update({{"user", "root"}, {"password", "root-password"}, {"resync", "1s"}});
  start({"a"});
  etcd.enable_auth();
  put_max_size(32);
  EXPECT_TRUE(registers("a", R"("maxPoolSize":32)"));
  EXPECT_THAT(fleet({"status", "checkout"}), Ended(4, "user name is empty"));
}

class SecureFleet : public Fleet {
 protected:
  SecureFleet() : Fleet{/*tls=*/true} {
    etcd.ctl({"role", "add", "checkout"});
    etcd.ctl(
        {"role", "grant-permission", "checkout", "--prefix", "read", "/dynpool/checkout/pools/"});
    etcd.ctl({"role", "grant-permission", "checkout", "--prefix", "readwrite",
              "/dynpool/checkout/instances/"});
    etcd.ctl({"user", "add", "checkout:the-password"});
    etcd.ctl({"user", "grant-role", "checkout", "checkout"});
    etcd.enable_auth();
    config["tls"] = {
        {"caFile", etcd.certificate()}, {"certFile", etcd.certificate()}, {"keyFile", etcd.key()}};
    config["user"] = "checkout";
    config["password"]["file"] = directory.write("password", "the-password\n").string();
  }

  Finished set_as(const std::string& user, const std::string& password) const {
    return run(
        fleet_command({"set", "checkout", "orders", "maxPoolSize=32", "--user", user, "--cacert",
                       etcd.certificate(), "--cert", etcd.certificate(), "--key", etcd.key()}),
        {.environment = {"DYNPOOL_ETCD_PASSWORD=" + password}});
  }
};

TEST_F(SecureFleet, WorksWithTlsAndAuthenticationAndNotWithout) {
  start({"a", "b"});
  EXPECT_THAT(set_as("root", "a-guess"), Ended(4, "authentication failed"));
  EXPECT_THAT(set_as("checkout", "the-password"), Ended(4, "permission denied"));
  EXPECT_THAT(fleet({"status", "checkout"}), Ended(3, "certificate"));
  EXPECT_THAT(set_as("root", "root-password"), Ended(0, "In force on 2 of 2"));

  // This ends every token that the user has.
  etcd.ctl({"user", "passwd", "checkout", "--interactive=false"}, "the-password\n");
  put_max_size(20);
  EXPECT_TRUE(registers("a", R"("maxPoolSize":20)"));

  config["password"] = "a-wrong-password";
  const Demo& guesser = launch("guesser");
  EXPECT_TRUE(guesser.prints("authentication failed"));
  EXPECT_THAT(guesser.err(), Not(HasSubstr("a-wrong-password")));
  config["tls"].erase("caFile");
  EXPECT_TRUE(launch("distrustful").prints("certificate"));
  EXPECT_EQ(count_with(12), 2);
}

}  // namespace
}  // namespace dynpool::test
