#include "dynpool/tuner.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "support/simulation_trials.hpp"

namespace dynpool::simulation {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::Contains;
using testing::Field;
using testing::Ge;
using testing::HasSubstr;
using testing::Le;

constexpr Scope brisk_tasks{.shortest_run = 0.05, .longest_run = 0.2};

Simulation tuned_pool(const World& world, std::int64_t threads = 2, std::int64_t most = 256) {
  return {world,
          {.core_pool_size = threads,
           .max_pool_size = threads,
           .queue_capacity = 1'000'000,
           .auto_tune = {.enabled = true, .min_threads = 2, .max_threads = most}},
          1};
}

std::int64_t size_at(Simulation& pool, double time) {
  pool.run_until(time);
  return pool.settings().max_pool_size;
}

std::int64_t largest_since(const Simulation& pool, double time) {
  return std::ranges::max(pool.since(time), {}, &Moment::max_pool_size).max_pool_size;
}

double late_share_since(const Simulation& pool, double time) {
  const Moment& then = pool.since(time).front();
  return static_cast<double>(pool.now().late - then.late) /
         static_cast<double>(pool.now().started - then.started);
}

auto has_step(const std::string& reason) {
  return Contains(Field(&TunerStep::reason, HasSubstr(reason)));
}

TEST(Tuner, MeetsATenfoldStepWithinFiveSecondsAndHalfAgainTheThreadsNeeded) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const StepOutcome outcome = tenfold_step(seed, brisk_tasks);
    EXPECT_THAT(outcome.recovery, AllOf(Ge(0.1), Le(5))) << seed;
    EXPECT_THAT(outcome.threads, AllOf(Ge(1), Le(1.5))) << seed;
  }
}

TEST(Tuner, FollowsADailyWaveOnHalfTheThreadsOfAFixedPool) {
  const WaveOutcome outcome = over_daily_wave(5, 4, {.shortest_run = 1, .longest_run = 1});
  EXPECT_LE(outcome.thread_seconds, 0.5);
  EXPECT_GE(outcome.good_windows, 0.95);
}

TEST(Tuner, NeverGivesCpuBoundLoadMoreThanTwiceTheCpus) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    EXPECT_LE(threads_per_cpu(seed, brisk_tasks), 2) << seed;
  }
}

TEST(Tuner, TakesThreadsFromAPoolWhoseCpusAreSaturated) {
  auto pool = tuned_pool({.arrival_rate = steady(60), .cpu_share = 1, .cpus = 4}, 64);
  EXPECT_EQ(size_at(pool, 20), 5);
  EXPECT_THAT(pool.steps(), has_step("CPUs are saturated"));
}

TEST(Tuner, DoesNotTakeAWaitForACpuAsAWaitForIo) {
  auto pool = tuned_pool({.arrival_rate = steady(40), .cpu_share = 1, .cpus = 4, .cpu_left = 0.25});
  pool.run_until(30);
  EXPECT_EQ(largest_since(pool, 0), 2);
}

TEST(Tuner, GivesACollapsingDownstreamNoMoreThreads) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    EXPECT_LE(under_collapse(seed, {.shortest_run = 0.2, .longest_run = 0.4}).median, 1) << seed;
  }
}

TEST(Tuner, TakesBackGrowthThatDidNotRaiseThroughput) {
  auto pool =
      tuned_pool({.arrival_rate = ramp(50, 1000, 20), .downstream = from_then(0, {.limit = 20})});
  EXPECT_THAT(size_at(pool, 45), AllOf(Ge(18), Le(30)));
  EXPECT_GT(largest_since(pool, 0), 100);
  EXPECT_THAT(pool.steps(), has_step("did not raise throughput"));
}

TEST(Tuner, StaysNearTheBestSizeForADownstreamThatThrashes) {
  auto pool = tuned_pool({.arrival_rate = ramp(50, 500, 20),
                          .downstream = from_then(0, {.limit = 20, .thrashing = 1})});
  pool.run_until(200);
  const Moment& then = pool.since(50).front();
  // At its best the downstream answers 200 calls a second; with the 66 threads wanted, 60.
  EXPECT_GE(pool.now().started - then.started, 150 * 150);
}

