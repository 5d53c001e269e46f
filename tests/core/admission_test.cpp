#include <barrier>
#include <functional>
#include <thread>

#include "core/fixture.hpp"

namespace dynpool::test {
namespace {

TEST(Admission, AnEmptyCallableIsAnArgumentError) {
  Pool pool{"pool"};
  EXPECT_THROW(pool.post(std::function<void()>{}), std::invalid_argument);
  EXPECT_THROW(pool.submit(static_cast<int (*)()>(nullptr)), std::invalid_argument);
  EXPECT_THROW(pool.post({.priority = 101}, nothing), std::invalid_argument);
  EXPECT_EQ(pool.stats().submitted, 0);
}

TEST(Admission, ANewPoolHasNoThreadsAndPrestartAddsTheMissingOnes) {
  Pool pool{"pool", sizes(3, 5, 1)};
  EXPECT_EQ(pool.stats().threads, 0);
  pool.submit(nothing).get();
  EXPECT_EQ(pool.prestart(), 2);
  EXPECT_EQ(pool.prestart(), 0);
  EXPECT_EQ(pool.stats().threads, 3);
}

TEST(Admission, BelowCoreEachSubmissionStartsAThread) {
  for (const Growth growth : {Growth::queue_first, Growth::threads_first}) {
    Pool pool{"pool", {.core_pool_size = 3, .max_pool_size = 5, .growth = growth}};
    for (const int threads : {1, 2, 3, 3}) {
      pool.submit(nothing).get();
      EXPECT_EQ(pool.stats().threads, threads);
    }
  }
}

TEST(Admission, AtCoreWorkQueuesAndThenTheNewTaskStartsAThread) {
  Pool pool{"pool", sizes(1, 2, 2)};
  Gate gate;
  gate.occupy(pool, 1);
  gate.fill(pool, 2);
  EXPECT_EQ(pool.stats().threads, 1);
  EXPECT_EQ(pool.stats().queued, 2);

  EXPECT_EQ(pool.submit([] { return 42; }).get(), 42);  // ahead of the two that are queued
  EXPECT_EQ(pool.stats().threads, 2);
}

TEST(Admission, ExactlyMaxPlusCapacityFitWhoeverIsParked) {
  for (const auto& [core, max, queue] : {std::array{2, 5, 3}, {2, 4, 10}, {0, 3, 2}, {4, 4, 0}}) {
    for (const bool prestart : {false, true}) {
      Pool pool{"pool", sizes(core, max, queue)};
      Gate gate;
      if (prestart) pool.prestart();
      gate.fill(pool, max + queue);
      EXPECT_EQ(rejection_of_post(pool), Reason::saturated);
      EXPECT_LE(pool.stats().queued, queue);
      EXPECT_TRUE(eventually([&, threads = max] { return gate.arrived() == threads; }));
    }
  }
}

TEST(Admission, WhenGetReturnsTheTaskIsGoneCountedAndItsPlaceFree) {
  Pool pool{"pool", sizes(20, 20, 0)};
  for (int round = 1; round <= 200; ++round) {
    const auto capture = std::make_shared<int>();
    std::vector<Future<void>> futures;
    futures.reserve(20);
    for (int i = 0; i < 20; ++i) futures.push_back(pool.submit([capture] {}));
    for (Future<void>& future : futures) future.get();

    const Stats stats = pool.stats();
    ASSERT_EQ(capture.use_count(), 1);
    ASSERT_EQ(stats.active, 0);
    ASSERT_EQ(stats.completed, 20 * round);
    ASSERT_EQ(stats.run.count(), 20 * round);
  }
}

TEST(Admission, ThreadsFirstGrowsBeforeItQueuesButOnlyWhenNoWorkerIsFree) {
  Pool pool{"pool", {.core_pool_size = 1, .max_pool_size = 3, .growth = Growth::threads_first}};
  for (int i = 0; i < 100; ++i) pool.submit(nothing).get();
  EXPECT_EQ(pool.stats().threads, 1);

  Gate gate;
  gate.occupy(pool, 3);
  EXPECT_EQ(pool.stats().queued, 0);
  gate.fill(pool, 2);
  EXPECT_EQ(pool.stats().threads, 3);
  EXPECT_EQ(pool.stats().queued, 2);
}

TEST(Admission, TasksThatMeetAtABarrierFinishOnAsManyThreads) {
  constexpr int threads = 8;
  std::barrier meeting{threads};
  Pool pool{"pool", presets::fixed(threads)};
  pool.prestart();
  for (int round = 0; round < 300; ++round) {
    for (int i = 1; i < threads; ++i) pool.post([&] { meeting.arrive_and_wait(); });
    ASSERT_TRUE(pool.submit([&] { meeting.arrive_and_wait(); }).wait_for(patience));
  }
}

TEST(Admission, WithCoreZeroQueuedWorkAlwaysHasAWorker) {
  Pool pool{"pool", {.core_pool_size = 0, .max_pool_size = 1, .keep_alive = 0s}};
  for (int i = 0; i < 500; ++i) ASSERT_TRUE(pool.submit(nothing).wait_for(patience));
}

/// A factory that starts only as many threads as it is allowed.
PoolOptions rationed(std::atomic<int>& allowed) {
  return {.thread_factory = [&allowed](std::function<void()> body) {
    if (allowed-- <= 0) throw std::runtime_error{"no more threads"};
    return std::thread{std::move(body)};
  }};
}

TEST(Admission, WhenAThreadCannotStartThePoolCarriesOnWithThoseItHas) {
  std::atomic<int> allowed = 1;
  Pool pool{"pool", sizes(2, 4, 1), rationed(allowed)};
  Gate gate;
  gate.occupy(pool, 1);
  Future<void> queued = pool.submit(nothing);
  EXPECT_EQ(rejection_of_post(pool), Reason::no_thread);
  EXPECT_EQ(pool.stats().threads, 1);
  EXPECT_EQ(pool.stats().thread_start_failures, 2);
  EXPECT_EQ(pool.stats().rejected_for(Reason::no_thread), 1);
  gate.open();
  queued.get();
}

TEST(Admission, WithNoThreadAtAllNothingIsQueued) {
  std::atomic<int> allowed = 0;
  Pool pool{"pool", sizes(1, 1, 100), rationed(allowed)};
  std::vector<std::jthread> submitters(4);
  for (std::jthread& submitter : submitters) {
    submitter = std::jthread{[&] {
      for (int i = 0; i < 100; ++i) EXPECT_EQ(rejection_of_post(pool), Reason::no_thread);
    }};
  }
  submitters.clear();
  EXPECT_EQ(pool.prestart(), 0);
  allowed = 1;
  EXPECT_EQ(pool.submit([] { return 1; }).get(), 1);
}

TEST(Admission, AFactoryThatReturnsNoThreadHasFailed) {
  Pool pool{"pool", {}, {.thread_factory = [](const auto&) { return std::thread{}; }}};
  EXPECT_EQ(rejection_of_post(pool), Reason::no_thread);
}

TEST(Admission, TakesMoveOnlyLargeAndOveralignedCallables) {
  struct alignas(128) Wide {
    std::array<int, 1000> values{7};
  };
  Log<int> seen;
  Pool pool{"pool", presets::single()};
  pool.post([&seen, owned = std::make_unique<int>(1)] { seen.add(*owned); });
  pool.post([&seen, text = std::string(2, 'x')] { seen.add(static_cast<int>(text.size())); });
  pool.post([&seen, wide = Wide{}] { seen.add(wide.values[0]); });
  ASSERT_TRUE(comes_to_rest(pool));
  EXPECT_THAT(seen.items(), ElementsAre(1, 2, 7));
}

}  // namespace
}  // namespace dynpool::test
