#include "dynpool/advice.hpp"

#include <gmock/gmock.h>

#include "support/simulation_trials.hpp"

namespace dynpool {

void PrintTo(Diagnosis diagnosis, std::ostream* out) { *out << to_string(diagnosis); }

namespace simulation {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

constexpr Scope few_events{.shortest_run = 0.05, .longest_run = 1, .highest_rate = 200};

Simulation pool_at(double time, const World& world, const SettingsPatch& settings) {
  Simulation pool{world, settings, 1};
  pool.run_until(time);
  return pool;
}

/// Advice on the history of `pool`, with each sample altered.
Advice advice_if(const Simulation& pool, const std::function<void(Sample&)>& alter,
                 const Layers& layers) {
  History history;
  for (Sample sample : pool.history().samples()) {
    alter(sample);
    history.add(sample);
  }
  return advise(history, layers, 4);
}

class EachDiagnosis : public testing::TestWithParam<Diagnosis> {};

TEST_P(EachDiagnosis, IsFoundAndItsChangeDoesNoHarm) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const Simulation pool = pool_with(GetParam(), seed, few_events);
    EXPECT_EQ(pool.advice().diagnosis, GetParam()) << seed << ": " << pool.advice().explanation;
    EXPECT_FALSE(advice_harms(pool)) << seed;
  }
}

TEST_P(EachDiagnosis, ComesWithAChangeOnlyWhereASettingHelps) {
  const Diagnosis diagnosis = GetParam();
  const Advice advice = pool_with(diagnosis, 0, few_events).advice();
  const bool hopeless = diagnosis == Diagnosis::cpu_bound ||
                        diagnosis == Diagnosis::slow_dependency || diagnosis == Diagnosis::stuck;
  const bool needless = diagnosis == Diagnosis::healthy || diagnosis == Diagnosis::not_enough_data;
  EXPECT_EQ(advice.change == SettingsPatch{}, hopeless || needless);
  if (hopeless) {
    EXPECT_THAT(advice.explanation, HasSubstr("No setting"));
  }
}

INSTANTIATE_TEST_SUITE_P(Advice, EachDiagnosis, testing::ValuesIn(all_diagnoses),
                         testing::PrintToStringParamName{});

TEST(Advice, AppliedOnceEndsTheAlertsOfBothOutages) {
  for (const Diagnosis outage : {Diagnosis::too_few_threads, Diagnosis::queue_hides_max}) {
    for (std::uint64_t seed = 0; seed < 3; ++seed) {
      EXPECT_TRUE(advice_ends_alerts(pool_with(outage, seed, few_events))) << seed;
    }
  }
}

TEST(Advice, OfALongerQueueEndsTheRejections) {
  Simulation pool = pool_at(20, {.arrival_rate = bursts(20, 300, 4, 0.2)},
                            {.max_pool_size = 10, .queue_capacity = 5});
  ASSERT_EQ(pool.advice().diagnosis, Diagnosis::queue_too_short);
  const std::int64_t rejected = pool.now().rejected;
  pool.patch(pool.advice().change);
  pool.run_until(60);
  EXPECT_EQ(pool.now().rejected, rejected);
}

TEST(Advice, GivesItsEvidence) {
  const Simulation pool = pool_at(60, {.arrival_rate = steady(75), .shape = Shape::constant},
                                  {.max_pool_size = 4, .queue_capacity = 10});
  EXPECT_THAT(pool.advice().explanation,
              testing::ContainsRegex("found no room. At 7. tasks a second and 100ms each, the load "
                                     "needs 8 threads. The maximum is 4."));
}

TEST(Advice, WaitsToSeeWhatAChangeDoesAndThenCallsThePoolHealthy) {
  Simulation pool = pool_at(20, {.arrival_rate = steady(80)}, {.max_pool_size = 4});
  pool.patch(pool.advice().change);
  EXPECT_EQ(pool.advice().diagnosis, Diagnosis::not_enough_data);
  for (const double time : {23, 30, 50}) {
    pool.run_until(time);
    EXPECT_EQ(pool.advice().diagnosis, Diagnosis::healthy) << pool.advice().explanation;
  }
}

TEST(Advice, GoesBackOnAResizeThatMadeADownstreamThrash) {
  Simulation pool = pool_at(
      20, {.arrival_rate = steady(300), .downstream = from_then(0, {.limit = 10, .thrashing = 1})},
      {.max_pool_size = 10});
  pool.patch({.core_pool_size = 40, .max_pool_size = 40});
  pool.run_until(35);
  EXPECT_EQ(pool.advice().diagnosis, Diagnosis::slow_dependency);
  EXPECT_EQ(pool.advice().change, (SettingsPatch{.core_pool_size = 10, .max_pool_size = 10}));
}

TEST(Advice, UndoesItsOwnGrowthPastAHiddenLimitAndDoesNotProposeItAgain) {
  Simulation pool = pool_at(
      20,
      {.arrival_rate = steady(300), .downstream = from_then(0, {.limit = 10, .thrashing = 0.3})},
      {.max_pool_size = 10, .queue_capacity = 10});
  ASSERT_TRUE(advice_harms(pool));
  for (const double time : {40, 60}) {
    pool.patch(pool.advice().change);
    pool.run_until(time);
    EXPECT_EQ(pool.advice().diagnosis, Diagnosis::slow_dependency);
  }
  EXPECT_EQ(pool.settings().max_pool_size, 10);
  EXPECT_EQ(pool.advice().change, SettingsPatch{});
  EXPECT_THAT(pool.advice().explanation, HasSubstr("More threads were tried"));
}

