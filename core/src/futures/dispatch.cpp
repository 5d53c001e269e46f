#include <stdexcept>

#include "engine/engine.hpp"
#include "futures/cascade.hpp"

namespace dynpool::detail {
namespace {

/// For a job that belongs to no pool.
void run_without_pool(Job& job) {
  if (job.cancel_requested()) return job.set_dropped(Reason::cancelled);
  const FreshCascade cascade;
  const ContextScope scope{job.bindings};
  job.invoke();
}

}  // namespace

void Job::notify_listener() noexcept {
  Cascade& cascade = this_thread_cascade;
  next_to_notify_ = std::exchange(cascade.pending, this);
  if (std::exchange(cascade.running, true)) return;
  notify_pending();
  cascade.running = false;
}

void Job::notify_pending() noexcept {
  while (Job* const source = this_thread_cascade.pending) {
    this_thread_cascade.pending = source->next_to_notify_;
    Job& listener = *source->listener_;
    listener.source_settled(std::move(source->listener_), *source);
  }
}

void prepare(Job& job, const TaskOptions& options) {
  if (job.engine()) return job.engine()->prepare(job, options);
  job.bindings = Ref<const Bindings>::share(Bindings::current());
}

void dispatch(Ref<Job> job) noexcept {
  Engine* const engine = job->engine().get();
  Task task{std::move(job)};
  try {
    if (!engine) {
      run_without_pool(*task.job());
    } else if (engine->inherited()) {
      task.job()->set_dropped(Reason::shutdown, true);
    } else {
      engine->submit(task, WhenFull::carry_on);
    }
  } catch (...) {
    task.job()->set_error(std::current_exception());
  }
  if (Job* const left = task.job()) {
    left->discard();
    left->conclude(task.take_job());
  }
}

void schedule(Ref<Job> job, TimePoint time, const TaskOptions& options) {
  Engine& engine = *job->engine();
  engine.prepare(*job, options);
  job->ticket.is_timer = true;
  const std::optional<Reason> refusal = engine.schedule(std::move(job), time);
  if (refusal) throw Rejected{engine.name(), *refusal};
}

void set_time_out(Job& job, TimePoint time) noexcept {
  if (!job.engine()->set_time_out(job, time)) job.time_out(true);
}

void cancel_time_out(Job& job) noexcept { job.engine()->cancel_time_out(job); }

TimePoint now_for(const Job& job) {
  if (!job.engine()) throw std::logic_error{"dynpool: a timeout needs a future that has a pool"};
  return job.engine()->now();
}

}  // namespace dynpool::detail
