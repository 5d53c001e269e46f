#include "dynpool/detail/job.hpp"

#include <climits>
#include <thread>

#include "engine/engine.hpp"

namespace dynpool::detail {

void Job::release() noexcept {
  if (word_.fetch_sub(one_count, std::memory_order_acq_rel) < 2 * one_count) destroy();
}

void Job::destroy() noexcept {
  report_unseen(engine_.get());
  delete this;
}

void Job::settle(Ref<Job> self) noexcept {
  Job* const job = self.leak();
  const FutexWord* const address = &job->word_;
  const std::uint32_t before = job->word_.fetch_sub(one_count - settled_bit);
  if ((before & sleeper_bit) != 0) futex_wake(address, INT_MAX);
  if ((before & listener_bit) != 0) {
    job->notify_listener();  // which keeps the job alive
  } else if (before < 2 * one_count) {
    job->destroy();
  }
}

void Job::listen_to(Job& source) noexcept {
  source.listener_ = Ref<Job>::share(this);
  if ((source.word_.fetch_or(listener_bit) & settled_bit) != 0) source.notify_listener();
}

void Job::follow(const Ref<Job>& source) noexcept {
  exchange_source(source);
  if (cancel_requested()) source->cancel();
  listen_to(*source);
}

Ref<Job> Job::exchange_source(Ref<Job> source) noexcept {
  while (source_locked_.test_and_set(std::memory_order_acquire)) std::this_thread::yield();
  std::swap(source_, source);
  source_locked_.clear(std::memory_order_release);
  return source;
}

void Job::list_sources(std::vector<Ref<Job>>& sources) {
  while (source_locked_.test_and_set(std::memory_order_acquire)) std::this_thread::yield();
  Ref<Job> source = source_;
  source_locked_.clear(std::memory_order_release);
  if (source) sources.push_back(std::move(source));
}

void Job::forget_context() noexcept {
  bindings = {};
  hooked_context.reset();
}

void Job::set_error(std::exception_ptr error, bool report) noexcept {
  error_ = std::move(error);
  unseen_.store(report, std::memory_order_relaxed);
}

void Job::set_dropped(Reason reason, bool report) noexcept {
  dropped_ = reason;
  unseen_.store(report, std::memory_order_relaxed);
}

void Job::inherit_failure(Job& source) noexcept {
  culprit_ = source.culprit_ ? source.culprit_ : Ref<Job>::share(&source);
  dropped_ = source.dropped_;
}

void Job::clear_failure() noexcept {
  error_ = nullptr;
  dropped_.reset();
}

std::exception_ptr Job::show_error() {
  Job& origin = culprit_ ? *culprit_ : *this;
  origin.unseen_.store(false, std::memory_order_relaxed);
  return origin.dropped_ ? std::make_exception_ptr(TaskDropped{*origin.dropped_}) : origin.error_;
}

void Job::report_unseen(const Engine* engine) noexcept {
  if (unseen_.load(std::memory_order_relaxed)) Engine::report(engine, ticket.tag, show_error());
}

}  // namespace dynpool::detail