TEST(Advice, AsksForMoreAfterACutThatCostThroughput) {
  Simulation pool =
      pool_at(20, {.arrival_rate = steady(300), .downstream = from_then(0, {.limit = 20})},
              {.max_pool_size = 100, .queue_capacity = 10});
  pool.patch({.core_pool_size = 4, .max_pool_size = 4});
  pool.run_until(40);
  EXPECT_EQ(pool.advice().diagnosis, Diagnosis::too_few_threads);
}

TEST(Advice, AsksForMoreAfterAResizeThatRaisedThroughputThoughTasksAreSlower) {
  Simulation pool =
      pool_at(40, {.arrival_rate = steady(80), .downstream = from_then(20, {.speed = 0.25})},
              {.max_pool_size = 12});
  ASSERT_EQ(pool.advice().diagnosis, Diagnosis::slow_dependency);
  pool.patch({.core_pool_size = 24, .max_pool_size = 24});
  pool.run_until(55);
  EXPECT_EQ(pool.advice().diagnosis, Diagnosis::too_few_threads);
}

TEST(Advice, StillBlamesADependencyAfterItsSlowdownHasOutlastedTheHistory) {
  const Simulation pool = pool_at(
      1200,
      {.arrival_rate = steady(20), .run_time = 0.2, .downstream = from_then(100, {.limit = 2})},
      {.max_pool_size = 12});
  EXPECT_EQ(pool.advice().diagnosis, Diagnosis::slow_dependency);
}

TEST(Advice, SeesThatThreadsWaitForACpuThoughTheCpusSeemUnused) {
  const Simulation pool =
      pool_at(20, {.arrival_rate = steady(20), .cpu_share = 1, .cpus = 8, .cpu_left = 0.1},
              {.max_pool_size = 4});
  EXPECT_EQ(pool.advice().diagnosis, Diagnosis::cpu_bound);
}

TEST(Advice, GivesComputingTasksOnlyTheThreadsThatTheCpusCanRun) {
  const Simulation pool =
      pool_at(20, {.arrival_rate = steady(200), .cpu_share = 1, .cpus = 8}, {.max_pool_size = 2});
  EXPECT_EQ(pool.advice().change, (SettingsPatch{.core_pool_size = 9, .max_pool_size = 9}));
}

TEST(Advice, KeepsWithinTheLimitsSetInCode) {
  const Simulation pool = pool_at(20, {.arrival_rate = steady(200)}, {.max_pool_size = 4});
  const auto under = [&](std::int64_t limit) {
    return advise(pool.history(), initial_layers({.max_pool_size = 4}, {.max_threads = limit}), 4);
  };
  EXPECT_EQ(under(6).change, (SettingsPatch{.core_pool_size = 6, .max_pool_size = 6}));
  EXPECT_EQ(under(4).change, SettingsPatch{});
  EXPECT_THAT(under(4).explanation, HasSubstr("No setting helps"));
}

TEST(Advice, RaisesTheBoundOfATunerAndDoesNotOverrideIt) {
  Simulation pool = pool_at(20, {.arrival_rate = steady(200)},
                            {.max_pool_size = 2, .auto_tune = {.enabled = true, .max_threads = 8}});
  const SettingsPatch change = pool.advice().change;
  EXPECT_GT(change.auto_tune.max_threads, 20);
  EXPECT_FALSE(change.core_pool_size || change.max_pool_size);
}

TEST(Advice, NoticesAPoolThatKeepsUpWithNoThreadToSpare) {
  const Simulation pool =
      pool_at(50, {.arrival_rate = steady(485), .shape = Shape::constant}, {.max_pool_size = 50});
  EXPECT_EQ(pool.advice().diagnosis, Diagnosis::too_few_threads);
}

TEST(Advice, AddsNoThreadsForTasksThatWaitBesideIdleOnes) {
  const Simulation pool = pool_at(20, {.arrival_rate = steady(10)}, {.max_pool_size = 8});
  const Advice advice = advice_if(
      pool, [](Sample& sample) { sample.oldest_queued = 5s; },
      initial_layers({.max_pool_size = 8}));
  EXPECT_EQ(advice.change, SettingsPatch{});
  EXPECT_THAT(advice.explanation, HasSubstr("their key"));
}

TEST(Advice, NamesOneStuckTaskInAPoolThatOtherwiseWorks) {
  const Simulation pool = pool_at(20, {.arrival_rate = steady(10)}, {.max_pool_size = 8});
  const Advice advice = advice_if(
      pool, [](Sample& sample) { sample.oldest_active = 2min; },
      initial_layers({.max_pool_size = 8}));
  EXPECT_EQ(advice.diagnosis, Diagnosis::stuck);
  EXPECT_THAT(advice.explanation, HasSubstr("running for 2m"));
}

TEST(Advice, ProposesNothingWhereThreadsCannotBeStartedOrThePoolIsShutDown) {
  const SettingsPatch small{.max_pool_size = 4, .queue_capacity = 10};
  const Simulation pool = pool_at(20, {.arrival_rate = steady(200)}, small);
  const Advice refused = advice_if(
      pool, [](Sample& sample) { sample.thread_start_failures = sample.rejected; },
      initial_layers(small));
  EXPECT_EQ(refused.change, SettingsPatch{});
  EXPECT_THAT(refused.explanation, HasSubstr("could not be started"));

  const Advice ended = advice_if(
      pool, [](Sample& sample) { sample.state = PoolState::draining; }, initial_layers(small));
  EXPECT_EQ(ended.change, SettingsPatch{});
  EXPECT_THAT(ended.explanation, HasSubstr("shut down"));
}

TEST(Advice, NeedsAHistory) {
  EXPECT_EQ(advise({}, initial_layers({}), 1).diagnosis, Diagnosis::not_enough_data);
}

}  // namespace
}  // namespace simulation
}  // namespace dynpool
