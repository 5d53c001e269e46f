#pragma once

#include <exception>
#include <utility>

#include "dynpool/future.hpp"

namespace dynpool {
namespace detail {

/// A job that no pool runs: whoever claims it first settles it.
template <class T>
class Promised final : public Result<T> {
 public:
  using Result<T>::Result;

  template <class Write>
  bool settle_with(Write write) {
    if (!this->claim()) return false;
    write(*this);
    Job::settle(Ref<Job>::share(this));
    return true;
  }

  void withdraw() override {
    settle_with([](Job& job) { job.set_dropped(Reason::cancelled); });
  }
};

}  // namespace detail

/// Settles a future by hand, for instance from a callback. The first result wins, from any
/// thread. A promise that is destroyed without one cancels its future.
template <class T>
class Promise {
 public:
  /// Continuations and timeouts of the future use `pool`.
  explicit Promise(const PoolHandle& pool)
      : job_{detail::Ref<detail::Promised<T>>::make(detail::engine_of(pool))}, future_{job_} {}
  Promise(Promise&&) noexcept = default;
  Promise& operator=(Promise&& other) noexcept {
    const Promise abandoned = std::move(*this);
    job_ = std::move(other.job_);
    future_ = std::move(other.future_);
    return *this;
  }
  ~Promise() {
    if (job_) job_->withdraw();
  }

  /// Valid the first time.
  Future<T> future() { return std::move(future_); }

  /// Each returns false if the future had already settled or been cancelled.
  template <class... Args>
  bool set_value(Args&&... args) {
    return job_->settle_with([&](detail::Result<T>& job) {
      job.store_outcome([&] { return T(std::forward<Args>(args)...); });
    });
  }
  bool set_exception(std::exception_ptr error) {
    if (!error) throw std::invalid_argument{"dynpool: the exception is null"};
    return job_->settle_with([&](detail::Job& job) { job.set_error(std::move(error)); });
  }

 private:
  detail::Ref<detail::Promised<T>> job_;
  Future<T> future_;
};

}  // namespace dynpool
