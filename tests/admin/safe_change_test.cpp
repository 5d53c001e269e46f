#include "served_pool.hpp"

namespace dynpool::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class TemporaryChange : public ServedPool {
 protected:
  TemporaryChange() { start(); }
};

TEST_F(TemporaryChange, EndsByItselfAndUncoversTheOverrideBeneath) {
  patch(R"({"maxPoolSize": 8})");
  EXPECT_EQ(patch(R"({"maxPoolSize": 32})", "?for=10m").at("/overrides/maxPoolSize/expiresIn"),
            "10m");
  clock->advance(9min);
  EXPECT_EQ(get().at("/overrides/maxPoolSize/expiresIn"), "1m");
  clock->advance(1min);
  ASSERT_TRUE(max_size_becomes(8));
  ASSERT_TRUE(eventually([&] { return announced().size() == 3; }));
  EXPECT_EQ(announced()[2], "maxPoolSize 32 -> 8, by expiry");
}

TEST_F(TemporaryChange, SeveralEndEachAtItsOwnTime) {
  patch(R"({"maxPoolSize": 16})", "?for=10m");
  patch(R"({"maxPoolSize": 32})", "?for=1m");
  clock->advance(1min);
  EXPECT_TRUE(max_size_becomes(16));
  clock->advance(9min);
  EXPECT_TRUE(max_size_becomes(4));
}

TEST_F(TemporaryChange, IsMadeLastingByTheSameValueWithoutFor) {
  patch(R"({"maxPoolSize": 32, "queueCapacity": 7})", "?for=1m");
  EXPECT_EQ(patch(R"({"maxPoolSize": 32})").at("/version"), 3);
  EXPECT_EQ(server->history("orders")[0].version, 3);
  clock->advance(1min);
  ASSERT_TRUE(eventually([&] { return orders->settings().queue_capacity == 100; }));
  EXPECT_EQ(max_size(), 32);
}

TEST_F(TemporaryChange, CanTakeAnOverrideAwayForAWhile) {
  patch(R"({"maxPoolSize": 32})");
  patch(R"({"maxPoolSize": null})", "?for=1m");
  EXPECT_EQ(max_size(), 4);
  clock->advance(1min);
  EXPECT_TRUE(max_size_becomes(32));
}

TEST_F(TemporaryChange, EndsEvenIfThatLeavesAConflict) {
  patch(R"({"maxPoolSize": 32})", "?for=1m");
  patch(R"({"corePoolSize": 20})");
  clock->advance(1min);
  ASSERT_TRUE(max_size_becomes(20));
  EXPECT_EQ(get().at("/yields/maxPoolSize"), "corePoolSize");
}

TEST_F(TemporaryChange, StaysTemporaryWhenALaterChangeIsRolledBack) {
  patch(R"({"maxPoolSize": 32})", "?for=1m");
  patch(R"({"queueCapacity": 1})");
  EXPECT_EQ(rollback().at("/overrides/maxPoolSize/expiresIn"), "1m");
}

TEST_F(TemporaryChange, OnlySoManyCanBePending) {
  for (int minutes = 100; minutes > 68; --minutes) {
    ASSERT_EQ(patch(R"({"maxPoolSize": 8})", "?for=" + std::to_string(minutes) + "m").status, 200);
  }
  EXPECT_EQ(patch(R"({"maxPoolSize": 9})", "?for=1m").at("/field"), "for");
  EXPECT_EQ(patch(R"({"maxPoolSize": 9})", "?for=2h").status, 200);
}

/// The load is one burst every two seconds, which the queue of 100 has room for.
class GuardedPatch : public ServedPool {
 protected:
  GuardedPatch() {
    options.state_file = directory.path() / "state.json";
    start();
    burst(80);
  }

  std::string verdict() {
    EXPECT_TRUE(eventually([&] { return get().at("/guard/state") != "running"; }));
    return get().at("/guard/state");
  }
};

