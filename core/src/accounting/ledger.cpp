#include "accounting/ledger.hpp"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>

namespace dynpool::detail {
namespace {

double seconds_of(Int128 nanoseconds) { return static_cast<double>(nanoseconds) / std::nano::den; }

bool is_running(std::int64_t busy_word) { return busy_word % 2 != 0; }

}  // namespace

template <class T>
void Ledger::Sum::add(const LiveHistogram<T>& live) noexcept {
  for (std::size_t i = 0; i < buckets.size(); ++i) buckets[i] += live.buckets[i].get();
  nanoseconds += static_cast<Int128>(live.sum.get());
}

Histogram Ledger::Sum::histogram() const noexcept { return {buckets, seconds_of(nanoseconds)}; }

void Ledger::Sums::add(const WorkerCounters::Timings& timings) noexcept {
  wait.add(timings.wait);
  run.add(timings.run);
  failed += timings.failed.get();
}

void Ledger::Totals::add(WorkerCounters& worker, Stamp now) {
  const std::int64_t word = worker.busy_.get();
  busy += is_running(word) ? (word - 1) / 2 + now : word / 2;

  // A worker that has run nothing since the last reading is not worth a system call.
  if (is_running(word) || word != worker.busy_at_cpu_reading_) {
    timespec used{};
    clock_gettime(worker.cpu_clock_, &used);
    worker.cpu_ = std::max(worker.cpu_, used.tv_sec * std::nano::den + used.tv_nsec);
    worker.busy_at_cpu_reading_ = word;
  }
  cpu += worker.cpu_;

  all.add(worker.unnamed_);
  for (std::size_t name = 1; name < worker.named_.size(); ++name) {
    const auto* const timings = worker.named_[name].load(std::memory_order_acquire);
    if (timings == nullptr) continue;
    all.add(*timings);
    if (named.size() <= name) named.resize(name + 1);
    named[name].add(*timings);
  }
}

void Ledger::enrol(WorkerCounters& worker) noexcept {
  const std::scoped_lock lock{mutex_};
  worker.thread_id_ = gettid();
  pthread_getcpuclockid(pthread_self(), &worker.cpu_clock_);
  workers_.append(worker);
}

void Ledger::retire(WorkerCounters& worker) noexcept {
  const std::scoped_lock lock{mutex_};
  workers_.remove(worker);
  retired_wait_.absorb(worker.longest_wait_);
  retired_run_.absorb(worker.longest_run_);
  try {
    retired_.add(worker, 0);
  } catch (const std::bad_alloc&) {
    // Losing the timings of a name is better than losing the process.
  }
}

void Ledger::read(Stats& stats, const TaskNames& names, const Timekeeper& time) {
  const std::scoped_lock lock{mutex_};
  const Stamp now = time.stamp();
  Totals totals = retired_;
  std::int64_t longest_wait = retired_wait_.highest(now);
  std::int64_t longest_run = retired_run_.highest(now);
  for (WorkerCounters* worker = workers_.first(); worker != nullptr; worker = worker->next) {
    totals.add(*worker, now);
    longest_wait = std::max(longest_wait, worker->longest_wait_.highest(now));
    longest_run = std::max(longest_run, worker->longest_run_.highest(now));
    if (!is_running(worker->busy_.get())) continue;
    if (worker->tag_.get().long_running) {
      ++stats.long_running;
    } else {
      stats.oldest_active = std::max(stats.oldest_active, Duration{now - worker->started_.get()});
    }
  }

  busy_reported_ = std::max(busy_reported_, totals.busy);
  stats.busy_seconds = seconds_of(busy_reported_);
  stats.cpu_seconds = seconds_of(totals.cpu);
  stats.wait = totals.all.wait.histogram();
  stats.run = totals.all.run.histogram();
  stats.peaks.wait = Duration{longest_wait};
  stats.peaks.run = Duration{longest_run};
  for (std::size_t name = 1; name < totals.named.size(); ++name) {
    const Sums& sums = totals.named[name];
    if (sums.wait.histogram().count() == 0) continue;
    stats.named.push_back({std::string{names.label(static_cast<std::uint8_t>(name))},
                           sums.wait.histogram(), sums.run.histogram(), sums.failed});
  }
}

std::vector<WorkerInfo> Ledger::workers(const TaskNames& names, const Timekeeper& time) {
  const std::scoped_lock lock{mutex_};
  const Stamp now = time.stamp();
  std::vector<WorkerInfo> list;
  for (const WorkerCounters* worker = workers_.first(); worker != nullptr; worker = worker->next) {
    WorkerInfo& info = list.emplace_back();
    info.thread_id = worker->thread_id_;
    info.active = is_running(worker->busy_.get());
    if (!info.active) continue;
    const TaskTag tag = worker->tag_.get();
    info.task = names.label(tag.name);
    info.long_running = tag.long_running;
    info.running_for = Duration{std::max<Stamp>(now - worker->started_.get(), 0)};
  }
  return list;
}

}  // namespace dynpool::detail
