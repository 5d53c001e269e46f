#include "queue/timer_heap.hpp"

#include <deque>
#include <map>
#include <random>

#include "core/fixture.hpp"

namespace dynpool::test {
namespace {

TEST(TimerHeap, AgreesWithASortedMapHoweverSeldomTheFirstIsAskedFor) {
  for (const unsigned steps_between_looks : {1U, 10U, 2000U}) {
    std::minstd_rand random{steps_between_looks};
    std::deque<detail::Job> jobs;
    std::multimap<TimePoint, detail::Job*> expected;
    detail::TimerHeap heap;
    const auto remove = [&](auto entry) {
      heap.remove(*entry->second);
      expected.erase(entry);
    };

    for (unsigned step = 1; step <= 5000; ++step) {
      const TimePoint time{Duration{random() % 200}};
      if (const auto victim = expected.lower_bound(time);
          victim != expected.end() && random() % 3 == 0) {
        remove(victim);
      }
      heap.push(*expected.emplace(time, &jobs.emplace_back(nullptr))->second, time);
      if (step % steps_between_looks == 0) {
        ASSERT_EQ(heap.first().job, expected.begin()->second);
      }
    }
    for (; !expected.empty(); remove(expected.begin())) {
      ASSERT_EQ(heap.size(), std::ssize(expected));
      ASSERT_EQ(heap.first().job, expected.begin()->second);
    }
    EXPECT_EQ(heap.first().due, TimePoint::max());
  }
}

}  // namespace
}  // namespace dynpool::test
