// A fleet while etcd fails, and afterwards.

#include <atomic>
#include <csignal>
#include <list>
#include <sstream>
#include <thread>

#include "support/raw_socket.hpp"
#include "system/fleet.hpp"

namespace dynpool::test {
namespace {

/// Passes connections on to a port, but holds back requests for a watch until it is told not to.
class WatchHolder {
 public:
  explicit WatchHolder(int port) : port_{port} {}

  std::string url() const { return "http://127.0.0.1:" + std::to_string(listener_.port()); }
  bool holds_one() const { return holds_one_; }
  void let_go() { holding_ = false; }

 private:
  struct Pair {
    RawSocket client;
    RawSocket server;
    std::string unsent{};
  };

  /// Returns false once either side has gone.
  bool carry(Pair& pair) {
    if (!pair.client.is_quiet()) {
      const std::string piece = pair.client.read();
      if (piece.empty()) return false;
      pair.unsent += piece;
    }
    if (holding_ && pair.unsent.starts_with("POST /v3/watch")) {
      holds_one_ = true;
    } else if (!pair.server.send(std::exchange(pair.unsent, {}))) {
      return false;
    }
    if (pair.server.is_quiet()) return true;
    const std::string piece = pair.server.read();
    return !piece.empty() && pair.client.send(piece);
  }

  void relay(const std::stop_token& stop) {
    std::list<Pair> pairs;
    while (!stop.stop_requested()) {
      pollfd waiting{listener_.fd(), POLLIN, 0};
      if (::poll(&waiting, 1, 2) == 1) {
        pairs.push_back({RawSocket::accept(listener_), RawSocket{port_}});
      }
      pairs.remove_if([this](Pair& pair) { return !carry(pair); });
    }
  }

