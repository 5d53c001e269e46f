#include "dynpool/detail/job.hpp"

#include <climits>
#include <thread>

#include "engine/worker.hpp"

namespace dynpool::detail {

std::shared_ptr<Engine> share(const std::shared_ptr<Engine>& engine) noexcept {
  Worker* const worker = this_thread_role.worker;
  if (worker != nullptr && worker->spare_engine == engine) return std::move(worker->spare_engine);
  return engine;
}

Job::Job(std::shared_ptr<Engine> engine) noexcept : engine_{std::move(engine)} {}
Job::~Job() = default;

void Job::release() noexcept {
  const bool alone = word_.load(std::memory_order_acquire) < 2 * one_count;
  if (alone || word_.fetch_sub(one_count, std::memory_order_acq_rel) < 2 * one_count) destroy();
}

void Job::destroy() noexcept {
  report_unseen(engine_.get());
  exchange_source({});
  if (const ThreadRole role = this_thread_role;
      role.worker != nullptr && role.engine == engine_.get()) {
    role.worker->spare_engine.swap(engine_);  // no destructor uses it
  }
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

// While a reader adds its count to the source, the job stands in for it.
Job* Job::swap_source(Job* next) noexcept {
  for (Job* source = source_.load();; source = source_.load()) {
    if (source == nullptr && (next == nullptr || next == this)) return nullptr;
    if (source != this && source_.compare_exchange_weak(source, next)) return source;
    std::this_thread::yield();
  }
}

Ref<Job> Job::exchange_source(Ref<Job> source) noexcept {
  return Ref<Job>::adopt(swap_source(source.leak()));
}

void Job::list_sources(std::vector<Ref<Job>>& sources) {
  Ref<Job> source = Ref<Job>::share(swap_source(this));
  if (!source) return;
  source_.store(source.get(), std::memory_order_release);
  sources.push_back(std::move(source));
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
