#include <algorithm>
#include <ranges>

#include "engine/worker.hpp"
#include "futures/cascade.hpp"

namespace dynpool::detail {

void Job::wait() {
  if (this_thread_role.worker == nullptr) {
    wait_until(TimePoint::max());
    return;
  }
  // The task may reach this worker's pool only later, as a continuation does, so it looks again.
  using namespace std::chrono_literals;
  for (Duration pause = 1ms; !settled(); pause = std::min<Duration>(2 * pause, 100ms)) {
    if (!help(*this_thread_role.engine)) wait_until(std::chrono::steady_clock::now() + pause);
  }
}

bool Job::help(Engine& engine) {
  // Each job comes after what depends on it, so the list is run backwards.
  std::vector<Ref<Job>> needed{Ref<Job>::share(this)};
  for (std::size_t index = 0; index < needed.size(); ++index) {
    Job& job = *needed[index];
    const auto known = static_cast<std::ptrdiff_t>(needed.size());
    if (!job.settled() && job.needs_all_sources()) job.list_sources(needed);
    std::reverse(needed.begin() + known, needed.end());
  }
  const FreshCascade cascade;
  bool helped = false;
  for (const Ref<Job>& job : needed | std::views::reverse) {
    if (job->engine_.get() == &engine && !job->settled()) {
      helped |= this_thread_role.worker->help(*job);
    }
  }
  return helped;
}

bool Job::wait_until(TimePoint deadline) {
  using std::chrono::steady_clock;
  notify_pending();  // a handler or destructor may be waiting in the middle of a cascade
  const bool timed = deadline != TimePoint::max();
  if (settled() || (timed && deadline <= steady_clock::now())) return settled();

  // Even under light load, a moment's wait is cheap beside the sleep that it may save.
  thread_local Spin spin;
  if (spin.until([this] { return settled(); }, {}, std::chrono::microseconds{1})) return true;
  for (;;) {
    const std::uint32_t word = word_.fetch_or(sleeper_bit) | sleeper_bit;
    if ((word & settled_bit) != 0) return true;
    const Duration left = timed ? deadline - steady_clock::now() : Duration::max();
    if (left <= Duration::zero()) return false;
    futex_wait(word_, word, left);
  }
}

bool Job::cancel() {
  if (settled()) return false;
  const FreshCascade cascade;
  // A timer waits for no other job, and is mostly found at once, with no need to leave word. But a
  // series that is told to stop must already know not to come back.
  if (ticket.is_timer && !ticket.takes_stop_token) {
    engine_->cancel(*this);
    if (settled()) return dropped_ == Reason::cancelled;
  }
  std::vector<Ref<Job>> upstream;
  const auto request = [&](Job& job) {
    job.word_.fetch_or(cancel_bit);
    job.list_sources(upstream);
    job.withdraw();
  };
  request(*this);
  // From the last to the first, so that no task starts because one ahead of it has gone.
  while (!upstream.empty()) {
    const Ref<Job> job = std::move(upstream.back());
    upstream.pop_back();
    if (!job->settled()) request(*job);
  }
  return settled() && dropped_ == Reason::cancelled;
}

void Job::withdraw() {
  if (engine_) engine_->cancel(*this);
}

}  // namespace dynpool::detail
