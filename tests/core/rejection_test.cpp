#include <thread>

#include "core/fixture.hpp"

namespace dynpool::test {
namespace {

/// A pool of one thread and one slot, both taken.
struct FullPool {
  explicit FullPool(Rejection policy, PoolOptions options = {})
      : pool{"full", sizes(1, 1, 1, policy), std::move(options)} {
    gate.occupy(pool, 1);
    queued = pool.submit(nothing);
  }

  /// Posts from another thread, which is blocked by the time this returns.
  std::future<std::optional<Reason>> block_a_submitter() {
    const std::int64_t before = pool.stats().blocked_submitters;
    auto outcome = std::async(std::launch::async, [this] { return rejection_of_post(pool); });
    EXPECT_TRUE(reaches(pool, &Stats::blocked_submitters, before + 1));
    return outcome;
  }

  Pool pool;
  Gate gate;
  Future<void> queued;
};

TEST(Rejection, ThePolicyCanBeChangedLive) {
  FullPool full{Rejection::abort};
  EXPECT_THAT([&] { full.pool.submit(nothing); },
              ThrowsMessage<Rejected>("pool 'full' rejected the task: saturated"));
  full.pool.reconfigure({.rejection = Rejection::discard});
  Future<void> discarded = full.pool.submit(nothing);
  EXPECT_EQ(drop_of(discarded), Reason::saturated);
  EXPECT_EQ(full.pool.stats().rejected_for(Reason::saturated), 2);
}

TEST(Rejection, TryPostIgnoresThePolicyAndCountsAsRejected) {
  for (const auto policy : {Rejection::caller_runs, Rejection::block, Rejection::discard_oldest}) {
    FullPool full{policy};
    EXPECT_FALSE(full.pool.try_post([] { FAIL(); }));
    EXPECT_EQ(full.pool.stats().rejected_for(Reason::saturated), 1);
  }
}

TEST(Rejection, ACallerRunTaskCountsOnlyAsRejectedAndItsExceptionGoesWhereItWouldHave) {
  Log<std::string> errors;
  FullPool full{Rejection::caller_runs, reporting_to(errors)};
  EXPECT_EQ(full.pool.submit(std::this_thread::get_id).get(), std::this_thread::get_id());
  Future<void> thrown = full.pool.submit([] { throw std::logic_error{"to the future"}; });
  EXPECT_THROW(thrown.get(), std::logic_error);
  full.pool.post([] { throw std::logic_error{"to the handler"}; });

  EXPECT_THAT(errors.items(), ElementsAre("to the handler"));
  const Stats stats = full.pool.stats();
  EXPECT_EQ(stats.rejected_for(Reason::caller_runs), 3);
  EXPECT_EQ(stats.completed + stats.failed + stats.run.count(), 0);
}

TEST(Rejection, ACustomHandlerRunsOnTheSubmitterAndOwnsTheTask) {
  Pool overflow{"overflow"};
  std::vector<RejectedTask> kept;
  FullPool full{Rejection::custom,
                {.on_rejected = [&, submitter = std::this_thread::get_id()](RejectedTask task,
                                                                            Reason reason) {
                  EXPECT_EQ(std::this_thread::get_id(), submitter);
                  EXPECT_EQ(reason, Reason::saturated);
                  kept.push_back(std::move(task));
                }}};
  Future<bool> moved = full.pool.submit([&] { return overflow.is_current(); });
  Future<void> forgotten = full.pool.submit(nothing);
  overflow.post(std::move(kept[0]));
  kept.clear();
  EXPECT_TRUE(moved.get());
  EXPECT_EQ(drop_of(forgotten), Reason::saturated);
}

TEST(Rejection, DiscardOldestLosesTheFirstTaskThatHadToWait) {
  for (const bool prestart : {false, true}) {
    Pool pool{"pool", sizes(2, 5, 3, Rejection::discard_oldest)};
    Gate gate;
    if (prestart) pool.prestart();
    std::vector<Future<void>> futures(9);
    for (Future<void>& future : futures) future = pool.submit(gate.task());
    gate.open();
    for (std::size_t i = 0; i < futures.size(); ++i) {
      EXPECT_EQ(drop_of(futures[i]), i == 2 ? std::optional{Reason::evicted} : std::nullopt) << i;
    }
    EXPECT_EQ(pool.stats().rejected_for(Reason::evicted), 1);
  }
}

TEST(Rejection, DiscardOldestIsRefusedWithDirectHandOff) {
  EXPECT_THROW((Pool{"pool", sizes(1, 1, 0, Rejection::discard_oldest)}), InvalidSettings);
  Pool pool{"pool", sizes(1, 1, 1, Rejection::discard_oldest)};
  EXPECT_THROW(pool.reconfigure({.queue_capacity = 0}), InvalidSettings);
}

TEST(Rejection, AfterShutdownEveryBuiltInPolicyThrows) {
  for (const auto policy : {Rejection::abort, Rejection::caller_runs, Rejection::discard,
                            Rejection::discard_oldest, Rejection::block}) {
    Pool pool{"pool", sizes(1, 1, 1, policy)};
    pool.shutdown();
    EXPECT_EQ(rejection_of_post(pool), Reason::shutdown);
    EXPECT_FALSE(pool.try_post(nothing));
    EXPECT_EQ(pool.stats().rejected_for(Reason::shutdown), 2);
  }
}

TEST(Rejection, ShutdownWakesBlockedSubmitters) {
  FullPool full{Rejection::block};
  auto first = full.block_a_submitter();
  auto second = full.block_a_submitter();
  full.pool.shutdown();
  EXPECT_EQ(first.get(), Reason::shutdown);
  EXPECT_EQ(second.get(), Reason::shutdown);
}

TEST(Rejection, APoolMayBeDestroyedWhileASubmitterIsBlockedOnIt) {
  for (int round = 0; round < 20; ++round) {
    auto full = std::make_unique<FullPool>(Rejection::block);
    auto outcome = full->block_a_submitter();
    full->pool.shutdown();
    full.reset();
    EXPECT_EQ(outcome.get(), Reason::shutdown);
  }
}

TEST(Rejection, BlockThrowsAtItsTimeout) {
  const auto clock = std::make_shared<ManualClock>();
  FullPool full{Rejection::block, {.clock = clock}};
  full.pool.reconfigure({.block_timeout = 1h});
  auto outcome = full.block_a_submitter();
  clock->advance(1h);
  EXPECT_EQ(outcome.get(), Reason::saturated);
}

TEST(Rejection, BlockThrowsAtOnceToThePoolsOwnWorker) {
  Pool pool{"pool", sizes(1, 1, 0, Rejection::block)};
  pool.reconfigure({.block_timeout = 1h});
  EXPECT_EQ(pool.submit([&] { return rejection_of_post(pool); }).get(), Reason::saturated);
}

TEST(Rejection, ABlockedSubmitterGetsInAsSoonAsThereIsRoom) {
  FullPool full{Rejection::block};
  auto after_cancel = full.block_a_submitter();
  full.queued.cancel();
  EXPECT_EQ(after_cancel.get(), std::nullopt);

  auto after_growth = full.block_a_submitter();
  auto behind_it = full.block_a_submitter();
  full.pool.reconfigure({.queue_capacity = 3});
  EXPECT_EQ(after_growth.get(), std::nullopt);
  EXPECT_EQ(behind_it.get(), std::nullopt);

  auto after_finish = full.block_a_submitter();
  full.gate.open();
  EXPECT_EQ(after_finish.get(), std::nullopt);
}

TEST(Rejection, OneFreeSlotInALongQueueIsEnoughForABlockedSubmitter) {
  Pool pool{"pool", sizes(1, 1, 100, Rejection::block)};
  Gate first;
  Gate rest;
  first.occupy(pool, 1);
  rest.fill(pool, 100);
  auto outcome = std::async(std::launch::async, [&] { return rejection_of_post(pool); });
  ASSERT_TRUE(reaches(pool, &Stats::blocked_submitters, 1));
  first.open();
  EXPECT_EQ(outcome.get(), std::nullopt);
}

}  // namespace
}  // namespace dynpool::test
