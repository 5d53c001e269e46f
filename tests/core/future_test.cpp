#include <thread>

#include "core/fixture.hpp"
#include "dynpool/compose.hpp"

namespace dynpool::test {
namespace {

void throw_oops() { throw std::runtime_error{"oops"}; }

TEST(Failures, AThrowingTaskIsCountedAndCostsNoThread) {
  Log<std::string> errors;
  Pool pool{"pool", presets::single(), reporting_to(errors)};
  const auto thread = pool.submit(std::this_thread::get_id).get();
  pool.post(throw_oops);
  Future<void> seen = pool.submit(throw_oops);
  EXPECT_THROW(seen.get(), std::runtime_error);
  seen = {};

  EXPECT_EQ(pool.submit(std::this_thread::get_id).get(), thread);
  EXPECT_EQ(pool.stats().failed, 2);
  EXPECT_THAT(errors.items(), ElementsAre("oops"));
}

TEST(Failures, OneThatNoFutureShowsIsReportedByWhoeverLetsGoLast) {
  Log<std::thread::id> reporters;
  Pool pool{"pool", presets::single(), {.on_error = [&](const TaskInfo& task, const auto&) {
              EXPECT_EQ(task.pool, "pool");
              EXPECT_EQ(task.name, "import");
              reporters.add(std::this_thread::get_id());
            }}};
  pool.submit({.name = "import"}, throw_oops).wait();
  Gate gate;
  gate.occupy(pool, 1);
  pool.submit({.name = "import"}, throw_oops);
  gate.open();
  const auto worker = pool.submit(std::this_thread::get_id).get();
  EXPECT_THAT(reporters.items(), ElementsAre(std::this_thread::get_id(), worker));
}

TEST(Failures, TheDefaultHandlerWritesToStderr) {
  testing::internal::CaptureStderr();
  Pool{"orders"}.post({.name = "import"}, throw_oops);
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "dynpool: task 'import' of pool 'orders' failed: oops\n");
}

TEST(Future, SettlesOnceAndATimedOutWaitLeavesTheTaskAlone) {
  Pool pool{"pool", presets::single()};
  Gate gate;
  gate.occupy(pool, 1);
  auto future = pool.submit([] { return std::make_unique<int>(7); });
  EXPECT_FALSE(future.wait_for(1ms));
  EXPECT_FALSE(future.ready());
  gate.open();
  EXPECT_TRUE(future.wait_for(std::chrono::hours::max()));
  EXPECT_FALSE(future.cancel());
  EXPECT_EQ(*future.get(), 7);
  EXPECT_THROW(future.get(), std::logic_error);
  EXPECT_THROW(Future<int>{}.get(), std::logic_error);
}

TEST(Future, DroppingItNeitherBlocksNorCancels) {
  Log<int> ran;
  Pool pool{"pool", presets::single()};
  Gate gate;
  gate.occupy(pool, 1);
  pool.submit(ran.adder(1));
  gate.open();
  EXPECT_TRUE(ran.reaches(1));
}

TEST(Future, OutlivesItsPool) {
  Future<int> future = Pool{"pool"}.submit([] { return 3; });
  EXPECT_FALSE(future.cancel());
  EXPECT_EQ(future.get(), 3);
}

TEST(Cancel, FreesAQueuedTasksSlotAndCapturesAtOnce) {
  Pool pool{"pool", sizes(1, 1, 1)};
  Gate gate;
  gate.occupy(pool, 1);
  const auto capture = std::make_shared<int>();
  Future<void> future = pool.submit([capture] { FAIL(); });
  EXPECT_TRUE(future.cancel());
  EXPECT_FALSE(future.cancel());
  EXPECT_EQ(capture.use_count(), 1);
  EXPECT_EQ(drop_of(future), Reason::cancelled);
  EXPECT_EQ(pool.stats().dropped_for(Reason::cancelled), 1);
  EXPECT_TRUE(pool.try_post(nothing));
}

TEST(Cancel, SignalsARunningTaskWhoseFutureSettlesOnlyWhenItHasLeft) {
  Pool pool{"pool"};
  Gate before_signal;
  Gate after_signal;
  Future<int> future = pool.submit(
      [start = before_signal.task(), linger = after_signal.task()](const std::stop_token& stop) {
        start();
        wait_for_stop(stop);
        linger();
        return 5;
      });
  before_signal.open();
  ASSERT_TRUE(eventually([&] { return before_signal.arrived() == 1; }));
  EXPECT_FALSE(future.cancel());
  ASSERT_TRUE(eventually([&] { return after_signal.arrived() == 1; }));
  EXPECT_FALSE(future.ready());
  after_signal.open();
  EXPECT_EQ(future.get(), 5);
}

TEST(Cancel, SucceedsExactlyWhenTheTaskNeverRuns) {
  Pool pool{"pool", presets::fixed(2)};
  for (int round = 0; round < 5000; ++round) {
    bool ran = false;
    Future<void> future = pool.submit([&] { ran = true; });
    for (int i = 0; i < round % 8; ++i) static_cast<void>(future.wait_for(1ns));
    const bool cancelled = future.cancel();
    ASSERT_EQ(drop_of(future).has_value(), cancelled);
    ASSERT_NE(ran, cancelled);
  }
}

int depth_reached(const PoolHandle& pool, int levels) {
  if (levels == 0) return 0;
  return 1 + pool.submit([&] { return depth_reached(pool, levels - 1); }).get();
}

TEST(Helping, AWorkerRunsTheQueuedTaskThatItWaitsFor) {
  Pool pool{"pool", presets::single()};
  EXPECT_EQ(depth_reached(pool, 20), 20);
  const auto composed = [&] {
    auto doubled = pool.submit([] { return 1; }).then([](int one) { return 2 * one; });
    return when_all(std::move(doubled), pool.submit([] { return 3; })).get();
  };
  EXPECT_EQ(pool.submit(composed).get(), std::tuple(2, 3));
  EXPECT_EQ(pool.stats().completed, 24);
}

TEST(Helping, AlsoRunsATaskThatIsQueuedOnlyAfterTheWaitBegan) {
  Pool pool{"pool", presets::single()};
  Pool other{"other", presets::single()};
  Gate gate;
  Future<void> outer =
      pool.submit([&, slow = gate.task()] { other.submit(slow).then(pool, nothing).get(); });
  ASSERT_TRUE(eventually([&] { return gate.arrived() == 1; }));
  gate.open();
  EXPECT_TRUE(outer.wait_for(patience));
}

TEST(Helping, GoesOnlyToABoundedDepth) {
  Pool pool{"pool", presets::single()};
  Future<int> deep = pool.submit([&] { return depth_reached(pool, 40); });
  EXPECT_TRUE(reaches(pool, &Stats::submitted, 33));
  EXPECT_FALSE(deep.wait_for(1ms));
  pool.reconfigure(presets::fixed(2));
  EXPECT_EQ(deep.get(), 40);
}

TEST(Helping, NeverHappensWithATimeoutOrOnAnotherThread) {
  Pool pool{"pool", presets::single()};
  EXPECT_FALSE(pool.submit([&] { return pool.submit(nothing).wait_for(1ms); }).get());

  Pool other{"other"};
  Gate gate;
  gate.occupy(pool, 1);
  auto where = other.submit([&] { return pool.submit([&] { return pool.is_current(); }).get(); });
  EXPECT_FALSE(where.wait_for(5ms));
  gate.open();
  EXPECT_TRUE(where.get());
}

/// Uses its pool whenever it is copied or destroyed, which would deadlock under a lock.
class Nosy {
 public:
  explicit Nosy(const PoolHandle& pool) : pool_{&pool} {}
  Nosy(const Nosy& other) noexcept : pool_{other.pool_} { pool_->stats(); }
  Nosy& operator=(const Nosy&) = delete;
  ~Nosy() { pool_->stats(); }
  void operator()() const { pool_->stats(); }

 private:
  const PoolHandle* pool_;
};

TEST(UserCode, NeverRunsUnderALockOfThePool) {
  Pool pool{"pool", sizes(1, 1, 2, Rejection::discard_oldest)};
  const Nosy nosy{pool};
  pool.post(nosy);
  pool.submit(nosy).get();
  Gate gate;
  gate.occupy(pool, 1);
  pool.submit(nosy).cancel();
  pool.schedule_after(1h, nosy).cancel();
  for (int i = 0; i < 3; ++i) pool.post(nosy);
  pool.post({.key = 1}, nosy);
  EXPECT_FALSE(pool.try_post(nosy));
  pool.schedule_after(1h, nosy);
  EXPECT_EQ(pool.shutdown_now(), 2);
  EXPECT_EQ(pool.stats().rejected_for(Reason::evicted), 2);
}

}  // namespace
}  // namespace dynpool::test
