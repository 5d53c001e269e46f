#include <limits>
#include <stdexcept>

#include "engine/engine.hpp"

namespace dynpool::detail {
namespace {

PoolOptions checked(PoolOptions options) {
  if (!options.context.capture != !options.context.install) {
    throw std::invalid_argument{"dynpool: a context hook needs both capture and install"};
  }
  const auto least_stack = static_cast<std::size_t>(PTHREAD_STACK_MIN);
  if (options.stack_size != 0 && options.stack_size < least_stack) {
    throw InvalidSettings{"stack_size", "must be at least " + std::to_string(least_stack)};
  }
  return options;
}

}  // namespace

Engine::Engine(std::string name, const SettingsPatch& settings, PoolOptions options)
    : name_{std::move(name)},
      options_{checked(std::move(options))},
      time_{options_.clock},
      layers_{initial_layers(settings, options_.limits, options_.on_rejected != nullptr)} {
  settings_ = layers_.effective;
  queue_timeout_ = settings_.queue_timeout;
}

void Engine::shutdown() {
  if (inherited()) return;
  Lock lock{mutex_};
  // Timers that are due count as accepted, even if their thread has not reached them yet.
  const TimePoint cut_off = now();
  while (Ref<Job> due = timers_.pop_due(cut_off).job) fire(lock, std::move(due));
  close(lock, PoolState::draining);
}

std::int64_t Engine::shutdown_now() {
  if (inherited()) return 0;
  Lock lock{mutex_};
  close(lock, PoolState::stopping);

  std::int64_t dropped = 0;
  for (;; ++dropped) {
    Task task;
    Claim claim{task};
    if (!extract_queued_by(lock, std::numeric_limits<Stamp>::max(), claim)) break;
    discharge(lock, task, claim, Reason::shutdown);
  }

  std::vector<std::stop_source> running;
  for (Job* job = stoppable_.first(); job != nullptr; job = List<Job>::after(*job)) {
    running.push_back(job->stop);
  }
  lock.unlock();
  for (const std::stop_source& stop : running) stop.request_stop();
  return dropped;
}

void Engine::close(Lock& lock, PoolState state) {
  state_ = std::max(state_, state);
  stopping_ = state_ >= PoolState::stopping;
  allowance_.revoke();
  waiting_room_.wake_first();
  idle_.nudge_all();

  std::vector<Task> pending;
  pending.reserve(static_cast<std::size_t>(timers_.size()));
  while (Ref<Job> timer = timers_.pop_due(TimePoint::max()).job) {
    tally_.turn_away(Loss::drop(Reason::shutdown));
    pending.emplace_back(std::move(timer));
  }
  timers_.close();
  terminate_if_done();

  const Unlocked unlocked{lock};
  for (Task& timer : pending) drop(timer, Reason::shutdown);
}

void Engine::terminate_if_done() noexcept {
  if (state_ == PoolState::running || workers_alive_ > 0 || timer_threads_alive_ > 0) return;
  chores_.close();  // last, since the others hand it work
  if (chore_threads_alive_ > 0) return;
  state_ = PoolState::terminated;
  terminated_.notify_all();
}

bool Engine::await_termination(Duration timeout) {
  if (inherited()) return true;
  Lock lock{mutex_};
  return terminated_.wait_until(lock, after(std::chrono::steady_clock::now(), timeout),
                                [this] { return state_ == PoolState::terminated; });
}

void Engine::join() {
  Lock lock{mutex_};
  terminated_.wait(lock, [this] { return state_ == PoolState::terminated; });
  const std::shared_ptr<Thread> last = std::move(last_ended_);
  lock.unlock();
  if (last) last->join();
}

}  // namespace dynpool::detail
