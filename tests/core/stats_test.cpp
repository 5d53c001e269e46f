#include "accounting/worker_counters.hpp"
#include "core/fixture.hpp"

namespace dynpool::test {
namespace {

class Measuring : public testing::Test {
 public:
  std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
  Pool pool{"pool", sizes(1, 1, 3), {.clock = clock}};
};

TEST(Histogram, EachBoundIsTheLastValueOfItsBucket) {
  EXPECT_EQ(detail::bucket_of(0), 0U);
  for (std::size_t bucket = 0; const Duration bound : Histogram::bounds) {
    EXPECT_EQ(detail::bucket_of(bound.count()), bucket);
    EXPECT_EQ(detail::bucket_of(bound.count() + 1), ++bucket);
  }
  EXPECT_EQ(detail::bucket_of(INT64_MAX), Histogram::bounds.size());
}

TEST_F(Measuring, WaitRunBusyAndAgeFollowTheClock) {
  Gate gate;
  gate.occupy(pool, 1, {.name = "slow"});
  Future<void> queued = pool.submit(nothing);
  clock->advance(2s);
  Stats stats = pool.stats();
  EXPECT_EQ(stats.busy_seconds, 2);
  EXPECT_EQ(stats.oldest_queued, 2s);
  EXPECT_EQ(stats.oldest_active, 2s);
  const WorkerInfo worker = pool.workers().at(0);
  EXPECT_EQ(worker.task, "slow");
  EXPECT_EQ(worker.running_for, 2s);

  gate.open();
  queued.get();
  pool.shutdown();
  ASSERT_TRUE(pool.await_termination(patience));
  stats = pool.stats();  // the worker has gone, and its share has not
  EXPECT_EQ(stats.wait.sum_seconds, 2);
  EXPECT_EQ(stats.run.sum_seconds, 2);
  EXPECT_EQ(stats.run.buckets.at(detail::bucket_of(2'000'000'000)), 1);
  EXPECT_EQ(stats.busy_seconds, 2);
  EXPECT_GT(stats.cpu_seconds, 0);
  EXPECT_EQ(stats.peaks.run, 2s);
}

TEST_F(Measuring, ARunStartsNoEarlierThanItsTaskWasQueued) {
  pool.prestart();
  clock->advance(70s);
  pool.submit(nothing).get();
  EXPECT_EQ(pool.stats().run.sum_seconds, 0);
}

TEST_F(Measuring, ASlowErrorHandlerAddsToTheNextTasksWaitAndNotToItsRun) {
  Pool slow{"slow",
            sizes(1, 1, 3),
            {.on_error = [&](const TaskInfo&, const std::exception_ptr&) { clock->advance(5s); },
             .clock = clock}};
  Gate gate;
  gate.occupy(slow, 1);
  slow.post([] { throw std::range_error{"range"}; });
  Future<void> next = slow.submit(nothing);
  gate.open();
  next.get();
  EXPECT_EQ(slow.stats().run.sum_seconds, 0);
  EXPECT_EQ(slow.stats().wait.sum_seconds, 5);
}

TEST_F(Measuring, TheQueueCountsAsFullUntilATaskFinishes) {
  Gate gate;
  gate.occupy(pool, 1);
  gate.fill(pool, 2);
  clock->advance(1s);
  gate.fill(pool, 1);
  clock->advance(2s);
  EXPECT_EQ(pool.stats().queue_full_seconds, 2);
  clock->advance(3s);
  gate.open();
  ASSERT_TRUE(eventually([&] { return !pool.workers().at(0).active && gate.arrived() == 4; }));
  clock->advance(10s);
  EXPECT_EQ(pool.stats().queue_full_seconds, 5);
}

TEST_F(Measuring, APeakShowsForAMinuteHoweverBriefItWas) {
  pool.reconfigure(sizes(4, 4, 100));
  pool.prestart();
  pool.submit(nothing).get();
  EXPECT_EQ(pool.stats().peaks.active, 1);
  {
    Gate gate;
    gate.fill(pool, 4 + 13);
  }
  ASSERT_TRUE(comes_to_rest(pool));
  clock->advance(59s);
  EXPECT_EQ(pool.stats().peaks.active, 4);
  EXPECT_EQ(pool.stats().peaks.queued, 13);
  clock->advance(11s);
  EXPECT_EQ(pool.stats().peaks.queued, 0);
}

TEST_F(Measuring, NamesAreCappedAndAlwaysPrintable) {
  const auto run = [&](const std::string& name) { pool.submit({.name = name}, nothing).get(); };
  for (const char* name : {"订单", "\xff\n", "\\xff\\x0a", "\xed\xa0\x80"}) run(name);
  for (int i = 0; i < 40; ++i) run("task " + std::to_string(i));
  run("订单");

  const Stats stats = pool.stats();
  ASSERT_EQ(stats.named.size(), max_task_names + 1);
  EXPECT_EQ(stats.named[0].name, other_task_name);
  EXPECT_EQ(stats.named[0].run.count(), 12);
  EXPECT_EQ(stats.named[1].name, "订单");
  EXPECT_EQ(stats.named[1].run.count(), 2);
  EXPECT_EQ(stats.named[2].name, "\\xff\\x0a");
  EXPECT_EQ(stats.named[3].name, "\\x5cxff\\x5cx0a");
  EXPECT_EQ(stats.named[4].name, "\\xed\\xa0\\x80");
  EXPECT_EQ(stats.run.count(), 45);
}

}  // namespace
}  // namespace dynpool::test
