#include <pthread.h>

#include <random>

#include "core/fixture.hpp"

namespace dynpool::test {
namespace {

class Timers : public testing::Test {
 public:
  /// Adds the seconds since the test began to `runs`.
  auto note_time() {
    return [this] { runs.add((pool.now() - began) / 1s); };
  }
  /// Advances the clock once the series is back among the timers.
  void advance_when_pending(Duration step) {
    ASSERT_TRUE(reaches(pool, &Stats::timers, 1));
    clock->advance(step);
  }

  Log<std::int64_t> runs;
  Log<std::string> errors;
  std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
  TimePoint began = clock->now();
  Pool pool{"pool", presets::single(), reporting_to(errors, clock)};
};

TEST_F(Timers, NothingRunsEarlyAndHugeDelaysSaturate) {
  Future<void> soon = pool.schedule_after(10s, note_time());
  Future<void> never = pool.schedule_after(std::chrono::hours::max(), note_time());
  clock->advance(10s - 1ns);
  pool.schedule_at(began, nothing).get();  // the timer thread has seen the new time
  EXPECT_FALSE(soon.ready());
  clock->advance(1ns);
  soon.get();
  EXPECT_THAT(runs.items(), ElementsAre(10));
  EXPECT_TRUE(never.cancel());
}

TEST(RealTimers, RunNoEarlierThanTheSteadyClockSays) {
  Pool pool{"pool"};
  const TimePoint due = std::chrono::steady_clock::now() + 5ms;
  EXPECT_GE(pool.schedule_at(due, std::chrono::steady_clock::now).get(), due);
}

TEST_F(Timers, FireByTimeAndThenInSubmissionOrderWhateverIsCancelled) {
  std::mt19937 random{1};
  std::vector<std::int64_t> expected;
  std::vector<Future<void>> to_cancel;
  for (std::int64_t serial = 0; serial < 900; ++serial) {
    const auto second = static_cast<std::int64_t>(random() % 20 + 1);
    Future<void> timer = pool.schedule_after(second * 1s, runs.adder(second * 1000 + serial));
    if (random() % 3 == 0) {
      to_cancel.push_back(std::move(timer));
    } else {
      expected.push_back(second * 1000 + serial);
    }
  }
  for (const Future<void>& timer : to_cancel) EXPECT_TRUE(timer.cancel());
  clock->advance(20s);
  ASSERT_TRUE(runs.reaches(expected.size()));
  std::ranges::sort(expected);
  EXPECT_EQ(runs.items(), expected);
}

TEST_F(Timers, FixedRateCountsFromThePlanAndFixedDelayFromTheFinish) {
  const auto takes_3s = [this, note = note_time()] {
    note();
    clock->advance(3s);
  };
  Future<void> rate = pool.schedule_at_fixed_rate(10s, takes_3s);
  advance_when_pending(10s);
  ASSERT_TRUE(runs.reaches(1));
  advance_when_pending(7s);
  ASSERT_TRUE(runs.reaches(2));
  rate.cancel();
  EXPECT_EQ(drop_of(rate), Reason::cancelled);

  pool.schedule_with_fixed_delay(10s, {.initial_delay = 0s}, takes_3s);
  ASSERT_TRUE(runs.reaches(3));
  advance_when_pending(9s);
  pool.schedule_at(began, nothing).get();
  advance_when_pending(1s);
  ASSERT_TRUE(runs.reaches(4));
  EXPECT_THAT(runs.items(), ElementsAre(10, 20, 23, 36));
}

TEST_F(Timers, RunsNeverOverlapAndMissedTicksAreSkippedAndCounted) {
  pool.reconfigure(presets::fixed(4));
  Gate gate;
  pool.schedule_at_fixed_rate(10s, {.initial_delay = 0s}, gate.task());
  ASSERT_TRUE(eventually([&] { return gate.arrived() == 1; }));
  clock->advance(35s);
  pool.schedule_at(began, nothing).get();
  EXPECT_EQ(gate.arrived(), 1);
  gate.open();
  advance_when_pending(5s);
  EXPECT_TRUE(eventually([&] { return gate.arrived() == 2; }));
  EXPECT_EQ(pool.stats().missed_ticks, 3);
}

TEST_F(Timers, AThrowIsReportedAndTheSeriesGoesOnUnlessToldToStop) {
  const auto throws = [] { throw std::range_error{"tick"}; };
  Future<void> stops =
      pool.schedule_at_fixed_rate(1s, {.initial_delay = 0s, .stop_on_error = true}, throws);
  EXPECT_THROW(stops.get(), std::range_error);

  pool.schedule_at_fixed_rate(1s, {.initial_delay = 0s}, throws);
  advance_when_pending(0s);
  ASSERT_TRUE(errors.reaches(1));
  advance_when_pending(1s);
  ASSERT_TRUE(errors.reaches(2));
  EXPECT_EQ(pool.stats().failed, 3);
}

TEST_F(Timers, AFullPoolRejectsATickButNeitherEndsTheSeriesNorUsesTheTimerThread) {
  pool.reconfigure(sizes(1, 1, 0));
  Gate gate;
  gate.occupy(pool, 1);
  for (const auto policy : {Rejection::block, Rejection::caller_runs}) {
    pool.reconfigure({.rejection = policy});
    std::array<char, 16> thread{};
    const auto note_thread = [&] { pthread_getname_np(pthread_self(), thread.data(), 16); };
    Future<void> once =
        pool.schedule_after(1s, [capture = on_destruction(note_thread)] { FAIL(); });
    clock->advance(1s);
    EXPECT_EQ(drop_of(once), Reason::saturated);
    EXPECT_STREQ(thread.data(), "dynpool-chores");
  }
  pool.schedule_at_fixed_rate(1s, note_time());
  advance_when_pending(1s);
  ASSERT_TRUE(reaches(pool, &Stats::missed_ticks, 1));
  gate.open();
  ASSERT_TRUE(comes_to_rest(pool));
  advance_when_pending(1s);
  ASSERT_TRUE(runs.reaches(1));
  EXPECT_THAT(errors.items(), ElementsAre("the task never ran: saturated"));
}

TEST_F(Timers, AreBoundedAndLeaveAtOnceWhenCancelled) {
  pool.reconfigure({.timer_capacity = 1});
  const Future<void> first = pool.schedule_after(1h, nothing);
  EXPECT_THROW(pool.schedule_after(1h, nothing), Rejected);
  EXPECT_TRUE(first.cancel());
  EXPECT_EQ(pool.stats().timers, 0);
  pool.schedule_after(1h, nothing);
  EXPECT_THROW(pool.schedule_at_fixed_rate(0s, nothing), std::invalid_argument);
}

TEST_F(Timers, AMillionCanBePending) {
  constexpr int count = 1'000'000;
  for (int i = 1; i <= count; ++i) pool.schedule_after(i * 1s, runs.adder(i));
  EXPECT_EQ(pool.stats().timers, count);
  clock->advance(3s);
  ASSERT_TRUE(runs.reaches(3));
  pool.shutdown();
  EXPECT_THAT(runs.items(), ElementsAre(1, 2, 3));
  EXPECT_EQ(pool.stats().dropped_for(Reason::shutdown), count - 3);
}

TEST_F(Timers, ShutdownRunsThoseThatAreDueAndWaitsForNoOthers) {
  Future<void> later = pool.schedule_after(1h, nothing);
  Future<void> series = pool.schedule_at_fixed_rate(1h, nothing);
  Future<void> due = pool.schedule_after(0s, nothing);
  pool.shutdown();
  EXPECT_TRUE(pool.await_termination(patience));
  EXPECT_EQ(drop_of(due), std::nullopt);
  EXPECT_EQ(drop_of(later), Reason::shutdown);
  EXPECT_EQ(drop_of(series), Reason::shutdown);
  EXPECT_THROW(pool.schedule_after(1s, nothing), Rejected);
}

using Deadlines = Timers;

TEST_F(Deadlines, ATaskExpiresOnTimeEvenInAWedgedPool) {
  Gate gate;
  gate.occupy(pool, 1);
  Future<void> past = pool.submit({.deadline = began}, note_time());
  Future<void> tight = pool.submit({.deadline = began + 1s}, note_time());
  Future<void> loose = pool.submit({.deadline = began + 2s}, note_time());
  clock->advance(1s);
  EXPECT_EQ(drop_of(past), Reason::expired);
  EXPECT_EQ(drop_of(tight), Reason::expired);
  EXPECT_EQ(pool.stats().queued, 1);
  gate.open();
  loose.get();
  EXPECT_THAT(runs.items(), ElementsAre(1));
  EXPECT_EQ(pool.stats().dropped_for(Reason::expired), 2);
}

TEST_F(Deadlines, TheQueueTimeoutIsLiveAndCoversEveryQueuedTask) {
  Gate gate;
  gate.occupy(pool, 1, {.key = 1});
  pool.post(note_time());
  Future<void> held = pool.submit({.key = 1}, note_time());
  clock->advance(5s);
  Future<void> younger = pool.submit(note_time());
  pool.reconfigure({.queue_timeout = 5s});
  EXPECT_EQ(drop_of(held), Reason::expired);
  EXPECT_TRUE(reaches(pool, &Stats::queued, 1));
  clock->advance(5s);
  EXPECT_EQ(drop_of(younger), Reason::expired);

  Future<void> after_a_lull = pool.submit(note_time());
  clock->advance(5s);
  EXPECT_EQ(drop_of(after_a_lull), Reason::expired);
  EXPECT_THAT(runs.items(), ElementsAre());
}

TEST_F(Deadlines, TheRunTimeoutIsLiveAndSparesLongRunningTasks) {
  pool.reconfigure(presets::fixed(2));
  std::atomic<int> started = 0;
  const auto until_stopped = [&](const std::stop_token& stop) {
    ++started;
    wait_for_stop(stop);
  };
  Future<void> spared = pool.submit({.long_running = true}, until_stopped);
  Future<void> slow = pool.submit(until_stopped);
  ASSERT_TRUE(eventually([&] { return started == 2; }));
  clock->advance(1min);
  pool.reconfigure({.run_timeout = 1min});
  slow.get();
  EXPECT_FALSE(spared.ready());
  spared.cancel();
  spared.get();
}

}  // namespace
}  // namespace dynpool::test
