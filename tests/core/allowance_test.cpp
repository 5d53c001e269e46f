// Most tasks are admitted or refused from an earlier count. That must never change a verdict.

#include <functional>

#include "core/fixture.hpp"
#include "engine/admission.hpp"

namespace dynpool::test {
namespace {

/// Every load of up to four threads, and up to four tasks in each state.
std::vector<detail::Load> small_loads() {
  std::vector<detail::Load> loads;
  loads.reserve(625);
  for (int i = 0; i < 625; ++i) loads.push_back({i % 5, i / 5 % 5, i / 25 % 5, i / 125});
  return loads;
}

std::vector<Settings> small_settings() {
  std::vector<Settings> all;
  for (const auto& [core, max] : {std::pair{0, 1}, {1, 1}, {0, 3}, {2, 3}, {3, 3}}) {
    for (const int capacity : {0, 1, 2, 5}) {
      for (const Growth growth : {Growth::queue_first, Growth::threads_first}) {
        all.push_back({.core_pool_size = core,
                       .max_pool_size = max,
                       .queue_capacity = capacity,
                       .growth = growth});
      }
    }
  }
  return all;
}

TEST(Allowance, CoversOnlyTasksThatAreQueuedWithRoomToSpare) {
  int covered = 0;
  for (const Settings& settings : small_settings()) {
    for (const detail::Load& before : small_loads()) {
      for (const bool behind_key : {false, true}) {
        detail::Load load = before;
        ++(behind_key ? load.held : load.ready);
        const detail::Bounds bounds = detail::sure_to_queue(load.threads, settings);
        if (!bounds.contain(load.running + load.ready + load.held, load.held)) continue;
        ++covered;
        ASSERT_EQ(decide(before, settings, {.behind_key = behind_key}),
                  behind_key ? detail::Verdict::hold : detail::Verdict::enqueue);
        const detail::Room room{load, settings};
        ASSERT_GT(settings.queue_capacity > 0 ? room.slots : room.spare_workers, 0);
      }
    }
  }
  EXPECT_GT(covered, 1000);
}

TEST(Allowance, CoversAQueueOfTheLargestCapacity) {
  const Settings settings{.core_pool_size = 2, .max_pool_size = 2, .queue_capacity = INT64_MAX};
  EXPECT_TRUE(detail::sure_to_queue(2, settings).contain(1'000'000, 0));
  EXPECT_GT(detail::Room({.threads = 2}, settings).total(), 1'000'000);
}

TEST(Allowance, ARefusalHoldsOnlyUntilSomethingMakesRoom) {
  using MakeRoom = std::function<void(Pool&, Gate&, Future<void>&)>;
  for (const MakeRoom& make_room : std::vector<MakeRoom>{
           [](Pool&, Gate& gate, Future<void>& queued) {
             gate.open();
             queued.get();
           },
           [](Pool&, Gate&, Future<void>& queued) { queued.cancel(); },
           [](Pool& pool, Gate&, Future<void>&) { pool.reconfigure({.queue_capacity = 2}); },
           [](Pool& pool, Gate&, Future<void>&) { pool.reconfigure({.max_pool_size = 2}); }}) {
    Pool pool{"pool", sizes(1, 1, 1)};
    Gate gate;
    gate.occupy(pool, 1);
    Future<void> queued = pool.submit(nothing);
    for (int i = 0; i < 3; ++i) EXPECT_FALSE(pool.try_post(nothing));
    make_room(pool, gate, queued);
    EXPECT_TRUE(pool.try_post(nothing));
    EXPECT_EQ(pool.stats().rejected_for(Reason::saturated), 3);
  }
}

TEST(Allowance, AWorkerThatHelpsMakesRoomWithoutFinishing) {
  Pool pool{"pool", sizes(1, 1, 1)};
  Future<bool> accepted = pool.submit([&] {
    Future<bool> helped = pool.submit([&] { return pool.try_post(nothing); });
    return !pool.try_post(nothing) && helped.get();
  });
  EXPECT_TRUE(accepted.get());
}

TEST(Allowance, ARepeatedRefusalFollowsThePolicyAndTheStateOfTheMoment) {
  Pool pool{"pool", sizes(1, 1, 0, Rejection::discard)};
  Gate gate;
  gate.occupy(pool, 1);
  int destroyed = 0;
  for (int i = 0; i < 3; ++i) pool.post([guard = on_destruction([&] { ++destroyed; })] {});
  EXPECT_EQ(destroyed, 3);
  Future<void> discarded = pool.submit(nothing);
  EXPECT_EQ(drop_of(discarded), Reason::saturated);
  Future<void> late = pool.submit({.deadline = pool.now()}, nothing);
  EXPECT_EQ(drop_of(late), Reason::expired);
  pool.shutdown();
  EXPECT_EQ(rejection_of_post(pool), Reason::shutdown);
  EXPECT_EQ(pool.stats().rejected_for(Reason::saturated), 4);
}

}  // namespace
}  // namespace dynpool::test
