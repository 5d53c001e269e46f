// What each alert fires on, and what it leaves alone.

#include <gmock/gmock.h>

#include "metrics/imagined_pool.hpp"

namespace dynpool {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class AlertRules : public test::ImaginedPool {
 protected:
  /// Five minutes with every thread and queue slot taken.
  Said run_full(Rejection policy, std::int64_t capacity, std::optional<Reason> turned_away) {
    stats.settings.rejection = policy;
    stats.queued = stats.settings.queue_capacity = capacity;
    stats.oldest_queued = capacity > 0 ? 8s : 0s;
    stats.active = 4;
    return pass(5min, [&] {
      if (turned_away) reject(*turned_away, 500);
    });
  }
};

TEST_F(AlertRules, ABusyHealthyPoolIsQuiet) {
  std::int64_t tick = 0;
  EXPECT_EQ(pass(10min,
                 [&] {
                   const bool burst = ++tick % 20 < 3;
                   stats.active = burst || tick % 2 == 0 ? 4 : 3;
                   stats.queued = burst ? 95 : 10;
                   stats.oldest_queued = burst ? 1200ms : 50ms;
                   stats.oldest_active = 5s;
                   ++stats.failed;
                 }),
            Said{});
}

TEST_F(AlertRules, ABurstOfRejectionsFiresAtTheNextSnapshotAndResolves) {
  reject(Reason::saturated, 3);
  EXPECT_EQ(pass(step), Said{"TasksRejected fired"});
  EXPECT_THAT(summary, AllOf(HasSubstr("rejected 3 tasks"), HasSubstr("4 running (maxPoolSize)")));
  EXPECT_EQ(pass(13s), Said{"TasksRejected resolved"});
}

TEST_F(AlertRules, AHundredThousandRejectionsGiveOneNotice) {
  EXPECT_EQ(pass(50s, [&] { reject(Reason::saturated, 1000); }), Said{"TasksRejected fired"});
}

TEST_F(AlertRules, RejectionsBeforeTheStartOrAfterShutdownAreNotNews) {
  reject(Reason::saturated, 10);
  tracker = AlertTracker{stats};
  reject(Reason::shutdown, 10);
  EXPECT_EQ(pass(5s), Said{});
}

TEST_F(AlertRules, AChangeOfPolicyDoesNotBlameEarlierDiscards) {
  stats.settings.rejection = Rejection::discard;
  EXPECT_EQ(pass(5s, [&] { reject(Reason::saturated, 10); }), Said{});
  stats.settings.rejection = Rejection::abort;
  EXPECT_EQ(pass(5s), Said{});
}

TEST_F(AlertRules, AThreadThatCannotStartIsNewsUnderAnyPolicy) {
  stats.settings.rejection = Rejection::discard;
  stats.thread_start_failures = 2;
  reject(Reason::no_thread, 1);
  EXPECT_EQ(pass(step), Said{"TasksRejected fired"});
  EXPECT_THAT(summary, HasSubstr("failed to start a thread 2 times"));
}

TEST_F(AlertRules, ALongQueueThatHidesTheMaximumIsSaidToDoSo) {
  stats.settings = {.core_pool_size = 2, .max_pool_size = 32, .queue_capacity = 100'000};
  stats.threads = stats.active = 2;
  const auto overload = [&] {
    stats.queued += 100;
    stats.oldest_queued += 300ms;
  };
  EXPECT_EQ(pass(2min, overload), Said{"QueueWaitHigh fired"});
  EXPECT_THAT(summary, AllOf(HasSubstr("waited 4.2s"), HasSubstr("2 of at most 32"),
                             HasSubstr("maximum never applies")));
}

TEST_F(AlertRules, ALongWaitAtTheMaximumDoesNotBlameTheQueue) {
  stats.active = 4;
  stats.queued = 10;
  stats.oldest_queued = 2s;
  EXPECT_EQ(pass(6s), Said{"QueueWaitHigh fired"});
  EXPECT_THAT(summary, Not(HasSubstr("never applies")));
}

TEST_F(AlertRules, AMinuteWithNoThreadToSpareFiresAndAHigherMaximumResolves) {
  stats.active = 4;
  EXPECT_EQ(pass(1min), Said{});
  EXPECT_EQ(pass(step), Said{"ThreadsSaturated fired"});
  EXPECT_THAT(summary, HasSubstr("4 threads was 100% busy"));
  stats.settings.max_pool_size = 5;
  EXPECT_EQ(pass(3s), Said{"ThreadsSaturated resolved"});
}

TEST_F(AlertRules, FailuresFireWithTheNameThatFailsMost) {
  stats.named = {{.name = "lookup"}, {.name = "charge-card"}};
  EXPECT_EQ(pass(15s, [&] { stats.named[1].failed = stats.failed += 50; }),
            Said{"TasksFailing fired"});
  EXPECT_THAT(summary, AllOf(HasSubstr("(50%)"), HasSubstr("\"charge-card\"")));
  EXPECT_EQ(pass(15s), Said{"TasksFailing resolved"});
}

TEST_F(AlertRules, ASlowPoolFiresOnItsThirdFailureAndNotItsFirst) {
  finishing = 0;
  for (const Said& expected : {Said{}, Said{}, Said{"TasksFailing fired"}}) {
    EXPECT_EQ(pass(1s), Said{});
    ++stats.failed;
    EXPECT_EQ(pass(1min), expected);
  }
  EXPECT_EQ(pass(5min), Said{"TasksFailing resolved"});
}

TEST_F(AlertRules, AStuckTaskIsNamedAndOthersAreNot) {
  workers = {{11, true, "quick", false, 1s},
             {12, true, "export", false, 61s},
             {13, true, "consumer", true, 1h},
             {14, false, "", false, 0s}};
  stats.oldest_active = 61s;
  EXPECT_EQ(pass(step), Said{"TaskStuck fired"});
  EXPECT_THAT(summary, testing::EndsWith("Still running: \"export\" for 1m1s on thread 12."));
}

TEST_F(AlertRules, AStallSaysWhatTheThreadsRun) {
  workers = {{11, true, "parent", false, 30s},
             {12, true, "", false, 31s},
             {13, true, "parent", false, 32s}};
  finishing = 0;
  stats.queued = 5;
  EXPECT_EQ(pass(29s), Said{});
  EXPECT_EQ(pass(1s), Said{"PoolStalled fired"});
  EXPECT_THAT(summary, AllOf(HasSubstr("5 tasks queued"),
                             HasSubstr("\"parent\" for 32s on thread 13 and 1 other; "
                                       "an unnamed task for 31s on thread 12.")));
  finishing = 1;
  EXPECT_EQ(pass(3s), Said{"PoolStalled resolved"});
}

TEST_F(AlertRules, AStallOfManyKindsOfTaskStaysShort) {
  for (int id = 0; id < 500; ++id)
    workers.push_back({id, true, std::to_string(id % 32), false, 1s});
  finishing = 0;
  stats.queued = 1;
  EXPECT_EQ(pass(30s), Said{"PoolStalled fired"});
  EXPECT_THAT(summary, testing::EndsWith("; and 27 more names."));
}

TEST_F(AlertRules, TimeSpentIdleIsNoStall) {
  finishing = 0;
  EXPECT_EQ(pass(5min), Said{});
  stats.queued = 1;
  EXPECT_EQ(pass(29s), Said{});
}

TEST_F(AlertRules, AHandOffWithCallerRunsIsQuiet) {
  EXPECT_EQ(run_full(Rejection::caller_runs, 0, Reason::caller_runs), Said{});
}

TEST_F(AlertRules, AQueueThatOverflowsOntoItsCallersIsNot) {
  EXPECT_EQ(run_full(Rejection::caller_runs, 100, Reason::caller_runs),
            (Said{"QueueSaturated fired", "QueueWaitHigh fired", "ThreadsSaturated fired"}));
}

TEST_F(AlertRules, ARefresherThatDiscardsIsQuiet) {
  EXPECT_EQ(run_full(Rejection::discard, 10, Reason::saturated), Said{});
  EXPECT_EQ(run_full(Rejection::discard_oldest, 10, Reason::evicted), Said{});
}

TEST_F(AlertRules, APipelineHeldBackByBlockIsQuietUntilItTimesOutOrStalls) {
  stats.blocked_submitters = 2;
  EXPECT_EQ(run_full(Rejection::block, 0, std::nullopt), Said{});
  EXPECT_EQ(run_full(Rejection::block, 100, std::nullopt), Said{});
  stats.queued = finishing = 0;
  EXPECT_EQ(pass(30s), Said{"PoolStalled fired"});
  reject(Reason::saturated, 1);
  EXPECT_EQ(pass(step), Said{"TasksRejected fired"});
}

TEST_F(AlertRules, AQueueThatIsMeantToBeFullIsHeardOfOnceItStopsMoving) {
  for (const Rejection policy : {Rejection::block, Rejection::discard, Rejection::discard_oldest}) {
    EXPECT_EQ(run_full(policy, 100, std::nullopt), Said{});
    finishing = 0;
    EXPECT_EQ(pass(5s), Said{"QueueSaturated fired"});
    EXPECT_THAT(summary, HasSubstr("No task has finished for 5s"));
    finishing = 50;
    EXPECT_EQ(pass(10s), Said{"QueueSaturated resolved"});
  }
}

TEST_F(AlertRules, APipelineOfSlowTasksHasNotStoppedBetweenTwoOfThem) {
  const auto ten_seconds = std::ranges::find(Histogram::bounds, 10s) - Histogram::bounds.begin();
  stats.run.buckets.at(static_cast<std::size_t>(ten_seconds)) = 1;
  stats.settings.rejection = Rejection::block;
  stats.queued = 100;
  finishing = 0;
  std::int64_t tick = 0;
  EXPECT_EQ(pass(5min, [&] { stats.completed += ++tick % 20 == 0 ? 1 : 0; }), Said{});
}

TEST_F(AlertRules, DiscardsFarBeyondTheUsualFireForAsLongAsTheyLast) {
  stats.settings.rejection = Rejection::discard;
  EXPECT_EQ(pass(5min, [&] { reject(Reason::saturated, 5); }), Said{});
  EXPECT_EQ(pass(10s, [&] { reject(Reason::saturated, 500); }), Said{"TasksRejected fired"});
  EXPECT_THAT(summary, HasSubstr("used to lose at most 9"));
  EXPECT_EQ(pass(30min, [&] { reject(Reason::saturated, 500); }), Said{});
  EXPECT_EQ(pass(15s, [&] { reject(Reason::saturated, 5); }), Said{"TasksRejected resolved"});
}

TEST_F(AlertRules, DiscardsThatDoubleOrComeInOneBurstAreQuiet) {
  stats.settings.rejection = Rejection::discard;
  EXPECT_EQ(pass(5min), Said{});
  reject(Reason::saturated, 100'000);
  EXPECT_EQ(pass(1min), Said{});
  EXPECT_EQ(pass(20min, [&] { reject(Reason::saturated, 100); }), Said{});
  EXPECT_EQ(pass(5min, [&] { reject(Reason::saturated, 200); }), Said{});
}

TEST_F(AlertRules, AThresholdOfItsOwnMakesAnAlertApplyUnderEveryPolicy) {
  stats.settings.alerts.tasks_rejected.threshold = 100;
  stats.settings.alerts.queue_saturated.threshold = 0.9;
  EXPECT_EQ(run_full(Rejection::discard, 10, Reason::saturated),
            (Said{"TasksRejected fired", "QueueSaturated fired"}));
}

TEST_F(AlertRules, ConsumersMarkedLongRunningAreQuiet) {
  finishing = 0;
  for (const int consumers : {4, 3}) {
    stats.active = stats.long_running = consumers;
    EXPECT_EQ(pass(5min), Said{});
  }
}

}  // namespace
}  // namespace dynpool
