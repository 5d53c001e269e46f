#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "dynpool/detail/result.hpp"

namespace dynpool {

template <class T>
class Future;

namespace detail {

/// Takes the job out of a future. Throws std::logic_error if it has none.
template <class T>
Ref<Result<T>> job_of(Future<T>&& future);

template <class R>
struct Flatten {
  using Type = R;
};
template <class T>
struct Flatten<Future<T>> {
  using Type = T;
};

/// The outcome of its source that a continuation is called for. The other one passes it by.
enum class On : bool { value, failure };

template <On Outcome, class T, class F>
auto call_continuation(F& body, Result<T>& source) {
  if constexpr (Outcome == On::failure) {
    return body(source.show_error());
  } else if constexpr (std::is_void_v<T>) {
    return body();
  } else {
    return body(source.take());
  }
}

template <On Outcome, class T, class F>
using Returned = decltype(call_continuation<Outcome>(std::declval<std::decay_t<F>&>(),
                                                     std::declval<Result<T>&>()));

template <On Outcome, class T, class F>
using Continued =
    std::conditional_t<Outcome == On::failure, T, typename Flatten<Returned<Outcome, T, F>>::Type>;

/// The job of then() and recover(). It follows its source, runs, and if it returned a future
/// follows that.
template <On Outcome, class T, class F>
class Continuation final : public Result<Continued<Outcome, T, F>> {
  using Value = Continued<Outcome, T, F>;

 public:
  template <class Body>
  Continuation(std::shared_ptr<Engine> engine, Body&& body)
      : Result<Value>{std::move(engine)}, body_{std::in_place, std::forward<Body>(body)} {}

 private:
  void source_settled(Ref<Job> self, Job& source) noexcept override {
    if (body_ && source.failed() == (Outcome == On::failure)) return dispatch(std::move(self));
    this->forward_from(source);
    discard();
    Job::settle(std::move(self));
  }

  void invoke() override {
    const Ref<Job> source = this->exchange_source({});
    const auto call = [&] {
      return call_continuation<Outcome>(*body_, static_cast<Result<T>&>(*source));
    };
    if constexpr (std::is_same_v<Returned<Outcome, T, F>, Future<Value>>) {
      inner_ = job_of(call());
    } else {
      this->store([&]() -> Value { return call(); });
    }
  }

  void discard() noexcept override {
    body_.reset();
    this->exchange_source({});
    this->forget_context();
  }

  void conclude(Ref<Job> self) noexcept override {
    if (inner_) return this->follow(std::exchange(inner_, {}));
    Job::settle(std::move(self));
  }

  std::optional<F> body_;
  Ref<Job> inner_;
};

/// The job of within(): its source and its alarm race for claim().
template <class T>
class TimeLimit final : public Result<T> {
 public:
  using Result<T>::Result;

  static Ref<Result<T>> around(Ref<Result<T>> source, TimePoint deadline) {
    if (source->settled()) return source;
    auto limit = Ref<TimeLimit>::make(source->engine());
    set_time_out(*limit, deadline);
    limit->follow(std::move(source));
    return limit;
  }

 private:
  void source_settled(Ref<Job> self, Job& source) noexcept override {
    const Ref<Job> keep = this->exchange_source({});
    if (!this->claim()) return;
    cancel_time_out(*this);
    this->forward_from(source);
    Job::settle(std::move(self));
  }

  void time_out(bool early) noexcept override {
    if (!this->claim()) return;
    this->cancel();
    if (early) {
      this->set_dropped(Reason::shutdown);
    } else {
      this->set_error(std::make_exception_ptr(TimedOut{}), false);
    }
    Job::settle(Ref<Job>::share(this));
  }

  bool needs_all_sources() const noexcept override { return false; }
};

}  // namespace detail
}  // namespace dynpool
