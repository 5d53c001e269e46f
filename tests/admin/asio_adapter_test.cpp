#include "dynpool/asio.hpp"

#include <boost/asio/bind_executor.hpp>
#include <boost/asio/dispatch.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>
#include <boost/asio/thread_pool.hpp>
#include <numeric>

#include "core/fixture.hpp"

namespace dynpool::test {
namespace {

namespace asio = boost::asio;
using IoExecutor = AsioExecutor<asio::io_context::executor_type>;
static_assert(asio::execution::is_executor_v<IoExecutor>);

class AsioAdapter : public testing::Test {
 protected:
  /// A move-only handler that notes where it ran.
  auto witness() {
    return [this, only = std::make_unique<int>()](auto&&... /*results*/) {
      places.add(pool.is_current() ? "pool" : "io");
    };
  }

  /// Returns once neither the context nor the pool holds a handler.
  void run_all() {
    io.run_for(patience);
    ASSERT_TRUE(io.stopped()) << "a handler is stranded";
  }

  Log<std::string> places;
  Log<std::string> errors;
  std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
  asio::io_context io;
  Pool pool{"asio", sizes(1, 1, 1), reporting_to(errors, clock)};
  IoExecutor executor{pool, io.get_executor()};
  Gate gate;
};

TEST_F(AsioAdapter, RunsPostedHandlersOnThePoolAndCountsThem) {
  asio::post(executor, witness());
  asio::post(io, asio::bind_executor(executor, witness()));
  run_all();
  EXPECT_THAT(places.items(), ElementsAre("pool", "pool"));
  EXPECT_TRUE(reaches(pool, &Stats::completed, 2));
}

TEST_F(AsioAdapter, HandlerThatEndsBeforeRunDoesNotStopTheContext) {
  asio::post(executor, witness());
  ASSERT_TRUE(reaches(pool, &Stats::completed, 1));
  asio::post(io, witness());
  run_all();
  EXPECT_THAT(places.items(), ElementsAre("pool", "io"));
}

TEST_F(AsioAdapter, ThreadPoolServesAsTheFallbackOfAProgramWithNoContext) {
  asio::thread_pool spare{1};
  const auto strand = asio::make_strand(AsioExecutor{pool, spare.get_executor()});
  pool.shutdown();
  asio::post(strand, places.adder("spare"));
  spare.join();
  EXPECT_THAT(places.items(), ElementsAre("spare"));
}

TEST_F(AsioAdapter, RunsTheCompletionsOfTimersOnThePool) {
  pool.reconfigure({.queue_capacity = 10});
  asio::steady_timer own{executor, 1ms};
  own.async_wait(witness());
  asio::steady_timer bound{io, 1ms};
  bound.async_wait(asio::bind_executor(executor, witness()));
  asio::steady_timer stranded{asio::make_strand(executor), 1ms};
  stranded.async_wait(witness());
  run_all();
  EXPECT_THAT(places.items(), ElementsAre("pool", "pool", "pool"));
}

TEST_F(AsioAdapter, RunsTheCompletionsOfSocketsOnThePool) {
  asio::ip::tcp::acceptor acceptor{executor, {asio::ip::address_v4::loopback(), 0}};
  asio::ip::tcp::socket client{executor};
  acceptor.async_accept(witness());
  client.async_connect(acceptor.local_endpoint(), witness());
  run_all();
  EXPECT_THAT(places.items(), ElementsAre("pool", "pool"));
}

TEST_F(AsioAdapter, DispatchRunsInlineOnThePoolAndPostNeverDoes) {
  asio::post(executor, [this] {
    asio::post(executor, places.adder("posted"));
    asio::dispatch(executor, places.adder("dispatched"));
    places.add("returned");
  });
  run_all();
  EXPECT_THAT(places.items(), ElementsAre("dispatched", "returned", "posted"));
}

TEST_F(AsioAdapter, KeepsTheContextRunningWhileThePoolHoldsAHandler) {
  gate.occupy(pool, 1);
  asio::post(executor, witness());
  io.poll();
  EXPECT_FALSE(io.stopped());
  gate.open();
  run_all();
  EXPECT_THAT(places.items(), ElementsAre("pool"));
}

TEST_F(AsioAdapter, RefusedHandlerGoesToTheFallbackAndNeverRunsInline) {
  gate.occupy(pool, 1);
  gate.fill(pool, 1);
  const std::array policies{Rejection::abort, Rejection::caller_runs, Rejection::discard,
                            Rejection::discard_oldest, Rejection::block};
  for (const Rejection policy : policies) {
    pool.reconfigure({.rejection = policy});
    asio::post(executor, witness());
  }
  EXPECT_THAT(places.items(), ElementsAre());
  run_all();
  EXPECT_EQ(places.items(), std::vector<std::string>(policies.size(), "io"));
  EXPECT_EQ(pool.stats().rejected_for(Reason::saturated), std::ssize(policies));
}

TEST_F(AsioAdapter, CustomPolicyIsNotAskedAboutAHandler) {
  const Pool custom{
      "custom", sizes(1, 1, 0, Rejection::custom), {.on_rejected = [](auto&&...) { FAIL(); }}};
  Gate wedge;
  wedge.occupy(custom, 1);
  asio::post(AsioExecutor{custom, io.get_executor()}, witness());
  run_all();
  EXPECT_THAT(places.items(), ElementsAre("io"));
}

TEST_F(AsioAdapter, EvictedHandlerGoesToTheFallback) {
  pool.reconfigure({.rejection = Rejection::discard_oldest});
  gate.occupy(pool, 1);
  asio::post(executor, witness());
  pool.post(nothing);
  run_all();
  EXPECT_THAT(places.items(), ElementsAre("io"));
  EXPECT_EQ(pool.stats().rejected_for(Reason::evicted), 1);
}

TEST_F(AsioAdapter, ExpiredHandlerGoesToTheFallback) {
  pool.reconfigure({.queue_timeout = 1s});
  gate.occupy(pool, 1);
  asio::post(executor, witness());
  clock->advance(2s);
  run_all();
  EXPECT_THAT(places.items(), ElementsAre("io"));
  EXPECT_EQ(pool.stats().dropped_for(Reason::expired), 1);
}

TEST_F(AsioAdapter, StrandGoesOnInOrderThroughAndAfterShutdown) {
  const auto strand = asio::make_strand(executor);
  gate.occupy(pool, 1);
  asio::post(strand, places.adder("queued"));
  asio::post(strand, places.adder("behind it"));
  EXPECT_EQ(pool.shutdown_now(), 1);
  asio::post(strand, [&] { asio::post(strand, places.adder("after")); });
  run_all();
  EXPECT_THAT(places.items(), ElementsAre("queued", "behind it", "after"));
}

TEST_F(AsioAdapter, AnExecutorMayOutliveItsPoolAndNeverPostsToAnother) {
  std::optional<Pool> gone{"gone"};
  const auto strand = asio::make_strand(IoExecutor{*gone, io.get_executor()});
  gone.reset();
  asio::post(strand, witness());
  const Pool next{"next"};
  const IoExecutor successor{next, io.get_executor()};
  asio::post(strand, witness());
  asio::dispatch(strand.get_inner_executor(), witness());
  run_all();
  EXPECT_THAT(places.items(), ElementsAre("io", "io", "io"));
  EXPECT_EQ(next.stats().submitted, 0);
  EXPECT_NE(strand.get_inner_executor(), successor);
  EXPECT_EQ(successor, (IoExecutor{next, io.get_executor()}));
}

TEST_F(AsioAdapter, DestroyedPoolsDoNotPileUpInTheContext) {
  const auto remains = std::make_shared<int>();
  for (int i = 0; i < 100; ++i) {
    // A deleter lasts as long as any pointer, even a weak one.
    const PoolHandle brief{{detail::engine_of(pool).get(), [remains](detail::Engine*) {}}};
    const IoExecutor unused{brief, io.get_executor()};
  }
  EXPECT_EQ(remains.use_count(), 2);
}

TEST_F(AsioAdapter, APoolsHooksEndWithThePoolAndMayHoldWork) {
  auto hooked =
      std::make_unique<Pool>("hooked", SettingsPatch{},
                             PoolOptions{.on_thread_start = [work = asio::make_work_guard(io)] {}});
  const IoExecutor outliving{*hooked, io.get_executor()};
  asio::post(outliving, places.adder("ran"));
  hooked.reset();
  run_all();
  EXPECT_THAT(places.items(), ElementsAre("ran"));
}

TEST_F(AsioAdapter, ThrowingHandlerIsReportedOnceAndItsStrandGoesOn) {
  const auto strand = asio::make_strand(executor);
  asio::post(strand, [] { throw std::runtime_error{"broken"}; });
  asio::post(strand, witness());
  run_all();
  ASSERT_TRUE(errors.reaches(1));
  EXPECT_THAT(errors.items(), ElementsAre("broken"));
  EXPECT_THAT(places.items(), ElementsAre("pool"));
}

TEST_F(AsioAdapter, StrandsLoseNothingAndKeepTheirOrderUnderOverloadAndResizes) {
  constexpr std::size_t strand_count = 8;
  std::vector<int> all(300);
  std::iota(all.begin(), all.end(), 0);
  std::vector<asio::strand<IoExecutor>> strands;
  while (strands.size() < strand_count) strands.push_back(asio::make_strand(executor));
  std::array<std::vector<int>, strand_count> seen;
  auto serving = asio::make_work_guard(io);
  for (const int number : all) {
    pool.reconfigure(sizes(1, 1 + (number % 3), 1, Rejection::discard_oldest));
    for (std::size_t i = 0; i < strand_count; ++i) {
      asio::post(strands[i], [&list = seen.at(i), number] { list.push_back(number); });
    }
    pool.post(nothing);
    io.poll();
  }
  serving.reset();
  run_all();
  EXPECT_THAT(seen, testing::Each(all));
}

}  // namespace
}  // namespace dynpool::test
