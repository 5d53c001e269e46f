// Workers take tasks without the pool's lock, so also between a submitter's count and its eviction.

#include "queue/ready_queue.hpp"

#include <limits>
#include <optional>

#include "core/fixture.hpp"

namespace dynpool::test {
namespace {

/// Tasks 0 to 4 were counted as two for free workers and a backlog of three. Then workers took
/// some. Returns the number of the task that is evicted.
std::optional<detail::Stamp> victim_once_workers_took(int taken) {
  detail::ReadyQueue queue;
  for (int number = 0; number < 5; ++number) {
    detail::Task task{std::in_place, [] {}};
    detail::Cell& cell = queue.reserve(queue.prepare(0), nullptr);
    cell.payload.stamp = number;
    cell.ops = task.leak();
  }
  for (int i = 0; i < taken; ++i) {
    detail::Task task;
    EXPECT_TRUE(queue.try_pop(task));
  }

  detail::Task victim;
  detail::Claim claim{victim};
  if (!queue.pop_least_urgent({0, std::numeric_limits<detail::Stamp>::max()}, 3, claim)) return {};
  return victim.payload.stamp;
}

TEST(ReadyQueue, EvictsTheFirstOfTheBacklogHoweverFarFreeWorkersHaveGot) {
  for (const int taken : {0, 1, 2}) EXPECT_EQ(victim_once_workers_took(taken), 2) << taken;
}

TEST(ReadyQueue, EvictsNothingOnceWorkersHaveMadeRoom) {
  for (const int taken : {3, 5}) EXPECT_EQ(victim_once_workers_took(taken), std::nullopt) << taken;
}

}  // namespace
}  // namespace dynpool::test
