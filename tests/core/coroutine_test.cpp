#include "dynpool/coroutine.hpp"

#include "core/fixture.hpp"
#include "dynpool/promise.hpp"

namespace dynpool::test {
namespace {

Future<std::string> travel(const PoolHandle& first, const PoolHandle& second) {
  const auto where = [&] {
    if (first.is_current()) return "1";
    return second.is_current() ? "2" : "-";
  };
  std::string path = where();
  co_await first.schedule();
  path += where();
  path += co_await second.submit(where);
  co_await second.schedule({.name = "last"});
  co_return path + where();
}

TEST(Coroutine, MovesBetweenPoolsAndAwaitsFutures) {
  Pool first{"first"};
  Pool second{"second"};
  EXPECT_EQ(travel(first, second).get(), "-122");
}

Future<int> plus_one(Future<int> input) { co_return co_await input + 1; }

TEST(Coroutine, PassesFailuresOnAndComposesLikeAnyFuture) {
  Pool pool{"pool"};
  Promise<int> good{pool};
  Promise<int> bad{pool};
  Future<bool> on_pool = plus_one(good.future()).then([&](int) { return pool.is_current(); });
  Future<int> failing = plus_one(bad.future());
  good.set_value(1);
  bad.set_exception(std::make_exception_ptr(std::range_error{"range"}));
  EXPECT_TRUE(on_pool.get());
  EXPECT_THROW(failing.get(), std::range_error);
}

Future<int> count_refusals(const PoolHandle& pool, int attempts) {
  int refusals = 0;
  for (int i = 0; i < attempts; ++i) {
    try {
      co_await pool.schedule();
    } catch (const TaskDropped&) {
      ++refusals;
    }
  }
  co_return refusals;
}

TEST(Coroutine, ThatIsRefusedResumesByThrowingWithoutGrowingTheStack) {
  Pool pool{"pool", sizes(1, 1, 0, Rejection::block)};
  Gate gate;
  gate.occupy(pool, 1);
  EXPECT_EQ(count_refusals(pool, 30'000).get(), 30'000);
  pool.reconfigure({.rejection = Rejection::caller_runs});
  EXPECT_EQ(count_refusals(pool, 30'000).get(), 0);
}

TEST(Coroutine, ThatIsDroppedFromTheQueueResumesByThrowing) {
  Pool pool{"pool", presets::single()};
  Gate gate;
  gate.occupy(pool, 1);
  Future<int> cancelled = count_refusals(pool, 1);
  Future<int> left_behind = count_refusals(pool, 1);
  cancelled.cancel();
  pool.shutdown_now();
  EXPECT_EQ(cancelled.get(), 1);
  EXPECT_EQ(left_behind.get(), 1);
}

TEST(Coroutine, CancellingItCancelsWhatItAwaits) {
  Pool pool{"pool"};
  Promise<int> input{pool};
  Future<int> output = plus_one(input.future());
  EXPECT_TRUE(output.cancel());
  EXPECT_FALSE(input.set_value(1));
}

TEST(Coroutine, IsRunByAWorkerThatWaitsForItBetweenTasks) {
  Log<int> log;
  Pool pool{"pool", sizes(1, 1, 8), {.on_error = [&](const TaskInfo&, const std::exception_ptr&) {
              pool.post(log.adder(2));
              log.add(count_refusals(pool, 3).get());
            }}};
  pool.post([] { throw std::range_error{"range"}; });
  ASSERT_TRUE(log.reaches(2));
  EXPECT_THAT(log.items(), ElementsAre(0, 2));
}

TEST(Coroutine, LeavesNothingOfItsPoolBehind) {
  std::atomic<bool> gone = false;
  {
    const Pool pool{
        "pool", {}, {.on_thread_stop = [guard = on_destruction([&] { gone = true; })] {}}};
    EXPECT_EQ(count_refusals(pool, 100).get(), 0);
  }
  EXPECT_TRUE(gone);
}

Future<int> bind_and_hop(const PoolHandle& pool, const ContextVar<int>& variable) {
  const ContextScope scope = variable.bind(2);
  co_await pool.schedule();
  co_await pool.schedule();
  co_return *variable.get();
}

TEST(Coroutine, TakesItsContextAlongAndLeavesItsCallersAlone) {
  const ContextVar<int> variable;
  Pool pool{"pool", presets::single()};
  {
    const ContextScope scope = variable.bind(1);
    Future<int> inside = bind_and_hop(pool, variable);
    EXPECT_EQ(*variable.get(), 1);
    EXPECT_EQ(inside.get(), 2);
  }
  EXPECT_EQ(pool.submit([&] { return variable.get(); }).get(), nullptr);
}

}  // namespace
}  // namespace dynpool::test
