#include <gtest/gtest.h>
#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>

#include <cstdlib>
#include <future>
#include <iostream>
#include <list>

#include "stress/client.hpp"
#include "stress/environment.hpp"
#include "support/eventually.hpp"

namespace dynpool::test {
namespace {

/// Zero under a sanitizer, which has an allocator of its own.
std::int64_t heap_in_use() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
}

enum class Ending : std::uint8_t { none, shutdown, shutdown_now, destruction };

/// Bouts of a few clients at once. Every other bout is on one pool that lasts for the whole run,
/// where a leak adds up. The rest are each on a new pool, which ends in mid-flight.
class Stress : public testing::Test {
 protected:
  void run() {
    const std::chrono::seconds length{from_environment("STRESS_SECONDS", 2)};
    constexpr std::int64_t allowed_growth = 3 << 20;  // for the caches of blocks and segments

    Subject veteran{"veteran", random_};
    const std::int64_t heap_at_first = heap_in_use();
    while (!HasFailure() && (elapsed() < length || needs_volume())) {
      bout(veteran, Ending::none);
      most_growth_ = std::max(most_growth_, heap_in_use() - heap_at_first);
      EXPECT_LT(most_growth_, allowed_growth);

      Subject recruit{"recruit", random_};
      bout(recruit, random_.among({Ending::shutdown, Ending::shutdown_now, Ending::destruction}));
    }
    report();
  }

 private:
  bool needs_volume() const { return ran_ < least_run_ || changes_ < least_changes_; }

  void bout(Subject& subject, Ending ending) {
    const Stats before = subject.pool().stats();
    const std::int64_t ran_before = subject.ran;
    subject.pool().reconfigure(random_settings(random_, true));
    subject.start_failure_period = random_.among({0, 0, 0, 0, 1, 2, 5});
    const auto repertoire =
        Client::random_repertoire(random_, needs_volume() && !random_.one_in(4));

    KeyedStates keys{};
    std::list<Client> clients;
    std::vector<std::future<void>> threads;
    for (int left = random_.between(1, KeyedState::most_clients); left > 0; --left) {
      Client& client =
          clients.emplace_back(subject, keys, repertoire, clients.size(), random_.seed());
      const Ending its_ending = left == 1 ? ending : Ending::none;
      const int steps = random_.between(1, 150);
      threads.push_back(std::async(std::launch::async, [&, its_ending, steps] {
        client.act(steps);
        end(subject, its_ending);
        client.act(5);
        client.collect();
      }));
    }
    for (std::future<void>& thread : threads) watch(thread, subject.pool());

    if (ending != Ending::none) {
      EXPECT_TRUE(subject.pool().await_termination(patience));
    }
    subject.expect_rest();
    for (Client& client : clients) {
      client.audit();
      changes_ += client.changes();
    }
    subject.expect_balanced_books();
    const Stats after = subject.pool().stats();
    expect_consistent(before, after);
    ++bouts_;
    offered_ += after.submitted - before.submitted;
    ran_ += subject.ran - ran_before;
  }

  static void end(Subject& subject, Ending ending) {
    if (ending == Ending::shutdown) subject.pool().shutdown();
    if (ending == Ending::shutdown_now) subject.pool().shutdown_now();
    if (ending == Ending::destruction) subject.destroy();
  }

  /// Scrapes until a client is done. One that hangs cannot be joined, so that ends the process.
  static void watch(std::future<void>& client, const PoolHandle& pool) {
    const TimePoint limit = pool.now() + 4 * patience;
    Stats scraped = pool.stats();
    while (client.wait_for(std::chrono::milliseconds{5}) == std::future_status::timeout) {
      const Stats stats = pool.stats();
      expect_consistent(std::exchange(scraped, stats), stats);
      if (stats.time < limit) continue;
      std::cerr << "A client hangs: " << describe(stats) << '\n';
      std::abort();
    }
    client.get();
  }

  std::chrono::seconds elapsed() const {
    return std::chrono::floor<std::chrono::seconds>(std::chrono::steady_clock::now() - start_);
  }

  void report() const {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::cout << "Seed " << first_seed() << ", " << elapsed().count() << " s, " << bouts_
              << " bouts: " << offered_ << " tasks offered, " << ran_ << " run, " << changes_
              << " reconfigurations. The heap at rest grew by at most " << most_growth_ / 1024
              << " KiB; the resident peak was " << usage.ru_maxrss / 1024 << " MiB.\n";
  }

  const TimePoint start_ = std::chrono::steady_clock::now();
  const std::int64_t least_run_ = from_environment("STRESS_TASKS", 50'000);
  const std::int64_t least_changes_ = from_environment("STRESS_CHANGES", 50);
  Random random_{first_seed()};
  std::int64_t bouts_ = 0;
  std::int64_t offered_ = 0;
  std::int64_t ran_ = 0;
  std::int64_t changes_ = 0;
  std::int64_t most_growth_ = 0;
};

TEST_F(Stress, EveryTaskHasOneOutcomeOnAllCpus) { run(); }

TEST_F(Stress, EveryTaskHasOneOutcomeOnOneCpu) {
  // A thread of its own, whose affinity all the others inherit.
  const std::jthread pinned{[this] {
    cpu_set_t one{};
    CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    run();
  }};
}

}  // namespace
}  // namespace dynpool::test
