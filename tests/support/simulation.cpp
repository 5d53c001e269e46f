#include "support/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace dynpool::simulation {
namespace {

/// The arrival rate and the downstream change this often within a sampling interval.
constexpr int slices = 10;
constexpr double response_budget = 1;

Duration from_seconds(double seconds) { return Duration{std::llround(seconds * 1e9)}; }

void record(Histogram& histogram, double seconds) {
  const auto bucket = std::ranges::lower_bound(Histogram::bounds, from_seconds(seconds)) -
                      Histogram::bounds.begin();
  ++histogram.buckets.at(static_cast<std::size_t>(bucket));
  histogram.sum_seconds += seconds;
}

double pace_of(const Downstream& downstream, double calls) {
  if (calls <= downstream.limit) return downstream.speed;
  return downstream.speed * std::pow(downstream.limit / calls, 1 + downstream.thrashing);
}

}  // namespace

void Simulation::Station::add(Task task, double work) {
  task.done_at = progress + work;
  tasks.push_back(task);
  std::ranges::push_heap(tasks, std::greater{}, &Task::done_at);
}

Simulation::Task Simulation::Station::take() {
  std::ranges::pop_heap(tasks, std::greater{}, &Task::done_at);
  const Task task = tasks.back();
  tasks.pop_back();
  return task;
}

double Simulation::Station::time_to_next(double pace) const {
  if (tasks.empty() || pace <= 0) return never;
  return std::max(tasks.front().done_at - progress, 0.0) / pace;
}

Simulation::Simulation(World world, const SettingsPatch& settings, std::uint64_t seed)
    : world_{std::move(world)}, random_{seed}, layers_{initial_layers(settings)} {
  sample();
}

void Simulation::run_until(double time) {
  while (time_ < time) {
    const double begin = time_;
    for (int slice = 1; slice <= slices; ++slice) {
      run_slice(begin + sampling_interval * slice / slices);
    }
    retire_idle();
    sample();
  }
}

void Simulation::patch(const SettingsPatch& change) {
  write({.patch = overlay(layers_[Layer::api], change)});
}

void Simulation::clear_overrides() { write({}); }

std::span<const Moment> Simulation::since(double time) const {
  return {std::ranges::lower_bound(moments_, time, {}, &Moment::time), moments_.end()};
}

void Simulation::run_slice(double end) {
  const double rate = world_.arrival_rate(time_);
  const Downstream downstream = world_.downstream(time_);
  while (time_ < end) {
    const auto computing = static_cast<double>(std::max<std::size_t>(cpu_.tasks.size(), 1));
    const double cpu_pace = std::min(world_.cpus * world_.cpu_left / computing, 1.0);
    const double call_pace = pace_of(downstream, static_cast<double>(downstream_.tasks.size()));
    const double to_arrival = rate > 0 ? until_arrival_ / rate : never;
    const double to_computed = cpu_.time_to_next(cpu_pace);
    const double to_answer = downstream_.time_to_next(call_pace);
    const double elapsed = std::min({to_arrival, to_computed, to_answer, end - time_});

    pass(elapsed, cpu_pace, call_pace);
    until_arrival_ = std::max(until_arrival_ - rate * elapsed, 0.0);
    if (elapsed == to_answer) {
      finish(downstream_.take());
    } else if (elapsed == to_computed) {
      call_downstream(cpu_.take());
    } else if (elapsed == to_arrival) {
      arrive();
    } else {
      break;
    }
  }
  time_ = end;
}

void Simulation::pass(double elapsed, double cpu_pace, double downstream_pace) {
  const auto computing = static_cast<double>(cpu_.tasks.size());
  time_ += elapsed;
  cpu_.progress += elapsed * cpu_pace;
  downstream_.progress += elapsed * downstream_pace;
  stats_.busy_seconds += elapsed * static_cast<double>(active());
  stats_.cpu_seconds += elapsed * computing * cpu_pace;
  cpu_wait_seconds_ += elapsed * computing * (1 - cpu_pace);
  peaks_.back() = std::max(peaks_.back(), active());
  totals_.thread_seconds += elapsed * static_cast<double>(threads());
}

