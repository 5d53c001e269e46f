#include "engine/worker.hpp"

namespace dynpool::detail {
namespace {

thread_local int launches_under_way = 0;

}  // namespace

void Worker::launch(const std::shared_ptr<Worker>& self) {
  struct UnderWay {
    UnderWay() { ++launches_under_way; }
    ~UnderWay() { --launches_under_way; }
  } const under_way;
  const PoolOptions& options = self->engine_.options_;
  const auto thread = std::make_shared<Thread>();
  thread->start([engine = self->engine_.shared_from_this(), self, thread] { self->live(thread); },
                options.thread_factory, options.stack_size);
}

bool Worker::being_started_here() noexcept { return launches_under_way > 0; }

void Worker::live(const std::shared_ptr<Thread>& thread) noexcept {
  {
    const std::scoped_lock lock{engine_.mutex_};
    if (start == Start::abandoned) return;
    engine_.confirm(*this);
  }
  set_signal_mask(engine_.signal_mask_);
  set_thread_name(engine_.name_);
  this_thread_role = {&engine_, this};
  engine_.ledger_.enrol(counters_);
  call_hook(engine_.options_.on_thread_start);

  work();

  this_thread_role.worker = nullptr;
  spare_engine.reset();
  call_hook(engine_.options_.on_thread_stop);
  engine_.ledger_.retire(counters_);
  engine_.end_thread(thread, engine_.workers_alive_);
}

void Worker::call_hook(const std::function<void()>& hook) noexcept {
  try {
    if (hook) hook();
  } catch (...) {
    Engine::report(&engine_, {}, std::current_exception());
  }
}

void Worker::work() noexcept {
  Task task = std::move(first_task);
  now_ = engine_.time_.stamp();
  if (!task) take(task);
  for (bool was_queued = !brings_task; task || search(task); was_queued = true) {
    if (execute(task, was_queued) == Ending::plain) {
      finish_and_take(task);
    } else {
      take(task);
    }
    if (task) ++streak_;
  }
}

bool Worker::take(Task& task) noexcept {
  return !engine_.has_surplus_.load(std::memory_order_relaxed) && engine_.queue_.try_pop(task);
}

void Worker::finish_and_take(Task& task) noexcept {
  const Ref<Job> job = task.job() != nullptr ? task.take_job() : Ref<Job>{};
  const bool surplus = engine_.has_surplus_.load(std::memory_order_relaxed);
  Claim next{task};
  engine_.finish(job.get(), std::nullopt, now_, surplus ? nullptr : &next);
  next.collect();
}

bool Worker::search(Task& task) noexcept {
  // Right on the heels of a stream of tasks, each would cross between the CPUs alone, and slow its
  // submitter down. The longer the last run was, the further a worker hangs back.
  using namespace std::chrono_literals;
  const Duration gap = std::min<Duration>(std::exchange(streak_, 0) * 50ns, 8us);
  const auto poll = [&] { return take(task); };

  engine_.idle_.start_search();
  for (bool found = spin_.until(poll, gap); !found; found = poll() || spin_.until(poll)) {
    if (!park()) return false;
  }
  engine_.idle_.stop_search();
  if (engine_.idle_.needs_searcher() && engine_.queue_.has_ready()) {
    Wakeup next_searcher;
    const std::scoped_lock lock{engine_.mutex_};
    next_searcher = engine_.idle_.summon_if_needed();
  }
  now_ = engine_.time_.stamp();
  return true;
}

bool Worker::park() noexcept {
  Lock lock{engine_.mutex_};
  engine_.idle_.sit(seat_);
  while (!seat_.summoned.load(std::memory_order_acquire)) {
    const bool surplus = engine_.threads_ > engine_.settings_.max_pool_size;
    if (!surplus && engine_.queue_.has_ready()) {
      engine_.idle_.start_search();
      engine_.idle_.stand(seat_);
      break;
    }

    const TimePoint leave = leaves_at();
    const bool overdue = leave != TimePoint::max() && leave <= engine_.now();
    const Load load = engine_.load();
    const bool needed = load.ready > 0 || (load.held > 0 && engine_.threads_ == 1);
    if (surplus || (overdue && !needed)) {
      engine_.idle_.stand(seat_);
      --engine_.threads_;
      engine_.threads_changed();
      if (engine_.queue_.has_ready()) engine_.idle_.summon_if_needed();
      return false;
    }

    lock.unlock();
    if (overdue) {
      // A task is about to be published, or waits for a key that a caller holds. Both are rare,
      // and nobody will say if it goes away.
      seat_.parker.park(std::chrono::milliseconds{5});
    } else {
      engine_.time_.sleep(seat_.parker, leave);
    }
    if (!seat_.summoned.load(std::memory_order_acquire)) lock.lock();
  }
  return true;
}

TimePoint Worker::leaves_at() const noexcept {
  if (engine_.state_ != PoolState::running) return TimePoint::min();
  const Settings& settings = engine_.settings_;
  if (engine_.threads_ <= settings.core_pool_size && !settings.allow_core_timeout) {
    return TimePoint::max();
  }
  return after(engine_.time_.time_of(now_), settings.keep_alive);
}

bool Worker::help(Job& job) noexcept {
  constexpr int max_depth = 32;
  if (counters_.depth() >= max_depth) return false;
  Task task = engine_.claim_to_run(job);
  if (!task) return false;
  now_ = engine_.time_.stamp();
  if (execute(task, true) == Ending::plain) conclude(task, nullptr);
  return true;
}

Worker::Ending Worker::execute(Task& task, bool was_queued) noexcept {
  Job* const job = task.job();
  const Stamp started = std::max(now_, task.payload.stamp);
  const Duration waited{started - task.payload.stamp};
  const bool stopped = was_queued && engine_.stopping_.load(std::memory_order_relaxed);
  if (stopped || is_overdue(job, waited)) [[unlikely]] {
    drop(task, stopped ? Reason::shutdown : Reason::expired);
    return Ending::concluded;
  }

  WorkerCounters::Timings& timings = counters_.begin(task.payload.tag, waited.count(), started);
  std::exception_ptr error = engine_.perform(task);
  now_ = std::max(engine_.time_.stamp(), started);
  counters_.end(timings, now_ - started, error != nullptr, now_);

  if (!error && (job == nullptr || job->ticket.ends_plainly)) return Ending::plain;
  conclude(task, std::move(error));
  return Ending::concluded;
}

void Worker::conclude(Task& task, std::exception_ptr error) noexcept {
  engine_.finish(task.job(), error ? std::optional{Loss::failure()} : std::nullopt, now_);
  engine_.conclude(task, std::move(error));
  now_ = engine_.time_.stamp();  // the error handler, or a continuation, may have run meanwhile
}

void Worker::drop(Task& task, Reason reason) noexcept {
  engine_.finish(task.job(), Loss::drop(reason), std::max(now_, task.payload.stamp));
  Engine::drop(task, reason);
  now_ = engine_.time_.stamp();
}

bool Worker::is_overdue(const Job* job, Duration waited) const noexcept {
  const Duration timeout = engine_.queue_timeout_.load(std::memory_order_relaxed);
  if (timeout > Duration::zero() && waited >= timeout) return true;
  return job != nullptr && job->ticket.deadline != TimePoint::max() &&
         job->ticket.deadline <= engine_.now();
}

}  // namespace dynpool::detail
