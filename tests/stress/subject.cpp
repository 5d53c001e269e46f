#include "stress/subject.hpp"

#include <gtest/gtest.h>

#include <sstream>
#include <system_error>

#include "support/eventually.hpp"

namespace dynpool::test {
namespace {

constexpr int most_threads = 6;
thread_local bool handling_rejection = false;

void expect_no_fall(const Histogram& earlier, const Histogram& now) {
  EXPECT_GE(now.sum_seconds, earlier.sum_seconds);
  EXPECT_TRUE(std::ranges::equal(now.buckets, earlier.buckets, std::greater_equal{}));
}

}  // namespace

Subject::Subject(const std::string& name, Random& random)
    : pool_{std::in_place, name, random_settings(random, true), options()}, handle_{*pool_} {}

bool Subject::in_rejection_handler() { return handling_rejection; }

PoolOptions Subject::options() {
  const auto on_rejected = [this](RejectedTask task, Reason reason) {
    if (reason != Reason::saturated) return;
    ++ran_in_handler_;
    const bool outer = std::exchange(handling_rejection, true);
    task();
    handling_rejection = outer;
  };
  const auto on_error = [this](const TaskInfo& /*task*/, const std::exception_ptr& error) {
    try {
      std::rethrow_exception(error);
    } catch (const TaskFault&) {
      ++seen;
    } catch (const TaskDropped&) {
      // A refusal that could not be thrown to anyone.
    } catch (const std::exception& other) {
      ADD_FAILURE() << "reported: " << other.what();
    }
  };
  const auto thread_factory = [this](std::function<void()> body) {
    const int period = start_failure_period;
    if (period != 0 && ++starts_ % period == 0) {
      ++failed_starts_;
      throw std::system_error{std::make_error_code(std::errc::resource_unavailable_try_again)};
    }
    return std::thread{std::move(body)};
  };
  return {.on_rejected = on_rejected, .on_error = on_error, .thread_factory = thread_factory};
}

void Subject::expect_rest() const {
  EXPECT_TRUE(eventually([&] {
    const Stats stats = handle_.stats();
    return stats.queued + stats.active + stats.timers == 0 && live_captures == 0 && seen == thrown;
  })) << describe(handle_.stats())
      << "; captures " << live_captures << ", thrown " << thrown << ", seen " << seen;
}

void Subject::expect_balanced_books() {
  const Stats stats = handle_.stats();
  SCOPED_TRACE(describe(stats));
  if (had_series.exchange(false)) {
    EXPECT_GE(stats.submitted, offered);
    offered = stats.submitted;
  }
  EXPECT_EQ(stats.submitted, offered);
  const std::int64_t on_workers = stats.completed + stats.failed;
  EXPECT_EQ(on_workers + stats.rejected_for(Reason::caller_runs) + ran_in_handler_, ran);
  EXPECT_LE(stats.failed, thrown);
  EXPECT_EQ(stats.run.count(), on_workers);
  EXPECT_EQ(stats.wait.count(), on_workers);
  EXPECT_EQ(stats.thread_start_failures, failed_starts_);
  EXPECT_EQ(stats.blocked_submitters, 0);
}

SettingsPatch random_settings(Random& random, bool all) {
  using namespace std::chrono_literals;
  using enum Rejection;
  const auto chosen = [&] { return all || random.one_in(4); };
  const auto brief_or = [&](Duration usual) {
    return random.one_in(5) ? random.among<Duration>({0us, 30us, 1ms}) : usual;
  };

  SettingsPatch patch;
  if (chosen()) {
    const int max = random.between(1, most_threads);
    patch.max_pool_size = max;
    patch.core_pool_size = random.between(0, max);
  }
  if (chosen()) {
    patch.queue_capacity = random.among({0, 1, 3, 70, 1000, 20'000, 20'000});
    patch.rejection = random.among({abort, caller_runs, discard, discard_oldest, block, custom});
    if (patch.queue_capacity == 0 && patch.rejection == discard_oldest) patch.rejection = block;
  }
  // A long timeout outlasts the test's patience, so that it cannot make up for a lost wake-up.
  if (chosen()) patch.keep_alive = brief_or(1h);
  if (chosen()) patch.block_timeout = brief_or(1h);
  if (chosen()) patch.queue_timeout = brief_or(0h);
  if (chosen()) patch.run_timeout = brief_or(0h);
  if (chosen()) patch.allow_core_timeout = random.one_in(3);
  if (chosen()) patch.growth = random.among({Growth::queue_first, Growth::threads_first});
  if (chosen()) patch.ordering = random.among({Ordering::fifo, Ordering::priority});
  if (chosen()) patch.timer_capacity = random.among({2, 1000, 1000});
  return patch;
}

void expect_consistent(const Stats& earlier, const Stats& now) {
  SCOPED_TRACE(describe(earlier) + "\nthen " + describe(now));
  EXPECT_EQ(now.submitted,
            now.completed + now.failed + now.rejected + now.dropped + now.queued + now.active);
  EXPECT_GE(now.queued, 0);
  EXPECT_GE(now.active, 0);
  EXPECT_LE(now.active, now.threads);
  EXPECT_LE(now.threads, now.largest_threads);
  EXPECT_LE(now.largest_threads, most_threads);
  EXPECT_TRUE(now.queued == 0 || now.threads > 0);
  EXPECT_TRUE(now.state != PoolState::terminated || now.threads == 0);
  EXPECT_LE(now.settings.core_pool_size, now.settings.max_pool_size);

  EXPECT_GE(now.state, earlier.state);
  for (const auto count :
       {&Stats::submitted, &Stats::completed, &Stats::failed, &Stats::largest_threads,
        &Stats::thread_start_failures, &Stats::missed_ticks, &Stats::settings_version}) {
    EXPECT_GE(now.*count, earlier.*count);
  }
  for (const auto counts : {&Stats::rejected_by_reason, &Stats::dropped_by_reason}) {
    EXPECT_TRUE(std::ranges::equal(now.*counts, earlier.*counts, std::greater_equal{}));
  }
  for (const auto total : {&Stats::busy_seconds, &Stats::cpu_seconds, &Stats::queue_full_seconds}) {
    EXPECT_GE(now.*total, earlier.*total);
  }
  expect_no_fall(earlier.wait, now.wait);
  expect_no_fall(earlier.run, now.run);
}

std::string describe(const Stats& stats) {
  std::ostringstream text;
  text << to_string(stats.state) << ", sizes " << stats.settings.core_pool_size << '/'
       << stats.settings.max_pool_size << '/' << stats.settings.queue_capacity << ", threads "
       << stats.threads << ", active " << stats.active << ", queued " << stats.queued << ", timers "
       << stats.timers << ", blocked " << stats.blocked_submitters << ", submitted "
       << stats.submitted << ", completed " << stats.completed << ", failed " << stats.failed
       << ", rejected " << stats.rejected << ", dropped " << stats.dropped;
  return text.str();
}

}  // namespace dynpool::test
