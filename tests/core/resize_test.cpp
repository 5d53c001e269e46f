#include <thread>

#include "core/fixture.hpp"

namespace dynpool::test {
namespace {

TEST(Resize, IsOneAtomicVersionedStepThatWaitsForNoTask) {
  Pool pool{"pool", sizes(2, 4, 8)};
  Gate gate;
  gate.occupy(pool, 2);
  const std::jthread reader{[&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const Settings settings = pool.settings();
      ASSERT_LE(settings.core_pool_size, settings.max_pool_size);
    }
  }};
  for (int round = 0; round < 50; ++round) {
    EXPECT_EQ(pool.reconfigure({.core_pool_size = 16, .max_pool_size = 32}).max_pool_size, 32);
    EXPECT_EQ(pool.reconfigure({.core_pool_size = 1, .max_pool_size = 1}).core_pool_size, 1);
  }
  EXPECT_EQ(pool.stats().settings_version, 101);
}

TEST(Resize, RaisingCoreStartsOneWorkerForEachQueuedTask) {
  Pool pool{"pool", sizes(1, 10, 10)};
  Gate gate;
  gate.occupy(pool, 1);
  gate.fill(pool, 4);
  pool.reconfigure({.core_pool_size = 3});
  EXPECT_EQ(pool.stats().threads, 3);
  pool.reconfigure({.core_pool_size = 10});
  EXPECT_EQ(pool.stats().threads, 5);
  EXPECT_TRUE(eventually([&] { return gate.arrived() == 5; }));
}

TEST(Resize, RaisingMaxStartsWorkersIfTheQueueIsFullOrThreadsComeFirst) {
  const auto threads_after_raise = [](int queued, Growth growth) {
    Pool pool{"pool", {.max_pool_size = 1, .queue_capacity = 4, .growth = growth}};
    Gate gate;
    gate.occupy(pool, 1);
    gate.fill(pool, queued);
    pool.reconfigure({.max_pool_size = 4});
    return pool.stats().threads;
  };
  EXPECT_EQ(threads_after_raise(3, Growth::queue_first), 1);
  EXPECT_EQ(threads_after_raise(4, Growth::queue_first), 4);
  EXPECT_EQ(threads_after_raise(2, Growth::threads_first), 3);
}

TEST(Resize, LoweringMaxRetiresTheIdleNowAndTheBusyAfterTheirTasks) {
  Pool pool{"pool", sizes(6, 6, 2)};
  Gate gate;
  pool.prestart();
  gate.occupy(pool, 3);
  pool.reconfigure({.core_pool_size = 1, .max_pool_size = 1});
  EXPECT_TRUE(reaches(pool, &Stats::threads, 3));

  Gate later;
  later.fill(pool, 2);  // the queue's own bound decides
  EXPECT_EQ(rejection_of_post(pool), Reason::saturated);
  gate.open();
  EXPECT_TRUE(reaches(pool, &Stats::threads, 1));
  EXPECT_TRUE(eventually([&] { return later.arrived() == 1; }));
  EXPECT_EQ(pool.stats().queued, 1);
}

TEST(Resize, ShrinkingTheQueueDropsNothingAndQueuesNothingUntilThereIsRoom) {
  Pool pool{"pool", sizes(1, 1, 3)};
  Gate gate;
  gate.occupy(pool, 1);
  std::vector<Future<void>> queued(3);
  for (Future<void>& future : queued) future = pool.submit(nothing);

  pool.reconfigure({.queue_capacity = 2});
  EXPECT_EQ(pool.stats().queued, 3);
  EXPECT_FALSE(pool.try_post(nothing));
  queued[0].cancel();
  EXPECT_FALSE(pool.try_post(nothing));
  queued[1].cancel();
  EXPECT_TRUE(pool.try_post(nothing));
  gate.open();
  queued[2].get();
}

TEST(Resize, CapacityGoesToAndFromZero) {
  Pool pool{"pool", sizes(1, 1, 0)};
  Gate gate;
  gate.occupy(pool, 1);
  EXPECT_FALSE(pool.try_post(nothing));
  pool.reconfigure({.queue_capacity = 5});
  Future<void> queued = pool.submit(nothing);
  pool.reconfigure({.queue_capacity = 0});
  EXPECT_FALSE(pool.try_post(nothing));
  gate.open();
  queued.get();
  EXPECT_TRUE(pool.try_post(nothing));
}

class KeepAlive : public testing::Test {
 public:
  /// Brings the pool to three idle threads.
  KeepAlive() {
    Gate gate;
    gate.occupy(pool, 3);
    gate.open();
    EXPECT_TRUE(comes_to_rest(pool));
  }

  std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
  Pool pool{"pool", sizes(1, 3, 0), {.clock = clock}};
};

TEST_F(KeepAlive, SurplusWorkersRetireAfterItAndCoreIsACount) {
  clock->advance(59s);
  pool.submit(nothing).get();  // this worker's idle time starts again
  EXPECT_EQ(pool.stats().threads, 3);
  clock->advance(1s);
  EXPECT_TRUE(reaches(pool, &Stats::threads, 1));
  clock->advance(1h);
  pool.submit(nothing).get();
  EXPECT_EQ(pool.stats().threads, 1);
  EXPECT_EQ(pool.stats().largest_threads, 3);
}

TEST_F(KeepAlive, ANewValueCountsFromWhenTheWorkerBecameIdle) {
  clock->advance(30s);
  pool.reconfigure({.keep_alive = 40s});
  clock->advance(10s);
  EXPECT_TRUE(reaches(pool, &Stats::threads, 1));
}

TEST_F(KeepAlive, AChangeToTheSameValuesDoesNothing) {
  clock->advance(59s);
  pool.reconfigure({.max_pool_size = 3, .keep_alive = 60s});
  EXPECT_EQ(pool.stats().settings_version, 1);
  clock->advance(1s);
  EXPECT_TRUE(reaches(pool, &Stats::threads, 1));
}

TEST_F(KeepAlive, WithCoreTimeoutThePoolReachesZeroAndComesBack) {
  pool.reconfigure({.allow_core_timeout = true});
  clock->advance(60s);
  EXPECT_TRUE(reaches(pool, &Stats::threads, 0));
  EXPECT_EQ(pool.submit([] { return 1; }).get(), 1);
}

TEST_F(KeepAlive, AHugeOneSaturates) {
  EXPECT_EQ(pool.reconfigure({.keep_alive = std::chrono::hours::max()}).keep_alive,
            Duration::max());
  clock->advance(24h * 365);
  pool.submit(nothing).get();
  EXPECT_EQ(pool.stats().threads, 3);
}

}  // namespace
}  // namespace dynpool::test
