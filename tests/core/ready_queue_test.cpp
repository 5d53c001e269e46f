// Eviction while free workers have yet to take their tasks, or are taking them at that moment.

#include "queue/ready_queue.hpp"

#include <limits>
#include <optional>
#include <vector>

#include "core/fixture.hpp"

namespace dynpool::test {
namespace {

/// Tasks are numbered from 0, and queued at the time of their number.
class Eviction : public testing::Test {
 protected:
  void push(std::initializer_list<int> priorities) {
    for (const int priority : priorities) {
      detail::Task task{std::in_place, nothing};
      detail::Cell& cell = queue_.reserve(queue_.prepare(priority), nullptr);
      cell.payload.stamp = queue_.pushed() - 1;
      cell.ops = task.leak();
    }
  }

  /// As a submitter that is still moving its task in.
  void reserve() { queue_.reserve(queue_.prepare(0), nullptr); }

  /// As a task that has waited behind its key since `queued`.
  void resume(detail::Stamp queued) {
    detail::Job& job = *jobs_.emplace_back(detail::Ref<detail::Job>::make(nullptr));
    job.retain();
    job.ticket.stamp = queued;
    queue_.resume(job);
  }

  void let_workers_take(int count) {
    for (int i = 0; i < count; ++i) {
      detail::Task task;
      EXPECT_TRUE(queue_.try_pop(task));
    }
  }

  std::optional<detail::Stamp> victim(int backlog,
                                      detail::Rank limit = {
                                          0, std::numeric_limits<detail::Stamp>::max()}) {
    detail::Task task;
    detail::Claim claim{task};
    if (!queue_.pop_least_urgent(limit, backlog, claim)) return std::nullopt;
    return task.payload.stamp;
  }

 private:
  detail::ReadyQueue queue_;
  std::vector<detail::Ref<detail::Job>> jobs_;
};

TEST_F(Eviction, TakesTheFirstOfTheBacklogHoweverFarFreeWorkersHaveGot) {
  push({0, 0, 0, 0, 0});
  EXPECT_EQ(victim(3), 2);
  push({0});
  let_workers_take(1);
  EXPECT_EQ(victim(3), 3);
  push({0});
  let_workers_take(1);
  EXPECT_EQ(victim(3), 4);
}

TEST_F(Eviction, TakesNothingOnceWorkersHaveMadeRoom) {
  push({0, 0, 0, 0, 0});
  let_workers_take(3);
  EXPECT_EQ(victim(3), std::nullopt);
}

TEST_F(Eviction, KnowsThatFreeWorkersTakeTheMostUrgent) {
  push({0, 0, 0, 9});
  EXPECT_EQ(victim(3), 0);
  EXPECT_EQ(victim(1), 2);
}

TEST_F(Eviction, HoldsTheVictimToTheLimitAndNotATaskThatIsSpared) {
  push({0, 0, 0});
  EXPECT_EQ(victim(1, {0, 1}), std::nullopt);
  EXPECT_EQ(victim(1, {-1, 9}), std::nullopt);
  EXPECT_EQ(victim(1, {1, 0}), 2);
}

TEST_F(Eviction, LooksPastATaskThatIsStillBeingMovedIn) {
  reserve();
  push({0, 9});
  EXPECT_EQ(victim(3, {9, 9}), 1);
  for (int task = 3; task < 3 * detail::Segment::size; ++task) {
    push({0});
    ASSERT_EQ(victim(3, {9, 9}), task);
  }
}

TEST_F(Eviction, CountsTasksThatCameFromBehindKeysInTheirTurn) {
  push({0, 0, 0});
  resume(-1);
  resume(9);
  EXPECT_EQ(victim(4), 0);
  EXPECT_EQ(victim(1), 9);
  EXPECT_EQ(victim(3), -1);
}

}  // namespace
}  // namespace dynpool::test