TEST(Tuner, DoesNotComeToTreatLastingOverloadAsNormal) {
  auto pool = tuned_pool({.arrival_rate = steady(100), .downstream = from_then(30, {.limit = 5})});
  const std::int64_t before = size_at(pool, 29);
  pool.run_until(1500);
  EXPECT_LE(std::ranges::min(pool.since(1200), {}, &Moment::max_pool_size).max_pool_size, before);
}

TEST(Tuner, DoesNotCollapseAfterALuckyMoment) {
  const auto lucky = [](double time) {
    return Downstream{.speed = time >= 30 && time < 31 ? 50. : 1.};
  };
  auto pool = tuned_pool({.arrival_rate = steady(300), .downstream = lucky});
  pool.run_until(60);
  EXPECT_LE(late_share_since(pool, 29), 0.01);
}

TEST(Tuner, GrowsForADependencyThatIsSlowerButHasRoom) {
  auto pool = tuned_pool(
      {.arrival_rate = steady(400), .run_time = 0.02, .downstream = from_then(20, {.speed = 0.2})});
  EXPECT_THAT(size_at(pool, 120), AllOf(Ge(44), Le(70)));
  EXPECT_LE(late_share_since(pool, 90), 0.01);
}

TEST(Tuner, CatchesUpOnceTheDownstreamHasRecovered) {
  const auto outage = [](double time) {
    return Downstream{.limit = time >= 30 && time < 60 ? 5 : never};
  };
  auto pool = tuned_pool({.arrival_rate = steady(200), .downstream = outage});
  EXPECT_LE(size_at(pool, 180), 35);
  EXPECT_LE(late_share_since(pool, 150), 0.01);
}

TEST(Tuner, GrowsWhileEveryThreadIsBlockedAndNoTaskHasEnded) {
  auto pool = tuned_pool({.arrival_rate = steady(20), .run_time = 5, .shape = Shape::constant});
  EXPECT_GE(size_at(pool, 4.5), 70);
  EXPECT_EQ(pool.history().samples().back().completed, 0);
}

TEST(Tuner, StopsGrowingIfNoTaskEverEnds) {
  auto pool = tuned_pool({.arrival_rate = steady(2), .downstream = from_then(0, {.speed = 0})});
  pool.run_until(300);
  EXPECT_LE(pool.now().threads, 30);
}

TEST(Tuner, LearnsToKeepThreadsForBurstsThatReturn) {
  auto pool = tuned_pool({.arrival_rate = bursts(20, 400, 45, 3)});
  pool.run_until(600);
  EXPECT_LE(late_share_since(pool, 300), 0.1);
}

TEST(Tuner, LeavesASteadyLoadAlone) {
  auto pool = tuned_pool({.arrival_rate = steady(300)});
  pool.run_until(30);
  const std::size_t settled = pool.steps().size();
  pool.run_until(150);
  EXPECT_LE(pool.steps().size() - settled, 6);
}

TEST(Tuner, KeepsWithinBoundsThatChangeLive) {
  auto pool = tuned_pool({.arrival_rate = ramp(300, 0, 20)}, 2, 10);
  EXPECT_EQ(size_at(pool, 5), 10);
  EXPECT_EQ(largest_since(pool, 0), 10);

  pool.patch({.auto_tune = {.max_threads = 6}});
  EXPECT_EQ(size_at(pool, 6), 6);
  pool.patch({.auto_tune = {.min_threads = 4, .max_threads = 100}});
  EXPECT_GE(size_at(pool, 10), 30);
  EXPECT_EQ(size_at(pool, 200), 4);
}

TEST(Tuner, StandsStillWhileAnOperatorOverridesASize) {
  auto pool = tuned_pool({.arrival_rate = steady(300)});
  pool.patch({.max_pool_size = 3});
  EXPECT_EQ(size_at(pool, 10), 3);
  EXPECT_TRUE(pool.steps().empty());

  pool.clear_overrides();
  EXPECT_GE(size_at(pool, 13), 30);
}

