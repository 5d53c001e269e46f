#include "core/fixture.hpp"

namespace dynpool::test {
namespace {

/// The order in which tasks 0, 1, … with these options run, once all have been offered.
std::vector<int> run_order(SettingsPatch settings, const std::vector<TaskOptions>& tasks) {
  Log<int> order;
  {
    settings.max_pool_size = 1;
    Pool pool{"pool", settings};
    Gate gate;
    gate.occupy(pool, 1);
    for (int index = 0; const TaskOptions& options : tasks)
      pool.post(options, order.adder(index++));
  }
  return order.items();
}

TEST(Priority, HigherRunsFirstAndEqualsInOrderOnlyIfThePoolSaysSo) {
  const std::vector<TaskOptions> tasks{
      {.priority = -100}, {}, {.priority = 5}, {}, {.priority = 100}, {.priority = 5}};
  EXPECT_THAT(run_order({.ordering = Ordering::priority}, tasks), ElementsAre(4, 2, 5, 1, 3, 0));
  EXPECT_THAT(run_order({}, tasks), ElementsAre(0, 1, 2, 3, 4, 5));
}

TEST(Priority, DiscardOldestLosesTheLeastUrgentEvenIfThatIsTheNewTask) {
  EXPECT_THAT(
      run_order(
          {.queue_capacity = 3,
           .rejection = Rejection::discard_oldest,
           .ordering = Ordering::priority},
          {{.priority = 9}, {.priority = 1}, {.priority = 1}, {.priority = 5}, {.priority = 0}}),
      ElementsAre(0, 3, 2));
}

TEST(Priority, AllLevelsShareOneResizableCapacity) {
  Pool pool{"pool", {.max_pool_size = 1, .queue_capacity = 1, .ordering = Ordering::priority}};
  Gate gate;
  gate.occupy(pool, 1);
  EXPECT_TRUE(pool.try_post({.priority = 1}, nothing));
  EXPECT_FALSE(pool.try_post({.priority = 2}, nothing));
  pool.reconfigure({.queue_capacity = 2, .ordering = Ordering::fifo});
  EXPECT_TRUE(pool.try_post({.priority = 2}, nothing));
  gate.open();
  EXPECT_TRUE(reaches(pool, &Stats::completed, 3));
}

TEST(Keys, OutrankPriorityAndKeepTheirPlaceInTheQueue) {
  EXPECT_THAT(
      run_order({.ordering = Ordering::priority},
                {{.priority = 1, .key = "a"}, {.priority = 9, .key = "a"}, {.priority = 5}}),
      ElementsAre(2, 0, 1));
  EXPECT_THAT(run_order({}, {{.key = 7}, {.key = 7}, {}, {.key = 7}}), ElementsAre(0, 1, 2, 3));
}

TEST(Keys, ATaskBehindItsKeyNeedsASlotAndStartsNoThread) {
  Pool pool{"pool", sizes(4, 4, 2, Rejection::caller_runs)};
  Gate gate;
  gate.occupy(pool, 1, {.key = "a"});
  pool.post({.key = std::string{"a"}}, nothing);
  pool.post({.key = "a"}, nothing);
  EXPECT_EQ(pool.stats().threads, 1);
  EXPECT_EQ(pool.stats().queued, 2);
  EXPECT_EQ(rejection_of_post(pool, {.key = "a"}), Reason::saturated);  // it does not overtake
  EXPECT_TRUE(pool.submit({.key = "b"}, [&] { return pool.is_current(); }).get());
}

TEST(Keys, ACallerRunTaskHoldsItsKey) {
  Log<int> order;
  Pool pool{"pool", sizes(1, 1, 0, Rejection::caller_runs)};
  Gate gate;
  gate.occupy(pool, 1);
  pool.post({.key = 1}, [&] {
    pool.reconfigure({.queue_capacity = 2});
    pool.post({.key = 1}, order.adder(2));
    gate.open();
    pool.submit(nothing).get();
    pool.shutdown();
    order.add(1);
  });
  EXPECT_TRUE(pool.await_termination(patience));
  EXPECT_THAT(order.items(), ElementsAre(1, 2));
}

TEST(Keys, PassOnWhenATaskIsCancelledEvictedOrThrows) {
  Log<int> order;
  Pool pool{"pool", sizes(1, 1, 4, Rejection::discard_oldest)};
  Gate gate;
  gate.occupy(pool, 1);
  const auto keyed = [&](int number) { return pool.submit({.key = 1}, order.adder(number)); };
  const Future<void> first = keyed(1);
  Future<void> evicted = keyed(2);
  const Future<void> middle = keyed(3);
  Future<void> thrown = pool.submit({.key = 1}, [] { throw std::range_error{"oops"}; });
  EXPECT_TRUE(middle.cancel());
  EXPECT_TRUE(first.cancel());
  keyed(4);
  keyed(5);
  Future<void> last = keyed(6);
  gate.open();
  last.get();
  EXPECT_EQ(drop_of(evicted), Reason::evicted);
  EXPECT_THROW(thrown.get(), std::range_error);
  EXPECT_THAT(order.items(), ElementsAre(4, 5, 6));
}

TEST(Keys, DiscardOldestTakesAHeldTaskIfThatIsOlder) {
  Pool pool{"pool", sizes(1, 1, 2, Rejection::discard_oldest)};
  Gate gate;
  gate.occupy(pool, 1, {.key = 1});
  Future<void> held = pool.submit({.key = 1}, nothing);
  pool.post(nothing);
  pool.post(nothing);
  ASSERT_TRUE(held.ready());
  EXPECT_EQ(drop_of(held), Reason::evicted);
}

TEST(Keys, TheNextTaskDoesNotWaitForTheErrorHandlerOfTheLast) {
  Gate handler;
  Pool pool{"pool",
            presets::fixed(2),
            {.on_error = [slow = handler.task()](const auto&, const auto&) { slow(); }}};
  Gate gate;
  pool.prestart();
  pool.post({.key = 1}, [wait = gate.task()] {
    wait();
    throw std::range_error{"oops"};
  });
  const Future<void> next = pool.submit({.key = 1}, nothing);
  gate.open();
  EXPECT_TRUE(next.wait_for(patience));
  handler.open();
}

TEST(Keys, ASubmitterBlockedBehindOneHoldsUpNoOther) {
  Pool pool{"pool", sizes(1, 1, 0, Rejection::block)};
  Gate gate;
  gate.occupy(pool, 1, {.key = 1});
  auto keyed = std::async(std::launch::async, [&] { pool.post({.key = 1}, nothing); });
  ASSERT_TRUE(reaches(pool, &Stats::blocked_submitters, 1));
  auto plain = std::async(std::launch::async, [&] { pool.post(nothing); });
  ASSERT_TRUE(reaches(pool, &Stats::blocked_submitters, 2));
  pool.reconfigure({.max_pool_size = 2});
  EXPECT_EQ(plain.wait_for(patience), std::future_status::ready);
  gate.open();
  keyed.get();
}

TEST(Keys, AWaitingWorkerDoesNotHelpPastOne) {
  Log<int> order;
  Pool pool{"pool", presets::fixed(2)};
  Gate gate;
  gate.occupy(pool, 1, {.key = 1});
  Future<void> waiter = pool.submit([&] { pool.submit({.key = 1}, order.adder(2)).get(); });
  ASSERT_TRUE(reaches(pool, &Stats::queued, 1));
  order.add(1);
  gate.open();
  waiter.get();
  EXPECT_THAT(order.items(), ElementsAre(1, 2));
}

TEST(Keys, RunOneAtATimeInOrderThroughResizesAndRejections) {
  constexpr std::size_t keys = 5;
  std::array<std::vector<int>, keys> accepted;
  std::array<std::vector<int>, keys> ran;  // with no lock but the key
  {
    Pool pool{"pool", sizes(2, 4, 16)};
    for (int serial = 0; serial < 20'000; ++serial) {
      const std::size_t key = static_cast<std::size_t>(serial) % keys;
      if (pool.try_post({.key = key}, [&ran, key, serial] { ran.at(key).push_back(serial); })) {
        accepted.at(key).push_back(serial);
      }
      if (serial % 200 == 0) pool.reconfigure(sizes(serial % 3, 2 + serial % 7, 1 + serial % 90));
    }
  }
  EXPECT_EQ(ran, accepted);
}

}  // namespace
}  // namespace dynpool::test
