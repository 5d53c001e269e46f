#pragma once

#include <coroutine>
#include <utility>

#include "dynpool/detail/coroutine_jobs.hpp"
#include "dynpool/pool.hpp"

/// A coroutine may return a Future<T>. It starts at once, on its caller.
template <class T, class... Args>
struct std::coroutine_traits<dynpool::Future<T>, Args...> {
  using promise_type = dynpool::detail::CoroutinePromise<T>;
};

namespace dynpool {
namespace detail {

class ScheduleAwaiter : PoolAwaiter {
 public:
  explicit ScheduleAwaiter(ScheduleOn&& target) : target_{std::move(target)} {}

  bool await_ready() const noexcept { return false; }
  template <class Promise>
  bool await_suspend(std::coroutine_handle<Promise> coroutine) {
    return suspend(coroutine, std::move(target_.engine), target_.options, {});
  }
  void await_resume() const { check_resumed(); }

 private:
  ScheduleOn target_;
};

template <class T>
class FutureAwaiter : PoolAwaiter {
 public:
  explicit FutureAwaiter(Future<T> future) : job_{job_of(std::move(future))} {}

  bool await_ready() const noexcept { return job_->settled(); }
  template <class Promise>
  bool await_suspend(std::coroutine_handle<Promise> coroutine) {
    return suspend(coroutine, share(job_->engine()), no_options, job_);
  }
  T await_resume() const {
    check_resumed();
    return job_->take();
  }

 private:
  Ref<Result<T>> job_;
};

}  // namespace detail

/// Continues as a task of the pool. Throws TaskDropped if the pool refuses or drops that task.
inline detail::ScheduleAwaiter operator co_await(ScheduleOn target) {
  return detail::ScheduleAwaiter{std::move(target)};
}

/// Yields the future's result and uses the future up. Unless it is ready, the coroutine continues
/// as a task of the future's pool, and throws TaskDropped if that is refused.
template <class T>
detail::FutureAwaiter<T> operator co_await(Future<T>&& future) {
  return detail::FutureAwaiter<T>{std::move(future)};
}
template <class T>
detail::FutureAwaiter<T> operator co_await(Future<T>& future) {
  return detail::FutureAwaiter<T>{std::move(future)};
}

}  // namespace dynpool