TEST_F(GuardedPatch, IsRevertedWithANoticeIfItMakesThingsWorse) {
  const ApiReply reply = patch(R"({"queueCapacity": 1})", "?guard=2s");
  EXPECT_EQ(reply.at("/guard/state"), "running");
  EXPECT_EQ(reply.at("/guard/remaining"), "2s");
  EXPECT_EQ(reply.at("/guard/before/submittedPerSecond"), 40);
  patch(R"({"alerts": {"taskStuck": false}})");
  burst(80);

  EXPECT_EQ(verdict(), "reverted");
  EXPECT_EQ(orders->settings().queue_capacity, 100);
  EXPECT_FALSE(orders->settings().alerts.task_stuck.enabled);
  EXPECT_THAT(server->history("orders")[0].reason, HasSubstr("Rejections rose from 0% to 94%"));
  ASSERT_TRUE(eventually([&] { return announced().size() == 3; }));
  EXPECT_EQ(announced()[2], "queueCapacity 1 -> 100 (reverts version 2), by guard");
}

TEST_F(GuardedPatch, IsStillRevertedIfItIsSentTwice) {
  patch(R"({"queueCapacity": 1})", "?guard=2s");
  EXPECT_EQ(patch(R"({"queueCapacity": 1})", "?guard=2s").at("/version"), 2);
  burst(80);
  EXPECT_EQ(verdict(), "reverted");
  EXPECT_EQ(orders->settings().queue_capacity, 100);
}

TEST_F(GuardedPatch, IsKeptIfItDoesNoHarm) {
  const ApiReply reply = patch(R"({"maxPoolSize": 8})", "?guard=2s");
  burst(80);
  EXPECT_EQ(verdict(), "kept");
  EXPECT_EQ(max_size(), 8);
  EXPECT_EQ(get().etag(), reply.etag());
}

TEST_F(GuardedPatch, StaysIfTheLoadMovedTooMuchToTell) {
  patch(R"({"maxPoolSize": 8})", "?guard=2s");
  burst(400);
  EXPECT_EQ(verdict(), "inconclusive");
  EXPECT_EQ(max_size(), 8);
}

TEST_F(GuardedPatch, ShowsItsProgress) {
  patch(R"({"maxPoolSize": 8})", "?guard=8s");
  burst(80);
  ASSERT_TRUE(eventually([&] { return get().at("/guard/progress") == 0.25; }));
  EXPECT_EQ(get().at("/guard/after/completedPerSecond"), 40);
}

TEST_F(GuardedPatch, NeverUndoesWhatAnotherOperatorHasDoneSince) {
  patch(R"({"queueCapacity": 1})", "?guard=2s");
  EXPECT_EQ(patch(R"({"queueCapacity": 2})").at("/guard/state"), "inconclusive");

  patch(R"({"queueCapacity": 3})", "?guard=2s");
  orders->reconfigure({.max_pool_size = 5});
  EXPECT_EQ(verdict(), "inconclusive");
  EXPECT_EQ(orders->settings().queue_capacity, 3);
}

TEST_F(GuardedPatch, CanBeTemporaryAsWell) {
  patch(R"({"maxPoolSize": 8})", "?guard=2s&for=1m");
  burst(80);
  EXPECT_EQ(verdict(), "kept");
  clock->advance(1min);
  EXPECT_TRUE(max_size_becomes(4));
}

TEST_F(GuardedPatch, GoesOnAfterARestartWithTheSameBaseline) {
  patch(R"({"queueCapacity": 1})", "?guard=8s");
  start();
  EXPECT_EQ(orders->settings().queue_capacity, 1);
  EXPECT_EQ(get().at("/guard/before/submittedPerSecond"), 40);
  for (int step = 1; step <= 3; ++step) {
    burst(80);
    ASSERT_TRUE(eventually([&] { return get().at("/guard/after/seconds") == 2 * step; }));
  }
  EXPECT_EQ(verdict(), "reverted");
  EXPECT_EQ(orders->settings().queue_capacity, 100);
}

}  // namespace
}  // namespace dynpool::test
