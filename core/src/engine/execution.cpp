#include <cstdio>

#include "engine/engine.hpp"

namespace dynpool::detail {
namespace {

void print_error(const TaskInfo& task, const std::exception_ptr& error) noexcept {
  const auto print = [&](const char* what) {
    std::fprintf(stderr, "dynpool: task '%.*s' of pool '%.*s' failed: %s\n",
                 static_cast<int>(task.name.size()), task.name.data(),
                 static_cast<int>(task.pool.size()), task.pool.data(), what);
  };
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& exception) {
    print(exception.what());
  } catch (...) {
    print("an exception that is not a std::exception");
  }
}

template <class F>
std::exception_ptr exception_of(F action) noexcept {
  try {
    action();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace

const TaskOps job_ops{[](void* body) { body_at<Job*>(body)->invoke(); }, nullptr,
                      [](void* body) noexcept { body_at<Job*>(body)->release(); }};

std::exception_ptr Engine::perform(Task& task) noexcept {
  Job* const job = task.job();
  const TaskTag tag = task.payload.tag;
  const auto info = [&] { return TaskInfo{name_, names_.label(tag.name)}; };
  const auto call_hook = [&](auto hook) {
    if (auto error = exception_of(hook)) report(this, tag, std::move(error));
  };

  const ContextScope scope{job != nullptr ? job->bindings : Ref<const Bindings>{}};
  std::optional<std::any> own_context;
  if (job != nullptr && options_.context.capture) {
    call_hook([&] {
      own_context = options_.context.capture();
      options_.context.install(job->hooked_context);
    });
  }
  if (options_.before_task) call_hook([&] { options_.before_task(info()); });

  std::exception_ptr error = exception_of([&] {
    if (job != nullptr) enter(*job);
    task.invoke();
  });
  if (job != nullptr) {
    leave(*job);
    job->discard();
  } else {
    task.reset();
  }

  if (options_.after_task) call_hook([&] { options_.after_task(info(), error); });
  if (own_context) call_hook([&] { options_.context.install(*own_context); });
  return error;
}

void Engine::enter(Job& job) {
  Ticket& ticket = job.ticket;
  if (!ticket.takes_stop_token && !ticket.watched) return;
  Lock lock{mutex_};
  chores_.cancel(job);
  if (!ticket.takes_stop_token) return;

  job.stop = std::stop_source{};
  if (state_ >= PoolState::stopping || job.cancel_requested()) job.stop.request_stop();
  ticket.place = Ticket::Place::running;
  ticket.stamp = time_.stamp();
  stoppable_.append(job);
  arm_interrupt(job);
}

void Engine::leave(Job& job) noexcept {
  if (!job.ticket.takes_stop_token) return;
  const std::scoped_lock lock{mutex_};
  if (job.ticket.place != Ticket::Place::running) return;
  job.ticket.place = Ticket::Place::nowhere;
  stoppable_.remove(job);
  chores_.cancel(job);
}

void Engine::finish(Job* job, std::optional<Loss> loss, Stamp now, Claim* next) noexcept {
  if (loss || (job != nullptr && job->ticket.key)) return finish_under_lock(job, loss, now, next);
  if (queue_.finish(now, next)) [[unlikely]]
    wake_submitter();
}

void Engine::finish_under_lock(Job* job, std::optional<Loss> loss, Stamp now,
                               Claim* next) noexcept {
  Wakeup submitter;
  Wakeup worker;
  const std::scoped_lock lock{mutex_};
  if (loss) tally_.lose(*loss);
  if (job != nullptr) chores_.cancel(*job);
  // A worker that takes a task for the one that it makes ready leaves no more work than it found.
  if (job != nullptr && job->ticket.key && release_key(*job) && next == nullptr) {
    worker = idle_.summon_if_needed();
  }
  if (queue_.finish(now, next)) submitter = waiting_room_.wake_first();
}

void Engine::wake_submitter() noexcept {
  Wakeup submitter;
  const std::scoped_lock lock{mutex_};
  submitter = waiting_room_.wake_first();
}

void Engine::conclude(Task& task, std::exception_ptr error) const noexcept {
  if (Job* const job = task.job()) {
    if (error) job->set_error(std::move(error));
    job->conclude(task.take_job());
  } else if (error) {
    report(this, task.payload.tag, std::move(error));
  }
}

void Engine::drop(Task& task, Reason reason, bool report) noexcept {
  if (Job* const job = task.job()) {
    job->discard();
    job->set_dropped(reason, report);
    job->conclude(task.take_job());
  } else {
    task.reset();
  }
}

void Engine::report(const Engine* engine, TaskTag tag, std::exception_ptr error) noexcept {
  const TaskInfo info = engine != nullptr ? TaskInfo{engine->name_, engine->names_.label(tag.name)}
                                          : TaskInfo{"", ""};
  if (engine != nullptr && engine->options_.on_error) {
    error = exception_of([&] { engine->options_.on_error(info, std::move(error)); });
  }
  if (error) print_error(info, error);
}

}  // namespace dynpool::detail