void Simulation::arrive() {
  until_arrival_ = draw_exponential();
  const Task task{.arrived = time_, .size = draw_size()};
  ++stats_.submitted;

  const Settings& now = settings();
  const bool full = std::ssize(queue_) >= now.queue_capacity;
  const bool eager = now.growth == Growth::threads_first || full || threads() == 0;
  const bool below_core = threads() < now.core_pool_size;
  if (!below_core && !idle_since_.empty()) {
    idle_since_.pop_back();
    start(task);
  } else if (below_core || (eager && threads() < now.max_pool_size)) {
    start(task);
  } else if (!full) {
    queue_.push_back(task);
  } else {
    ++stats_.rejected;
    ++stats_.rejected_by_reason.at(static_cast<std::size_t>(Reason::saturated));
  }
}

void Simulation::start(Task task) {
  task.started = time_;
  const double wait = time_ - task.arrived;
  record(stats_.wait, wait);
  ++totals_.started;
  if (wait > to_seconds(settings().auto_tune.target_wait)) ++totals_.late;
  if (world_.cpu_share > 0) {
    cpu_.add(task, task.size * world_.cpu_share);
  } else {
    call_downstream(task);
  }
}

void Simulation::call_downstream(const Task& task) {
  downstream_.add(task, task.size * (1 - world_.cpu_share));
}

void Simulation::finish(const Task& task) {
  record(stats_.run, time_ - task.started);
  ++stats_.completed;
  if (task.started - task.arrived <= response_budget) ++totals_.served;
  if (threads() >= settings().max_pool_size) return;
  if (queue_.empty()) {
    idle_since_.push_back(time_);
  } else {
    start_queued();
  }
}

void Simulation::start_queued() {
  start(queue_.front());
  queue_.pop_front();
}

void Simulation::retire_idle() {
  const double expired = time_ - to_seconds(settings().keep_alive);
  while (!idle_since_.empty() &&
         (threads() > settings().max_pool_size ||
          (threads() > settings().core_pool_size && idle_since_.front() <= expired))) {
    idle_since_.pop_front();
  }
}

void Simulation::write(const LayerWrite& write) {
  layers_ = with_write(layers_, write);
  retire_idle();
  const Settings& now = settings();
  const bool eager =
      now.growth == Growth::threads_first || std::ssize(queue_) >= now.queue_capacity;
  while (!queue_.empty() && threads() < (eager ? now.max_pool_size : now.core_pool_size)) {
    start_queued();
  }
}

void Simulation::sample() {
  double first_start = time_;
  for (const Station* station : {&cpu_, &downstream_}) {
    for (const Task& task : station->tasks) first_start = std::min(first_start, task.started);
  }
  totals_.time = time_;
  totals_.threads = threads();
  totals_.max_pool_size = settings().max_pool_size;
  totals_.rejected = stats_.rejected;
  totals_.oldest_queued = queue_.empty() ? 0 : time_ - queue_.front().arrived;
  moments_.push_back(totals_);

  stats_.time = TimePoint{from_seconds(time_)};
  stats_.threads = threads();
  stats_.active = active();
  stats_.queued = std::ssize(queue_);
  stats_.oldest_queued = from_seconds(totals_.oldest_queued);
  stats_.oldest_active = from_seconds(time_ - first_start);
  stats_.peaks.active = std::max(std::ranges::max(peaks_), active());
  peaks_.push_back(0);
  if (static_cast<double>(peaks_.size()) * sampling_interval > 65) peaks_.pop_front();
  stats_.settings = settings();
  Sample sample = Sample::of(stats_);
  sample.cpu_wait_seconds = cpu_wait_seconds_;
  history_.add(sample);
  alerts_.update(stats_, history_, [] { return std::vector<WorkerInfo>{}; });

  if (!settings().auto_tune.enabled) return;
  auto [state, step] = retune(tuner_, history_, layers_, world_.cpus);
  tuner_ = state;
  if (!step) return;
  write({.layer = Layer::tuner,
         .patch = tuned_settings(step->threads, layers_),
         .allow_conflicts = true});
  steps_.push_back(std::move(*step));
}

double Simulation::draw_size() {
  switch (world_.shape) {
    case Shape::constant:
      return world_.run_time;
    case Shape::exponential:
      return world_.run_time * draw_exponential();
    case Shape::heavy_tailed:
      break;
  }
  constexpr double sigma = 1.25;
  return world_.run_time * std::lognormal_distribution{-sigma * sigma / 2, sigma}(random_);
}

double Simulation::draw_exponential() { return std::exponential_distribution{}(random_); }

}  // namespace dynpool::simulation