  int port_;
  http::Listener listener_{"127.0.0.1", 0};
  std::atomic<bool> holding_ = true;
  std::atomic<bool> holds_one_ = false;
  std::jthread thread_{std::bind_front(&WatchHolder::relay, this)};
};

TEST_F(Fleet, GoesOnWhenTheLeaderIsKilled) {
  start({"a", "b", "c"});
  put_max_size(20);
  ASSERT_TRUE(all_reach(20));

  etcd.kill(etcd.leader());
  put_max_size(32);
  EXPECT_TRUE(all_reach(32));
  EXPECT_THAT(fleet({"set", "checkout", "orders", "maxPoolSize=16"}),
              Ended(0, "In force on 3 of 3"));
}

TEST_F(Fleet, LeavesAMemberThatFallsSilent) {
  config.update({{"timeout", "500ms"}, {"lease", "2s"}, {"resync", "1h"}});
  start({"a", "b"});
  // Each in turn, because an instance may be on any.
  for (std::size_t member = 0; member < EtcdCluster::size; ++member) {
    const int size = 20 + static_cast<int>(member);
    etcd.freeze(member);
    put_max_size(size);
    ASSERT_TRUE(all_reach(size));
    etcd.thaw(member);
  }
}

TEST_F(Fleet, NoticesAtOnceThatItsMemberIsInAMinority) {
  config = {{"etcd", etcd.urls().front()}, {"lease", "1h"}, {"resync", "1h"}};
  put_max_size(32);
  start({"a"});
  ASSERT_TRUE(metrics_show("a", "dynpool_fleet_connected 1"));
  etcd.freeze(1);
  etcd.freeze(2);
  EXPECT_TRUE(instances.at("a").prints("no leader"));
  EXPECT_TRUE(all_have(32));
}

TEST_F(Fleet, KeepsItsSettingsThroughAKilledClusterAndRestartsAndThenConverges) {
  config["lease"] = "3s";
  start({"a", "b"});
  put_max_size(32);
  ASSERT_TRUE(all_reach(32));
  const json::Json version = orders("a").at("/version");
  ASSERT_TRUE(eventually(
      [&] { return read_file(state_file("b")).find(R"("accepted")") != std::string::npos; }));

  etcd.kill_all();
  ASSERT_TRUE(instances.at("a").prints("no etcd member answers"));
  EXPECT_TRUE(metrics_show("a", "dynpool_fleet_connected 0"));
  EXPECT_THAT(fleet({"status", "checkout"}), Ended(3, "no etcd member answers"));
  launch("b");
  EXPECT_TRUE(all_have(32));
  launch("newcomer");
  EXPECT_EQ(orders("newcomer").at("/settings/maxPoolSize"), 12);

  etcd.start_all();
  EXPECT_TRUE(all_reach(32));
  EXPECT_TRUE(metrics_show("a", "dynpool_fleet_connected 1"));
  EXPECT_EQ(orders("a").at("/version"), version);
  put_max_size(20);
  for (const auto& [name, demo] : instances) EXPECT_TRUE(registers(name, R"("maxPoolSize":20)"));
}

TEST_F(Fleet, AFrozenClusterDelaysNeitherStartUpNorTasksNorShutdown) {
  // To wait for even one request would be to outlast the test's patience.
  config.update({{"timeout", "1m"}, {"lease", "2s"}});
  start({"old"});
  put_max_size(32);
  ASSERT_TRUE(all_reach(32));
  for (std::size_t member = 0; member < EtcdCluster::size; ++member) etcd.freeze(member);

  launch("new");
  EXPECT_TRUE(eventually([&] { return orders("new").at("/stats/completed") > 40; }));
  EXPECT_EQ(orders("old").at("/settings/maxPoolSize"), 32);
  for (auto& [name, demo] : instances) {
    demo.signal(SIGTERM);
    EXPECT_EQ(demo.wait(), 0) << name;
  }
}

TEST_F(Fleet, ConvergesWhenItsWatchIsCompacted) {
  WatchHolder relay{http::Url::parse(etcd.urls().front()).port};
  config = {{"etcd", relay.url()}, {"timeout", "1m"}, {"resync", "1h"}};
  put_max_size(20);
  const Demo& demo = launch("a");
  ASSERT_TRUE(eventually([&] { return relay.holds_one(); }));
  EXPECT_TRUE(all_reach(20));

  put_max_size(32);
  etcd.compact();
  ASSERT_TRUE(eventually([&] {
    const Finished old =
        run({"etcdctl", "--endpoints", etcd.urls().front(), "get", "/", "--rev=1"});
    return old.err.find("compacted") != std::string::npos;
  }));
  relay.let_go();
  EXPECT_TRUE(demo.prints("compacted"));
  EXPECT_TRUE(all_reach(32));
  ASSERT_TRUE(demo.prints("can watch the settings again"));
  put_max_size(16);
  EXPECT_TRUE(all_reach(16));
}

TEST_F(Fleet, RegistersAgainAfterItsLeaseRunsOutOrIsRevoked) {
  config.update({{"lease", "2s"}, {"resync", "1h"}});
  start({"paused"});
  instances.at("paused").signal(SIGSTOP);

  config.update({{"lease", "5m"}, {"resync", "1s"}});
  start({"robbed"});
  const std::string key = "/dynpool/checkout/instances/robbed";
  const std::int64_t lease = key_field(key, "lease");
  etcd.ctl({"lease", "revoke", (std::ostringstream{} << std::hex << lease).str()});
  ASSERT_TRUE(registers("robbed", R"("orders":)"));
  EXPECT_NE(key_field(key, "lease"), lease);
  etcd.ctl({"del", key});
  EXPECT_TRUE(registers("robbed", R"("orders":)"));
  etcd.put(key, "a namesake's");
  EXPECT_TRUE(instances.at("robbed").prints("does another instance have this name?"));

  ASSERT_TRUE(eventually([&] { return registration("paused").empty(); }));
  put_max_size(32);
  instances.at("paused").signal(SIGCONT);
  EXPECT_TRUE(registers("paused", R"("maxPoolSize":32)"));
}

TEST_F(Fleet, FollowsARestoreFromBackupToAnEarlierRevision) {
  config["resync"] = "1h";
  start({"a", "b"});
  EXPECT_THAT(fleet({"set", "checkout", "orders", "maxPoolSize=20"}), Ended(0, "2 of 2"));
  etcd.save_backup();
  start({"c"});
  for (const char* change : {"maxPoolSize=30", "maxPoolSize=31", "maxPoolSize=32"}) {
    EXPECT_THAT(fleet({"set", "checkout", "orders", change}), Ended(0, "3 of 3"));
  }
  const std::int64_t lost_revision = key_field(orders_key, "mod_revision");

  etcd.restore_backup();
  EXPECT_TRUE(all_reach(20));
  ASSERT_TRUE(registers("c", R"("maxPoolSize":20)"));
  EXPECT_THAT(fleet({"set", "checkout", "orders", "maxPoolSize=16"}), Ended(0, "3 of 3"));
  EXPECT_TRUE(all_have(16));
  EXPECT_LT(key_field(orders_key, "mod_revision"), lost_revision);
}

}  // namespace
}  // namespace dynpool::test
