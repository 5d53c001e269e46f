#include "stress/client.hpp"

#include <gtest/gtest.h>

#include <thread>

#include "support/eventually.hpp"

namespace dynpool::test {
namespace {

constexpr std::size_t futures_held = 16;

}  // namespace

std::size_t Client::Body::operator()() const {
  ++client_->records_[task_].runs;
  const bool keyed = key != nullptr && !Subject::in_rejection_handler();
  if (keyed) {
    EXPECT_FALSE(std::exchange(key->busy, true));
    EXPECT_LE(std::exchange(key->latest.at(client_->index_), task_), task_);
  }
  if (task_ % 16 == 0) std::this_thread::yield();
  if (keyed) key->busy = false;
  if (!throws_) return task_;
  ++client_->subject_.thrown;
  throw TaskFault{};
}

Client::Repertoire Client::random_repertoire(Random& random, bool volume) {
  constexpr std::array actions{
      &Client::flood,    &Client::post,   &Client::submit,      &Client::call,     &Client::cancel,
      &Client::chain,    &Client::gather, &Client::time_out,    &Client::fork,     &Client::hop,
      &Client::schedule, &Client::repeat, &Client::reconfigure, &Client::prestart, &Client::scrape};
  Repertoire repertoire{.actions = {}, .longest_flood = 150};
  if (volume) {
    repertoire = {{&Client::flood, &Client::flood, &Client::reconfigure, &Client::reconfigure},
                  8000};
  }
  for (int left = random.between(1, volume ? 2 : 8); left > 0; --left) {
    repertoire.actions.push_back(random.among(actions));
  }
  return repertoire;
}

Client::Client(Subject& subject, KeyedStates& keys, Repertoire repertoire, std::size_t index,
               std::uint64_t seed)
    : subject_{subject},
      pool_{subject.pool()},
      keys_{keys},
      repertoire_{std::move(repertoire)},
      index_{index},
      random_{seed},
      records_(40 * static_cast<std::size_t>(repertoire_.longest_flood)) {}

void Client::act(int steps) {
  const std::size_t last_start =
      records_.size() - static_cast<std::size_t>(repertoire_.longest_flood);
  while (steps-- > 0 && next_task_ <= last_start) {
    (this->*random_.among(repertoire_.actions))();
  }
}

void Client::collect() {
  for (; !awaited_.empty(); awaited_.pop_front()) verify(std::move(awaited_.front()));
}

void Client::audit() {
  std::int64_t ran = 0;
  for (std::size_t task = 0; task < next_task_; ++task) {
    const int runs = records_[task].runs;
    if (runs > (records_[task].refused ? 0 : 1)) FAIL() << "task " << task << ": runs " << runs;
    ran += runs;
  }
  subject_.ran += ran;
}

Client::Body Client::body() { return Body{*this, random_.one_in(20)}; }

Client::Body Client::keyed_body(TaskOptions& options) {
  Body task = body();
  if (random_.one_in(2)) {
    const auto key =
        static_cast<std::size_t>(random_.between(0, std::tuple_size_v<KeyedStates> - 1));
    options.key = key;
    task.key = &keys_.at(key);
  }
  return task;
}

TaskOptions Client::random_options() {
  TaskOptions options{.name = random_.among({"", "", "read", "write"}),
                      .priority = random_.between(-2, 2)};
  if (random_.one_in(5)) options.deadline = pool_.now() + moment();
  return options;
}

Duration Client::moment() { return std::chrono::microseconds{random_.between(0, 200)}; }

void Client::await(Future<std::size_t> future, std::size_t task, bool has_time_limit) {
  awaited_.push_back({std::move(future), task, has_time_limit});
  if (awaited_.size() > futures_held) collect();
}

void Client::verify(Awaited awaited) {
  ASSERT_TRUE(awaited.future.wait_for(patience)) << describe(pool_.stats());
  Record& record = records_[awaited.task];
  try {
    EXPECT_EQ(awaited.future.get(), awaited.task);
    EXPECT_EQ(record.runs, 1);
  } catch (const TaskFault&) {
    ++subject_.seen;
  } catch (const TaskDropped&) {
    if (!awaited.has_time_limit) record.refused = true;
  } catch (const TimedOut&) {
    EXPECT_TRUE(awaited.has_time_limit);
  }
}

}  // namespace dynpool::test