TEST(Tuner, TakesOverAnElasticPoolAtItsPresentSize) {
  Simulation pool{{.arrival_rate = steady(100)},
                  {.core_pool_size = 1, .max_pool_size = 200, .growth = Growth::threads_first},
                  1};
  pool.run_until(10);
  pool.patch({.auto_tune = {.enabled = true}});
  pool.run_until(11);
  ASSERT_THAT(pool.steps(), has_step("Taking over"));
  EXPECT_EQ(pool.steps().front().threads, pool.since(10.5).front().threads);
}

TEST(Tuner, KeepsItsReserveUnstartedUntilTasksNeedIt) {
  auto pool = tuned_pool({.arrival_rate = steady(25), .run_time = 2});
  pool.run_until(300);
  const double threads = (pool.now().thread_seconds - pool.since(100).front().thread_seconds) / 200;
  EXPECT_LE(threads, 0.85 * static_cast<double>(pool.settings().max_pool_size));
  EXPECT_LE(late_share_since(pool, 100), 0.01);
}

TEST(Tuner, KeepsUpThoughAnOperatorPutsTheQueueFirst) {
  auto pool = tuned_pool({.arrival_rate = steady(300)});
  pool.run_until(20);
  pool.patch({.growth = Growth::queue_first});
  pool.run_until(50);
  EXPECT_EQ(pool.settings().core_pool_size, pool.settings().max_pool_size);
  EXPECT_LE(late_share_since(pool, 25), 0.01);
}

TEST(Tuner, FollowsARaisedMinimumThatIsBelowItsSize) {
  auto pool = tuned_pool({.arrival_rate = steady(300)});
  const std::int64_t before = size_at(pool, 20);
  pool.patch({.auto_tune = {.min_threads = 10}});
  EXPECT_EQ(size_at(pool, 20.5), before);
  EXPECT_EQ(pool.settings().core_pool_size, 10);
}

TEST(Tuner, DoesNotGrowForWaitsThatNoThreadWouldShorten) {
  Simulation pool{{.arrival_rate = steady(50)}, {.max_pool_size = 20}, 1};
  const Layers layers = initial_layers({.max_pool_size = 20, .auto_tune = {.enabled = true}});
  History history;
  TunerState state;
  for (int second = 1; second <= 10; ++second) {
    pool.run_until(second);
    // Every task seems to have waited long, though threads were free.
    Sample sample = pool.history().samples().back();
    sample.wait.counts.back() = std::exchange(sample.wait.counts.front(), 0);
    history.add(sample);
    const TunerDecision decision = retune(state, history, layers, 4);
    EXPECT_FALSE(decision.step) << decision.step->reason;
    state = decision.state;
  }
}

TEST(Tuner, TriesMoreThreadsWhenAllBlockOnTasksThatUsedToBeQuick) {
  auto pool = tuned_pool({.arrival_rate = steady(50), .downstream = from_then(20, {.speed = 0})});
  const std::int64_t before = size_at(pool, 19);
  EXPECT_LE(size_at(pool, 120), before + 1);
  EXPECT_THAT(pool.steps(), has_step("trying whether more threads"));
  EXPECT_THAT(pool.now().threads - before, AllOf(Ge(2), Le(4)));
}

TEST(Tuner, DecidesOnlyOnceOnEachSample) {
  Simulation pool{{.arrival_rate = steady(300)}, {.max_pool_size = 2}, 1};
  const Layers layers = initial_layers({.max_pool_size = 2, .auto_tune = {.enabled = true}});
  pool.run_until(5);
  const TunerState state = retune({}, pool.history(), layers, 4).state;
  pool.run_until(6);

  const TunerDecision first = retune(state, pool.history(), layers, 4);
  ASSERT_TRUE(first.step);
  EXPECT_EQ(retune(state, pool.history(), layers, 4).step->threads, first.step->threads);
  EXPECT_FALSE(retune(first.state, pool.history(), layers, 4).step);
}

}  // namespace
}  // namespace dynpool::simulation
