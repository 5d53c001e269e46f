#pragma once

#include <stdexcept>
#include <utility>

#include "dynpool/detail/continuations.hpp"
#include "dynpool/duration.hpp"
#include "dynpool/errors.hpp"
#include "dynpool/task_options.hpp"

namespace dynpool {

/// The result of a task, to come. It settles exactly once: with the value, with what the task
/// threw, or with TaskDropped. Dropping a future neither blocks nor cancels.
///
/// Move-only. The const members may be called from any threads at once, also during get().
template <class T>
class Future {
 public:
  using value_type = T;

  Future() = default;
  explicit Future(detail::Ref<detail::Result<T>> job) : job_{std::move(job)} {}
  Future(Future&&) noexcept = default;
  Future& operator=(Future&&) noexcept = default;
  ~Future() = default;

  /// False once it is moved from or composed. The other members then throw std::logic_error.
  bool valid() const noexcept { return static_cast<bool>(job_); }
  bool ready() const { return job().settled(); }

  /// Waits, then moves the value out or throws the failure. The value can be taken once.
  T get() {
    wait();
    return job_->take();
  }

  /// A worker that waits for a task still queued in its own pool runs that task itself.
  void wait() const { job().wait(); }
  /// Whether the future settled in time, by std::chrono::steady_clock. The task is left alone.
  bool wait_until(TimePoint deadline) const { return job().wait_until(deadline); }
  bool wait_for(AnyDuration timeout) const {
    return wait_until(after(std::chrono::steady_clock::now(), timeout));
  }

  /// Drops the task if it has not started, and returns true. If it runs, signals its stop token;
  /// the future then settles when the task ends. A composed future cancels what it waits for.
  bool cancel() const { return job().cancel(); }

  /// Submits `next` with this future's value, to the same pool or to `pool`. A failure skips it.
  /// If `next` returns a future, the result is that future's. Uses this future up.
  template <class F>
  auto then(F&& next) {
    return attach<detail::On::value>(job().engine(), detail::no_options, std::forward<F>(next));
  }
  template <class F>
  auto then(const PoolHandle& pool, F&& next) {
    return then(pool, detail::no_options, std::forward<F>(next));
  }
  template <class F>
  auto then(const PoolHandle& pool, const TaskOptions& options, F&& next) {
    return attach<detail::On::value>(detail::engine_of(pool), options, std::forward<F>(next));
  }

  /// As then(), for a failure: `handler` takes a std::exception_ptr and returns a T or a
  /// Future<T>. A value skips it.
  template <class F>
  Future recover(F&& handler) {
    return attach<detail::On::failure>(job().engine(), detail::no_options,
                                       std::forward<F>(handler));
  }

  /// A future with the same result or, after `timeout` by the pool's clock, with TimedOut; this
  /// one is then cancelled. Uses this future up.
  Future within(AnyDuration timeout) {
    if (ready()) return std::move(*this);
    const TimePoint deadline = after(detail::now_for(job()), timeout);
    return Future{detail::TimeLimit<T>::around(std::move(job_), deadline)};
  }

 private:
  friend detail::Ref<detail::Result<T>> detail::job_of<>(Future&& future);

  detail::Result<T>& job() const {
    if (!job_) throw std::logic_error{"dynpool: the future is empty, moved from or used up"};
    return *job_;
  }

  template <detail::On Outcome, class F>
  Future<detail::Continued<Outcome, T, F>> attach(const std::shared_ptr<detail::Engine>& engine,
                                                  const TaskOptions& options, F&& body) {
    job();
    detail::require_callable(body);
    using Next = detail::Continuation<Outcome, T, std::decay_t<F>>;
    auto next = detail::Ref<Next>::make(detail::share(engine), std::forward<F>(body));
    detail::prepare(*next, options);
    next->follow(std::move(job_));
    return Future<detail::Continued<Outcome, T, F>>{std::move(next)};
  }

  detail::Ref<detail::Result<T>> job_;
};

template <class T>
detail::Ref<detail::Result<T>> detail::job_of(Future<T>&& future) {
  future.job();
  return std::move(future).job_;
}

}  // namespace dynpool
