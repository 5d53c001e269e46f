#include "dynpool/compose.hpp"

#include <functional>

#include "core/fixture.hpp"
#include "dynpool/promise.hpp"

namespace dynpool::test {
namespace {

int fail_with_range_error() { throw std::range_error{"range"}; }

TEST(Then, RunsOnItsOwnPoolUnlessToldOtherwise) {
  Pool home{"home"};
  Pool away{"away"};
  const auto where = [&](std::string path) { return path += home.is_current() ? "h" : "a"; };
  auto path = home.submit([] { return std::string{}; }).then(where).then(away, where).then(where);
  EXPECT_EQ(path.get(), "haa");
}

TEST(Then, TakesVoidAndMoveOnlyResultsAndFlattensAFuture) {
  Pool pool{"pool"};
  Future<void> first = pool.submit(nothing);
  Future<int> last =
      first.then([] { return std::make_unique<int>(20); }).then([&](std::unique_ptr<int> half) {
        return pool.submit([half = std::move(half)] { return 2 * *half; });
      });
  EXPECT_FALSE(first.valid());
  EXPECT_EQ(last.get(), 40);
}

TEST(Then, AFailureSkipsItAndAValueSkipsRecover) {
  Log<std::string> errors;
  {
    Pool pool{"pool", {}, reporting_to(errors)};
    const auto length = [](const std::exception_ptr& error) {
      return static_cast<int>(message_of(error).size());
    };
    const auto negate = [](int value) { return -value; };
    EXPECT_EQ(pool.submit(fail_with_range_error).then(negate).recover(length).get(), 5);
    EXPECT_EQ(pool.submit([] { return 1; }).recover(length).then(negate).get(), -1);
    const auto retry = [&](const std::exception_ptr&) { return pool.submit([] { return 9; }); };
    EXPECT_EQ(pool.submit(fail_with_range_error).recover(retry).get(), 9);
    pool.submit(fail_with_range_error).then(negate).wait();  // only this one is never shown
  }
  EXPECT_THAT(errors.items(), ElementsAre("range"));
}

TEST(Then, SettlesIfRejectedAndNeverBlocks) {
  Pool source{"source"};
  for (const auto policy : {Rejection::abort, Rejection::discard, Rejection::block}) {
    Pool full{"full", sizes(1, 1, 0, policy)};
    Gate gate;
    gate.occupy(full, 1);
    Future<void> refused = source.submit(nothing).then(full, nothing);
    EXPECT_EQ(drop_of(refused), Reason::saturated);
    EXPECT_EQ(full.stats().rejected, 1);
  }
}

TEST(Then, ARejectionThatNoFutureShowsIsReported) {
  Log<std::string> errors;
  Pool closed{"closed", {}, reporting_to(errors)};
  closed.shutdown();
  Pool{"source"}.submit(nothing).then(closed, nothing);
  EXPECT_THAT(errors.items(), ElementsAre("the task never ran: shutdown"));
}

Future<int> count_up(Future<int> future, int steps) {
  for (int i = 0; i < steps; ++i) future = future.then([](int count) { return count + 1; });
  return future;
}

TEST(Then, AChainOfAMillionDoesNotOverflowTheStack) {
  Pool pool{"pool", presets::single(), {.stack_size = 256 * 1024}};
  Promise<int> start{pool};
  Future<int> end = count_up(start.future(), 1'000'000);
  start.set_value(0);
  EXPECT_EQ(end.get(), 1'000'000);
}

TEST(Then, NorDoesALongChainThatFailsIsCancelledOrRunsOnTheCaller) {
  constexpr int steps = 100'000;
  Pool pool{"pool", sizes(1, 1, 0, Rejection::caller_runs)};
  Gate gate;
  gate.occupy(pool, 1);
  std::array starts{Promise<int>{pool}, Promise<int>{pool}, Promise<int>{pool}};
  Future<int> failing = count_up(starts[0].future(), steps);
  Future<int> cancelled = count_up(starts[1].future(), steps);
  Future<int> on_caller = count_up(starts[2].future(), steps);

  starts[0].set_exception(std::make_exception_ptr(std::range_error{"range"}));
  EXPECT_THROW(failing.get(), std::range_error);
  EXPECT_TRUE(cancelled.cancel());
  EXPECT_FALSE(starts[1].set_value(0));
  starts[2].set_value(0);
  EXPECT_EQ(on_caller.get(), steps);
}

TEST(Then, NorDoesOneThatACustomHandlerRuns) {
  Pool pool{"pool",
            {.rejection = Rejection::custom},
            {.on_rejected = [](RejectedTask task, Reason) { task(); }}};
  pool.shutdown();
  Promise<int> start{pool};
  Future<int> end = count_up(start.future(), 100'000);
  start.set_value(0);
  EXPECT_EQ(end.get(), 100'000);
}

TEST(Then, AHandlerInTheMiddleOfAChainMayWaitForAChainOfItsOwn) {
  Pool other{"other"};
  Pool closed{"closed", {.rejection = Rejection::custom}, {.on_rejected = [&](auto task, Reason) {
                Promise<int> start{other};
                start.set_value(0);
                EXPECT_EQ(count_up(start.future(), 2).get(), 2);
                task();
              }}};
  closed.shutdown();
  Promise<int> start{closed};
  Future<int> end = count_up(start.future(), 1);
  start.set_value(0);
  EXPECT_EQ(end.get(), 1);
}

TEST(Then, CancellingItStopsWhatItWaitsFor) {
  Pool pool{"pool"};
  Future<void> chain = pool.submit(wait_for_stop).then([] { FAIL(); });
  chain.cancel();
  EXPECT_EQ(drop_of(chain), Reason::cancelled);
}

TEST(Promise, ThatIsAbandonedCancelsItsFuture) {
  Pool pool{"pool"};
  Future<void> future = Promise<void>{pool}.future();
  EXPECT_EQ(drop_of(future), Reason::cancelled);
}

TEST(WhenAll, YieldsATupleOrAVectorInOrder) {
  Pool pool{"pool"};
  auto [number, none, owned] =
      when_all(pool.submit([] { return 1; }), pool.submit(nothing), pool.submit([] {
        return std::make_unique<char>('x');
      })).get();
  EXPECT_EQ(number, 1);
  EXPECT_EQ(*owned, 'x');

  std::vector<Future<int>> futures;
  for (const int value : {3, 1, 2}) futures.push_back(pool.submit([value] { return value; }));
  EXPECT_THAT(when_all(std::move(futures)).get(), ElementsAre(3, 1, 2));
  EXPECT_EQ(when_all(std::vector<Future<void>>{}).then([] { return 4; }).get(), 4);
}

TEST(WhenAll, WaitsForAllEvenAfterAFailure) {
  Pool pool{"pool"};
  Promise<void> slow{pool};
  Future<int> failed = pool.submit(fail_with_range_error);
  failed.wait();
  auto all = when_all(slow.future(), std::move(failed));
  EXPECT_FALSE(all.ready());
  slow.set_value();
  EXPECT_THROW(all.get(), std::range_error);
}

TEST(WhenAny, YieldsTheFirstAndCancelsTheOthersIfAsked) {
  Pool pool{"pool"};
  for (const Others others : {Others::keep_running, Others::cancel}) {
    Promise<int> loser{pool};
    std::vector<Future<int>> futures;
    futures.push_back(loser.future());
    futures.push_back(pool.submit([] { return 8; }));
    const First<int> first = when_any(std::move(futures), others).get();
    EXPECT_EQ(first.index, 1U);
    EXPECT_EQ(first.value, 8);
    EXPECT_EQ(loser.set_value(0), others == Others::keep_running);
  }
  Promise<int> never{pool};
  auto failing = when_any(never.future(), pool.submit(fail_with_range_error));
  EXPECT_THROW(failing.get(), std::range_error);
  EXPECT_THROW(when_any(std::vector<Future<int>>{}), std::invalid_argument);
}

TEST(Within, PassesAResultOnOrTimesOutAndCancels) {
  const auto clock = std::make_shared<ManualClock>();
  Pool pool{"pool", {}, {.clock = clock}};
  Promise<int> prompt{pool};
  Promise<int> late{pool};
  Future<int> in_time = prompt.future().within(1s);
  Future<int> too_late = late.future().within(1s);
  prompt.set_value(1);
  clock->advance(1s);
  EXPECT_EQ(in_time.get(), 1);
  EXPECT_THROW(too_late.get(), TimedOut);
  EXPECT_FALSE(late.set_value(2));
}

TEST(Within, DoesNotHoldUpThePoolsEnd) {
  auto pool = std::make_unique<Pool>("pool");
  Promise<int> never{*pool};
  Future<int> limited = never.future().within(24h);
  pool.reset();
  EXPECT_EQ(drop_of(limited), Reason::shutdown);
}

TEST(FanOut, KeepsWhatArrivedAndCancelsTheStragglers) {
  const auto clock = std::make_shared<ManualClock>();
  Pool pool{"pool", presets::single(), {.clock = clock}};
  auto [quick, running, queued] =
      fan_out(pool, 100ms, [] { return 1; }, wait_for_stop, [] { return 'q'; });
  EXPECT_EQ(quick.get(), 1);
  ASSERT_TRUE(reaches(pool, &Stats::queued, 1));
  clock->advance(100ms);
  EXPECT_THROW(running.get(), TimedOut);
  EXPECT_TRUE(queued.wait_for(patience));
  EXPECT_TRUE(comes_to_rest(pool));
}

TEST(FanOut, DropsTheCallsForWhichThereIsNoRoom) {
  Pool pool{"pool", sizes(1, 1, 0, Rejection::block)};
  Gate gate;
  auto futures = fan_out(pool, 1h, std::vector<std::function<void()>>{gate.task(), nothing});
  EXPECT_EQ(drop_of(futures[1]), Reason::saturated);
  gate.open();
  futures[0].get();
}

}  // namespace
}  // namespace dynpool::test
