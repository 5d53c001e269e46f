#include <gtest/gtest.h>

#include <thread>

#include "dynpool/compose.hpp"
#include "dynpool/coroutine.hpp"
#include "stress/client.hpp"
#include "support/eventually.hpp"

namespace dynpool::test {
namespace {

const ContextVar<std::size_t> submitting_task;

template <class F>
Future<std::size_t> run_after_hop(PoolHandle pool, TaskOptions options, F body) {
  co_await pool.schedule(options);
  co_return body();
}

}  // namespace

template <class Offer>
void Client::attempt(std::size_t task, Offer offer) {
  ++subject_.offered;
  try {
    offer();
  } catch (const Rejected&) {
    records_[task].refused = true;
  }
}

void Client::flood() {
  const std::size_t first = next_task_;
  int refusals = 0;
  for (int left = random_.between(1, repertoire_.longest_flood); left > 0 && refusals < 4; --left) {
    Record& record = records_[next_task_++];
    if (pool_.try_post([&record] { record.runs.fetch_add(1, std::memory_order_relaxed); }))
      continue;
    record.refused = true;
    ++refusals;
    std::this_thread::yield();
  }
  subject_.offered += static_cast<std::int64_t>(next_task_ - first);
}

void Client::post() {
  for (int left = random_.between(1, 12); left > 0; --left) {
    TaskOptions options = random_options();
    Body task = keyed_body(options);
    attempt(task.task(), [&] { pool_.post(options, std::move(task)); });
  }
}

void Client::submit() {
  TaskOptions options = random_options();
  Body task = keyed_body(options);
  const std::size_t number = task.task();
  const ContextScope scope = submitting_task.bind(number);
  auto in_context = [task = std::move(task)](const std::stop_token& stop) {
    EXPECT_EQ(*submitting_task.get(), task.task());
    const std::stop_callback callback{stop, [] { std::this_thread::yield(); }};
    return task();
  };
  attempt(number, [&] {
    auto future = pool_.submit(options, std::move(in_context));
    if (!random_.one_in(8)) await(std::move(future), number);
  });
}

void Client::call() {
  submit();
  collect();
}

void Client::cancel() {
  submit();
  if (awaited_.empty()) return;
  const auto index = random_.between(0, static_cast<int>(awaited_.size()) - 1);
  const Awaited& victim = awaited_[static_cast<std::size_t>(index)];
  if (victim.future.cancel()) records_[victim.task].refused = true;
}

void Client::chain() {
  // A link that returns causes the next to be offered.
  const auto link = [this](Body task) {
    return [this, task = std::move(task)](auto... /*earlier*/) {
      const std::size_t number = task();
      ++subject_.offered;
      return number;
    };
  };
  Body first = body();
  attempt(first.task(), [&] {
    Future<std::size_t> future = pool_.submit(link(std::move(first)));
    for (int left = random_.between(0, 3); left > 0; --left) future = future.then(link(body()));
    Body last = body();
    const std::size_t number = last.task();
    await(future.then(pool_, random_options(),
                      [last = std::move(last)](std::size_t /*earlier*/) { return last(); }),
          number);
  });
}

void Client::gather() {
  std::vector<Future<std::size_t>> futures;
  for (int left = random_.between(1, 4); left > 0; --left) {
    Body task = body();
    attempt(task.task(), [&] { futures.push_back(pool_.submit(std::move(task))); });
  }
  if (futures.empty()) return;
  const auto expect_outcome = [this](auto future) {
    ASSERT_TRUE(future.wait_for(patience)) << describe(pool_.stats());
    try {
      future.get();
    } catch (const TaskFault&) {
      ++subject_.seen;
    } catch (const TaskDropped&) {
      // The audit finds out whether that is true.
    }
  };
  if (random_.one_in(2)) return expect_outcome(when_all(std::move(futures)));
  expect_outcome(
      when_any(std::move(futures), random_.among({Others::cancel, Others::keep_running})));
}

void Client::time_out() {
  Body task = body();
  const std::size_t number = task.task();
  attempt(number, [&] { await(pool_.submit(std::move(task)).within(moment()), number, true); });
}

void Client::fork() {
  Body parent = body();
  const std::size_t number = parent.task();
  auto both = [this, parent = std::move(parent), child = Body{*this, false}]() mutable {
    const std::size_t child_number = child.task();
    attempt(child_number, [&] {
      Future<std::size_t> future = pool_.submit(std::move(child));
      future.wait();
      verify({std::move(future), child_number});
    });
    return parent();
  };
  attempt(number, [&] { await(pool_.submit(std::move(both)), number); });
}

void Client::hop() {
  Body task = body();
  const std::size_t number = task.task();
  attempt(number, [&] { await(run_after_hop(pool_, random_options(), std::move(task)), number); });
}

void Client::schedule() {
  Body task = body();
  const std::size_t number = task.task();
  const TimePoint due = pool_.now() + moment();
  auto on_time = [this, due, task = std::move(task)] {
    EXPECT_GE(pool_.now(), due);
    return task();
  };
  attempt(number,
          [&] { await(pool_.schedule_at(due, random_options(), std::move(on_time)), number); });
}

void Client::repeat() {
  subject_.had_series = true;
  const auto tick = [this, busy = std::make_shared<bool>()] {
    EXPECT_FALSE(std::exchange(*busy, true));
    ++subject_.ran;
    *busy = false;
  };
  const Duration period = moment() / 4 + Duration{1};
  try {
    Future<void> series = random_.one_in(2) ? pool_.schedule_at_fixed_rate(period, tick)
                                            : pool_.schedule_with_fixed_delay(period, tick);
    post();
    series.wait_for(moment());
    series.cancel();
    ASSERT_TRUE(series.wait_for(patience)) << describe(pool_.stats());
    EXPECT_THROW(series.get(), TaskDropped);
  } catch (const Rejected&) {
    ++subject_.offered;
  }
}

void Client::reconfigure() {
  pool_.reconfigure(random_settings(random_, false));
  ++changes_;
}

void Client::prestart() { pool_.prestart(); }

void Client::scrape() {
  const Stats stats = pool_.stats();
  expect_consistent(std::exchange(scraped_, stats), stats);
  for (const WorkerInfo& worker : pool_.workers()) EXPECT_GT(worker.thread_id, 0);
}

}  // namespace dynpool::test
