#include "core/allocations.hpp"
#include "core/fixture.hpp"

namespace dynpool::test {
namespace {

class Memory : public testing::Test {
 public:
  void SetUp() override {
    if (allocations_here() == 0) GTEST_SKIP() << "the sanitizer has replaced operator new";
    gate.occupy(pool, 1);
    before = live_bytes();
  }
  std::int64_t growth() const { return live_bytes() - before; }

  static constexpr int many = 50'000;
  static constexpr std::int64_t a_few_pages = 128 * 1024;
  Pool pool{"pool", sizes(1, 1, 10'000'000)};
  Gate gate;
  std::int64_t before = 0;
};

TEST_F(Memory, FollowsTheDepthOfTheQueueAndIsReturnedAfterABurst) {
  const std::int64_t allocations = allocations_here();
  const auto shared = std::make_shared<int>();
  for (int i = 0; i < many; ++i) pool.post([shared, more = std::array<char, 24>{}] { (void)more; });
  EXPECT_LE(growth(), 80 * many);
  EXPECT_LE(allocations_here() - allocations, many / 50);
  gate.open();
  ASSERT_TRUE(comes_to_rest(pool));
  EXPECT_LE(growth(), a_few_pages);
}

template <std::size_t Size>
void post_checked(const PoolHandle& pool, std::atomic<int>& intact, char mark) {
  std::array<char, Size> bytes{};
  bytes.fill(mark);
  pool.post([&intact, bytes, mark] { intact += std::ranges::count(bytes, mark) == Size ? 1 : 0; });
}

TEST_F(Memory, LargeCapturesStayIntactAndLittleOfThemIsKept) {
  constexpr int rounds = 3000;
  std::atomic<int> intact = 0;
  for (int i = 0; i < rounds; ++i) {
    if (i == rounds * 2 / 3) gate.open();  // the rest get blocks that have been used
    post_checked<500>(pool, intact, static_cast<char>(i));
    post_checked<4096>(pool, intact, static_cast<char>(i));
    post_checked<9000>(pool, intact, static_cast<char>(i));
  }
  ASSERT_TRUE(comes_to_rest(pool));
  EXPECT_EQ(intact, 3 * rounds);
  constexpr std::int64_t recycled_blocks = 2 * 1200 * 1024;
  EXPECT_LE(growth(), recycled_blocks);
}

TEST_F(Memory, StaysFlatUnderEndlessSubmitAndCancelOnAWedgedPool) {
  pool.post(nothing);  // keeps the head of the queue from moving on
  for (int i = 0; i < many; ++i) {
    pool.submit(nothing).cancel();
    pool.submit({.key = i, .deadline = pool.now() + 1h}, nothing).cancel();
    pool.schedule_after(1h, nothing).cancel();
  }
  EXPECT_LE(growth(), a_few_pages);
}

TEST_F(Memory, IdleKeysCostNone) {
  for (int key = 0; key < many; ++key) pool.post({.key = key}, nothing);
  gate.open();
  ASSERT_TRUE(comes_to_rest(pool));
  constexpr std::int64_t recycled_jobs = 400 * 1024;
  EXPECT_LE(growth(), a_few_pages + recycled_jobs);
}

TEST_F(Memory, AFailedAllocationAtAnyPointOfSubmissionLosesNoAcceptedTask) {
  const std::vector<TaskOptions> kinds{{},
                                       {.name = "a name that needs an allocation"},
                                       {.priority = 1},
                                       {.key = 1},
                                       {.deadline = pool.now() + 1h}};
  for (std::int64_t spared = 0; spared < 12; ++spared) {
    std::atomic<int> ran = 0;
    int accepted = 0;
    Pool tight{"tight", {.core_pool_size = 2, .ordering = Ordering::priority}};
    for (std::size_t attempt = 0; attempt < 200; ++attempt) {
      try {
        const FailingAllocations failing{attempt < 100 ? spared : spared % 3};
        const TaskOptions& options = kinds[attempt % kinds.size()];
        if (attempt % 7 == 0) {
          tight.schedule_after(0s, options, [&] { ++ran; });
        } else if (attempt % 2 == 0) {
          tight.submit(options, [&] { ++ran; });
        } else {
          tight.post(options, [&] { ++ran; });
        }
        ++accepted;
      } catch (const std::exception&) {
        // Not accepted, whether for want of memory or of a thread.
      }
    }
    tight.shutdown();
    ASSERT_TRUE(tight.await_termination(patience));
    EXPECT_EQ(ran, accepted);
    EXPECT_EQ(tight.stats().completed, accepted);
  }
}

}  // namespace
}  // namespace dynpool::test
