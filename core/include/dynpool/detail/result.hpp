#pragma once

#include <concepts>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "dynpool/detail/job.hpp"

namespace dynpool::detail {

template <class F>
concept TakesStopToken =
    !std::invocable<std::decay_t<F>&> && std::invocable<std::decay_t<F>&, std::stop_token>;

template <class F>
concept TaskBody = (std::invocable<std::decay_t<F>&> || TakesStopToken<F>) &&
                   std::constructible_from<std::decay_t<F>, F>;

template <class F>
auto call_body(F& body, const std::stop_source& stop) {
  if constexpr (TakesStopToken<F>) {
    return body(stop.get_token());
  } else {
    return body();
  }
}

template <class F>
using ResultOf =
    decltype(call_body(std::declval<std::decay_t<F>&>(), std::declval<std::stop_source>()));

template <class F>
void require_callable(const F& body) {
  if constexpr (std::is_pointer_v<F> || requires { body.operator bool(); }) {
    if (!body) throw std::invalid_argument{"dynpool: the task is an empty callable"};
  }
}

/// A job that yields a T.
template <class T>
class Result : public Job {
 public:
  using Job::Job;

  /// Stores what `produce` returns, which may be void.
  template <class Produce>
  void store(Produce produce) {
    if constexpr (std::is_void_v<T>) {
      produce();
    } else {
      value_.emplace(produce());
    }
  }

  /// Stores what `produce` returns or throws.
  template <class Produce>
  void store_outcome(Produce produce) noexcept {
    try {
      store(produce);
    } catch (...) {
      set_error(std::current_exception());
    }
  }

  /// Makes the outcome of `source` this job's. It has failed, or is a settled Result<T>.
  void forward_from(Job& source) noexcept {
    if (source.failed()) return inherit_failure(source);
    store_outcome([&] { return static_cast<Result&>(source).take(); });
  }

  /// Moves the value out of a settled job, or throws its failure.
  T take() {
    if (failed()) std::rethrow_exception(show_error());
    if constexpr (!std::is_void_v<T>) {
      if (!value_) throw std::logic_error{"dynpool: the future's value has already been taken"};
      T value = std::move(*value_);
      value_.reset();
      return value;
    }
  }

 private:
  std::optional<std::conditional_t<std::is_void_v<T>, bool, T>> value_;
};

/// The job of submit().
template <class F>
class Call final : public Result<ResultOf<F>> {
 public:
  template <class Body>
  Call(std::shared_ptr<Engine> engine, Body&& body)
      : Result<ResultOf<F>>{std::move(engine)}, body_{std::in_place, std::forward<Body>(body)} {
    this->ticket.takes_stop_token = TakesStopToken<F>;
  }

  void invoke() override {
    this->store([this] { return call_body(*body_, this->stop); });
  }
  void discard() noexcept override {
    body_.reset();
    this->forget_context();
  }

 private:
  std::optional<F> body_;
};

template <TaskBody F>
Ref<Result<ResultOf<F>>> make_job(const std::shared_ptr<Engine>& engine, F&& body) {
  require_callable(body);
  return Ref<Call<std::decay_t<F>>>::make(share(engine), std::forward<F>(body));
}

}  // namespace dynpool::detail
