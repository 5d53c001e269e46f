#pragma once

#include <cstddef>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "dynpool/detail/gather.hpp"
#include "dynpool/pool.hpp"

namespace dynpool {

/// Settles once every one of `futures` has: with their values in order, or with the failure of
/// the first that failed. A void result is a std::monostate.
template <class... T>
Future<std::tuple<detail::Stored<T>...>> when_all(Future<T>... futures) {
  using Values = std::tuple<detail::Stored<T>...>;
  const auto combine = []([[maybe_unused]] const detail::Jobs& jobs) {
    return [&]<std::size_t... Index>(std::index_sequence<Index...> /*unused*/) {
      return Values{detail::take_stored(detail::result_at<T>(jobs, Index))...};
    }(std::index_sequence_for<T...>{});
  };
  return detail::All<Values, decltype(combine)>::of({detail::job_of(std::move(futures))...});
}

/// The same for any number of futures: a Future<std::vector<T>>, or for void a Future<void>.
template <class T>
auto when_all(std::vector<Future<T>> futures) {
  const auto combine = []([[maybe_unused]] const detail::Jobs& jobs) {
    if constexpr (!std::is_void_v<T>) {
      std::vector<T> values;
      values.reserve(jobs.size());
      for (std::size_t i = 0; i < jobs.size(); ++i) {
        values.push_back(detail::result_at<T>(jobs, i).take());
      }
      return values;
    }
  };
  using Values = decltype(combine({}));
  return detail::All<Values, decltype(combine)>::of(detail::jobs_of(std::move(futures)));
}

/// The future that settled first, by position, and its value.
template <class T>
struct First {
  std::size_t index;
  detail::Stored<T> value;
};

/// What when_any does with the futures that were not first.
enum class Others : bool { keep_running, cancel };

/// Settles as the first of `futures` does, with its value or its failure.
template <class T>
Future<First<T>> when_any(std::vector<Future<T>> futures, Others others = Others::keep_running) {
  if (futures.empty()) throw std::invalid_argument{"dynpool: when_any needs at least one future"};
  auto any = detail::Ref<detail::Any<T, First<T>>>::make(detail::jobs_of(std::move(futures)),
                                                         others == Others::cancel);
  any->listen();
  return Future<First<T>>{std::move(any)};
}

template <class T, std::same_as<T>... Rest>
Future<First<T>> when_any(Future<T> first, Future<Rest>... rest) {
  std::vector<Future<T>> futures;
  futures.push_back(std::move(first));
  (futures.push_back(std::move(rest)), ...);
  return when_any(std::move(futures));
}

namespace detail {

template <TaskBody F>
Future<ResultOf<F>> submit_until(const PoolHandle& pool, TimePoint deadline, F&& call) {
  auto job = make_job(engine_of(pool), std::forward<F>(call));
  offer(*job->engine(), Task{share_new(job)}, nullptr, WhenFull::give_up);
  return Future<ResultOf<F>>{TimeLimit<ResultOf<F>>::around(std::move(job), deadline)};
}

}  // namespace detail

/// Runs `calls` side by side under one deadline, and returns a tuple with a future for each. All
/// are settled by the deadline: a straggler is cancelled and its future throws TimedOut. A call
/// for which there is no room is dropped, whatever the policy, since waiting would cost the rest
/// their time. A straggler may still be running afterwards, so capture by value.
template <detail::TaskBody... F>
auto fan_out(const PoolHandle& pool, AnyDuration timeout, F&&... calls) {
  const TimePoint deadline = after(pool.now(), timeout);
  return std::tuple<Future<detail::ResultOf<F>>...>{
      detail::submit_until(pool, deadline, std::forward<F>(calls))...};
}

/// The same for a batch of any size; it returns a vector.
template <detail::TaskBody F>
auto fan_out(const PoolHandle& pool, AnyDuration timeout, std::vector<F> calls) {
  const TimePoint deadline = after(pool.now(), timeout);
  std::vector<Future<detail::ResultOf<F>>> futures;
  futures.reserve(calls.size());
  for (F& call : calls) futures.push_back(detail::submit_until(pool, deadline, std::move(call)));
  return futures;
}

}  // namespace dynpool
