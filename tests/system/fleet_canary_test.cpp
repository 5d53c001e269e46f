#include <csignal>

#include "support/free_port.hpp"
#include "system/fleet.hpp"

namespace dynpool::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class FleetCanary : public Fleet {
 protected:
  void SetUp() override { start({"a", "b", "c", "d"}); }

  /// Starts a canary of maxPoolSize=32 on one instance, whose guard outlasts the test.
  ChildProcess& start_long_canary() {
    command_.emplace(fleet_command(
        {"set", "checkout", "orders", "maxPoolSize=32", "--canary", "10%", "--guard", "5m"}));
    EXPECT_TRUE(eventually([&] { return count_with(32) == 1; })) << command_->err();
    return *command_;
  }

  std::string canary_name() const {
    return json::parse(etcd.get(canary_key)).at("instances").at(0);
  }

 private:
  std::optional<ChildProcess> command_;
};

TEST_F(FleetCanary, AGoodOneGoesOnToAllWithoutAGap) {
  // It cannot be tried where an override hides it.
  for (const char* name : {"a", "b", "c"}) {
    call(name, "PATCH", "/api/v1/pools/orders", R"({"maxPoolSize": 14})");
    ASSERT_TRUE(registers(name, "overrides"));
  }
  const int version = orders("d").at("/version");
  const Finished set =
      fleet({"set", "checkout", "orders", "maxPoolSize=32", "--canary", "10%", "--guard", "2s"});
  EXPECT_THAT(set, Ended(0, "In force on 4 of 4"));
  EXPECT_THAT(set.err, HasSubstr("Trying it for 2s on d\n"));
  EXPECT_THAT(set.out, ContainsRegex("d +(kept|inconclusive)"));
  EXPECT_THAT(set.out, HasSubstr("Hidden by an override or the tuner on: a, b, c"));
  EXPECT_EQ(orders("d").at("/settings/maxPoolSize"), 32);
  EXPECT_EQ(orders("d").at("/version"), version + 1);
  EXPECT_EQ(etcd.get(orders_key), R"({"maxPoolSize":32})");
  EXPECT_EQ(etcd.get(canary_key), "");
}

TEST_F(FleetCanary, ABadOneIsRolledBackAndNeverReachesTheRest) {
  // The guard needs a few seconds of load to compare with.
  ASSERT_TRUE(eventually([&] { return orders("d").at("/stats/submitted") > 160; }));
  const Finished set = fleet({"set", "checkout", "orders", "corePoolSize=1", "maxPoolSize=1",
                              "queueCapacity=1", "--canary", "50%", "--guard", "4s"});
  EXPECT_THAT(set, Ended(7, "is rolled back"));
  EXPECT_THAT(set.out, ContainsRegex("reverted +Rejections rose"));
  EXPECT_TRUE(all_have(12));
  EXPECT_EQ(etcd.get(orders_key), "");
  const auto untouched = [&](const auto& one) { return orders(one.first).at("/version") == 1; };
  EXPECT_EQ(std::ranges::count_if(instances, untouched), 2);

  EXPECT_THAT(fleet({"set", "checkout", "orders", "maxPoolSize=5000", "--canary", "1"}),
              Ended(7, "refused"));
  EXPECT_EQ(etcd.get(orders_key), "");
}

TEST_F(FleetCanary, UndoesItselfWhenTheCommandIsKilled) {
  start_long_canary().signal(SIGKILL);
  EXPECT_TRUE(all_reach(12));
  EXPECT_EQ(etcd.get(canary_key), "");
  EXPECT_EQ(etcd.get(orders_key), "");
}

TEST_F(FleetCanary, IsRolledBackIfItsInstanceRestarts) {
  ChildProcess& command = start_long_canary();
  launch(canary_name());
  EXPECT_EQ(command.wait(), 7);
  EXPECT_THAT(command.out(), HasSubstr("lost"));
  EXPECT_TRUE(all_reach(12));
}

TEST_F(FleetCanary, BarsASecondAndYieldsToARollbackOrAnotherChange) {
  ChildProcess& first = start_long_canary();
  ASSERT_TRUE(registers(canary_name(), "running"));
  EXPECT_THAT(fleet({"status", "checkout"}).out, ContainsRegex("canary +- +running"));
  EXPECT_THAT(fleet({"set", "checkout", "orders", "maxPoolSize=16", "--canary", "1"}),
              Ended(6, "under way"));
  EXPECT_THAT(fleet({"rollback", "checkout"}), Ended(0, "In force on 4 of 4"));
  EXPECT_TRUE(all_have(12));
  EXPECT_EQ(first.wait(), 6);

  ChildProcess& second = start_long_canary();
  put_max_size(20);
  EXPECT_TRUE(all_reach(20));
  EXPECT_EQ(second.wait(), 6);
  EXPECT_EQ(etcd.get(orders_key), R"({"maxPoolSize":20})");
}

TEST(FleetCommand, RefusesBadUsageBeforeItTouchesEtcd) {
  const std::string nowhere = "http://127.0.0.1:" + std::to_string(free_port());
  const auto set = [&](Command options) {
    options.insert(options.begin(), {program_path("dynpoolctl"), "fleet", "set", "checkout",
                                     "orders", "maxPoolSize=2"});
    return run(options, {.environment = {"DYNPOOL_ETCD="}});
  };
  EXPECT_THAT(set({}), Ended(2, "--etcd URL"));
  EXPECT_THAT(set({"--etcd", "127.0.0.1"}), Ended(2, "http://"));
  EXPECT_THAT(set({"--etcd", nowhere, "--user", "alice"}), Ended(2, "password"));
  EXPECT_THAT(set({"--etcd", nowhere, "--guard", "1h"}), Ended(2, "from 1s to 10m"));
  for (const char* part : {"0%", "101%", "%", "ten", "2.5%"}) {
    EXPECT_THAT(set({"--etcd", nowhere, "--canary", part}), Ended(2, "--canary takes"));
  }
}

}  // namespace
}  // namespace dynpool::test
