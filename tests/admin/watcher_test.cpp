#include <gmock/gmock.h>

#include "admin/watched_pools.hpp"

namespace dynpool {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class Watching : public test::WatchedPools {
 protected:
  /// A pool of one thread that has just turned away `tasks`.
  Pool& overrun(const std::string& name, int tasks) {
    Pool& pool = make_pool(name, {.max_pool_size = 1, .queue_capacity = 0});
    wedge(pool, 1);
    offer(pool, tasks);
    return pool;
  }
};

TEST_F(Watching, ABurstThatEndsBeforeANewPoolIsFirstSampledIsReportedWithinASecond) {
  pass(tick);
  overrun("orders", 5);
  release();
  EXPECT_EQ(pass(600ms), Said{"orders TasksRejected firing"});
  EXPECT_THAT(latest.summary, HasSubstr("rejected 5 tasks"));
  EXPECT_EQ(latest.severity, "critical");

  EXPECT_EQ(pass(15s), Said{"orders TasksRejected resolved"});
  EXPECT_EQ(latest.severity, "critical");
  EXPECT_GE(latest.time - latest.since, 10s);
}

TEST_F(Watching, AHundredThousandRejectionsGiveOneNoticeAndNoneFromTheSubmitter) {
  const Pool& pool = overrun("orders", 0);
  Said said;
  for (int round = 0; round < 10; ++round) {
    std::jthread{[&] { offer(pool, 10'000); }}.join();
    EXPECT_EQ(heard(), Said{});
    std::ranges::copy(pass(1s), std::back_inserter(said));
  }
  EXPECT_EQ(said, Said{"orders TasksRejected firing"});
}

TEST_F(Watching, AQueueThatHidesTheMaximumComesWithItsCure) {
  const Pool& pool =
      make_pool("orders", {.core_pool_size = 2, .max_pool_size = 32, .queue_capacity = 100'000});
  // Ten tasks arrive in each tick, and each thread finishes one.
  const auto ticks = std::make_shared<std::atomic<int>>(0);
  Said said;
  for (int number = 0; *ticks < 80; ++*ticks, ticks->notify_all()) {
    for (int i = 0; i < 10; ++i) {
      pool.post([ticks, last_tick = number++ / 2] {
        for (int now = *ticks; now <= last_tick; now = *ticks) ticks->wait(now);
      });
    }
    EXPECT_TRUE(test::eventually([&] { return pool.stats().wait.count() == 2 * (*ticks + 1); }));
    std::ranges::copy(pass(tick), std::back_inserter(said));
  }
  *ticks = std::numeric_limits<int>::max();
  ticks->notify_all();

  EXPECT_EQ(said, Said{"orders QueueWaitHigh firing"});
  EXPECT_THAT(latest.summary, HasSubstr("The maximum never applies"));
  EXPECT_EQ(latest.details.at("diagnosis"), "queue_hides_max");
  EXPECT_THAT(latest.description,
              HasSubstr("PATCH /api/v1/pools/orders " + latest.details.at("change")));
}

TEST_F(Watching, AStuckTaskIsNamedWhileItRunsAndALongRunningOneIsLeftAlone) {
  const Pool& pool = make_pool("reports", {.max_pool_size = 4});
  wedge(pool, 1, {.name = "consumer", .long_running = true});
  EXPECT_EQ(pass(2min), Said{});
  wedge(pool, 1, {.name = "export"});
  EXPECT_EQ(pass(61s), Said{"reports TaskStuck firing"});
  EXPECT_THAT(latest.summary, HasSubstr("Still running: \"export\" for 1m on thread"));
  EXPECT_THAT(latest.summary, testing::Not(HasSubstr("consumer")));
}

TEST_F(Watching, ADeadlockIsAStallThatNamesWhatTheThreadsRun) {
  const Pool& pool = make_pool("orders", {.max_pool_size = 2, .rejection = Rejection::block});
  wedge(pool, 2, {.name = "parent"});
  offer(pool, 3);
  EXPECT_EQ(pass(31s), Said{"orders PoolStalled firing"});
  EXPECT_THAT(latest.summary, HasSubstr("3 tasks queued"));
  EXPECT_THAT(latest.summary, HasSubstr("\"parent\""));
  EXPECT_EQ(latest.details.at("diagnosis"), "stuck");
}

TEST_F(Watching, ThresholdsBelongToAPoolAndChangeLive) {
  for (const char* name : {"a", "b"}) {
    const Pool& pool = make_pool(name, {.max_pool_size = 1});
    wedge(pool, 1);
  }
  EXPECT_EQ(pass(5s), Said{});
  pools.back()->reconfigure({.alerts = {.task_stuck = {.threshold = 3s}}});
  EXPECT_EQ(pass(1s), Said{"b TaskStuck firing"});
}

TEST_F(Watching, ADestroyedPoolResolvesAndItsNamesakeStartsAfresh) {
  overrun("orders", 1);
  ASSERT_EQ(pass(1s), Said{"orders TasksRejected firing"});
  release();
  pools.clear();
  make_pool("orders", {});
  EXPECT_EQ(pass(1s), Said{"orders TasksRejected resolved"});
  EXPECT_THAT(latest.summary, HasSubstr("The pool was destroyed"));
  EXPECT_LE(watcher->history(*pools.back()).samples().size(), 3);
}

TEST_F(Watching, WhatFiresIsResolvedWhenTheWatchingEnds) {
  overrun("orders", 1);
  ASSERT_EQ(pass(1s), Said{"orders TasksRejected firing"});
  watcher.reset();
  EXPECT_EQ(heard(), Said{"orders TasksRejected resolved"});
}

TEST_F(Watching, EachAlertIsAMetricFromTheStart) {
  const auto firing = [&] {
    std::map<std::string, double> values;
    for (const auto& family : watcher->collect()) {
      for (const auto& series : family.metric) {
        values[family.name + " " + series.label.at(1).value] = series.gauge.value;
      }
    }
    return values;
  };
  overrun("orders", 1);
  EXPECT_THAT(firing(),
              testing::AllOf(testing::SizeIs(7), testing::Each(testing::Pair(testing::_, 0))));
  pass(1s);
  EXPECT_EQ(firing().at("dynpool_alert_firing TasksRejected"), 1);

  watcher->visit(*pools.back(), [&](watch::WatchedPool& watched) {
    watched.alerts().silence(Alert::task_stuck, Silence{.until = clock->now() + 1h});
  });
  EXPECT_EQ(firing().at("dynpool_alert_silenced TaskStuck"), 1);
}

}  // namespace
}  // namespace dynpool
