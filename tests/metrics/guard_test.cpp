#include "dynpool/guard.hpp"

#include <gmock/gmock.h>

#include <cstdint>
#include <map>

#include "support/simulation_loads.hpp"

namespace dynpool {
namespace {

using namespace std::chrono_literals;
using simulation::Shape;
using simulation::World;
using testing::HasSubstr;

/// A change that is made after 40 seconds, and guarded for 30.
struct GuardedChange {
  static constexpr double time = 40;
  static constexpr int seeds = 12;

  World world;
  SettingsPatch settings;
  SettingsPatch change;

  struct Result {
    Verdict verdict;
    Duration elapsed;
  };

  Result run(int seed) const {
    World shaped = world;
    shaped.shape = static_cast<Shape>(seed % 3);
    simulation::Simulation pool{shaped, settings, static_cast<std::uint64_t>(seed)};
    pool.run_until(time);
    const auto now = [&] { return pool.history().samples().back(); };
    Trial trial{Trial::baseline(pool.history(), now(), 30s), 30s};
    pool.patch(change);
    while (true) {
      if (const auto verdict = trial.add(now())) return {*verdict, trial.elapsed()};
      pool.run_until(pool.now().time + 1);
    }
  }

  /// How many seeds gave each verdict.
  std::map<std::string_view, int> verdicts() const {
    std::map<std::string_view, int> counts;
    for (int seed = 0; seed < seeds; ++seed) ++counts[to_string(run(seed).verdict.outcome)];
    return counts;
  }
};

World arriving(simulation::Rate rate) { return {.arrival_rate = std::move(rate), .run_time = 0.1}; }

SettingsPatch fixed_size(std::int64_t threads, std::int64_t capacity = 100) {
  return {.core_pool_size = threads, .max_pool_size = threads, .queue_capacity = capacity};
}

auto always(std::string_view outcome) {
  return testing::ElementsAre(testing::Pair(outcome, GuardedChange::seeds));
}

auto never_reverted() { return testing::Not(testing::Contains(testing::Key("reverted"))); }

TEST(Guard, RevertsACutThatOverloadsThePool) {
  const GuardedChange cut{arriving(simulation::steady(80)), fixed_size(16), fixed_size(4)};
  EXPECT_THAT(cut.verdicts(), always("reverted"));
}

TEST(Guard, RevertsEarlyWhenHarmIsBeyondDoubt) {
  const auto [verdict, elapsed] =
      GuardedChange{arriving(simulation::steady(80)), fixed_size(16, 10), fixed_size(2, 10)}.run(0);
  EXPECT_EQ(verdict.outcome, Verdict::Outcome::reverted);
  EXPECT_THAT(verdict.explanation, HasSubstr("Rejections rose from 0% to 7"));
  EXPECT_LT(elapsed, 10s);
}

TEST(Guard, RevertsACutThatALongQueueHidesFromSubmitters) {
  const GuardedChange cut{arriving(simulation::steady(80)), fixed_size(16, 100'000),
                          fixed_size(6, 100'000)};
  EXPECT_THAT(cut.verdicts(), always("reverted"));
}

TEST(Guard, RevertsAQueueThatIsTooShortForTheBursts) {
  const GuardedChange cut{arriving(simulation::bursts(20, 200, 3, 0.5)), fixed_size(12, 200),
                          fixed_size(12, 2)};
  EXPECT_THAT(cut.verdicts(), always("reverted"));
}

TEST(Guard, RevertsACutThatDeepensAnOverload) {
  const GuardedChange cut{arriving(simulation::steady(100)), fixed_size(8), fixed_size(2)};
  EXPECT_THAT(cut.verdicts(), always("reverted"));
}

TEST(Guard, KeepsACure) {
  const GuardedChange cure{arriving(simulation::steady(80)), fixed_size(4), fixed_size(16)};
  EXPECT_THAT(cure.verdicts(), always("kept"));
}

TEST(Guard, KeepsACureWhoseBacklogShowsItsLongWaitsOnlyAfterwards) {
  const GuardedChange cure{arriving(simulation::steady(80)), fixed_size(2, 100'000),
                           fixed_size(9, 100'000)};
  EXPECT_THAT(cure.verdicts(), always("kept"));
}

TEST(Guard, KeepsACutOfThreadsThatWereNotNeeded) {
  const GuardedChange cut{arriving(simulation::steady(80)), fixed_size(64), fixed_size(16)};
  EXPECT_THAT(cut.verdicts(), always("kept"));
}

TEST(Guard, KeepsAHarmlessChangeUnderNoisyLoad) {
  const GuardedChange harmless{
      arriving(simulation::bursts(40, 120, 5, 1)), fixed_size(12), {.keep_alive = 30s}};
  EXPECT_THAT(harmless.verdicts(), always("kept"));
}

TEST(Guard, NeverRevertsAHarmlessChangeToAPoolThatIsBarelyCoping) {
  for (const auto& rate :
       {simulation::steady(60), simulation::steady(76), simulation::steady(82),
        simulation::bursts(20, 300, 17, 2), simulation::daily_wave(90, 110, 2)}) {
    const GuardedChange harmless{arriving(rate), fixed_size(8, 40), {.keep_alive = 30s}};
    EXPECT_THAT(harmless.verdicts(), never_reverted());
  }
}

TEST(Guard, CannotTellWhenTheLoadOutgrowsARescue) {
  const GuardedChange rescue{arriving(simulation::ramp(30, 150, GuardedChange::time)),
                             fixed_size(4), fixed_size(8)};
  EXPECT_THAT(rescue.verdicts(), always("inconclusive"));
  EXPECT_THAT(rescue.run(0).verdict.explanation, HasSubstr("but the load rose"));
}

TEST(Guard, NeverUndoesARescueThatIsTooSmall) {
  const GuardedChange rescue{arriving(simulation::ramp(70, 100, 0, 70)), fixed_size(7, 100'000),
                             fixed_size(8, 100'000)};
  EXPECT_THAT(rescue.verdicts(), never_reverted());
}

TEST(Guard, NeverUndoesARescueFromADependencyThatSlowsOrHangs) {
  for (const double speed : {0.5, 0.1, 0.0}) {
    GuardedChange rescue{arriving(simulation::steady(60)), fixed_size(8), fixed_size(10)};
    rescue.world.downstream = simulation::from_then(GuardedChange::time, {.speed = speed});
    EXPECT_THAT(rescue.verdicts(), always("inconclusive")) << speed;
  }
}

TEST(Guard, NeverUndoesShorteningAQueueSoThatTasksFailFast) {
  const GuardedChange rescue{arriving(simulation::steady(100)), fixed_size(8, 100'000),
                             fixed_size(8, 10)};
  EXPECT_THAT(rescue.verdicts(), never_reverted());
}

TEST(Guard, CannotTellWhenTheLoadGoesAway) {
  const GuardedChange cut{arriving(simulation::ramp(80, 2, GuardedChange::time)), fixed_size(16),
                          fixed_size(2)};
  EXPECT_THAT(cut.verdicts(), always("inconclusive"));
}

TEST(Guard, CannotTellOfAnIdlePool) {
  const GuardedChange cut{arriving(simulation::steady(0.05)), fixed_size(16), fixed_size(1)};
  EXPECT_THAT(cut.run(0).verdict.explanation, HasSubstr("Too few tasks"));
}

TEST(Guard, ComparesOnlyWithTheTimeSinceTheSizesLastChanged) {
  simulation::Simulation pool{arriving(simulation::steady(80)), fixed_size(2, 5), 1};
  pool.run_until(20);
  pool.patch(fixed_size(32));
  pool.run_until(30);
  const Observation before = Trial::baseline(pool.history(), pool.history().samples().back(), 30s);
  EXPECT_NEAR(before.seconds, 10, 1);
  EXPECT_EQ(before.rejected, 0);
}

}  // namespace
}  // namespace dynpool
