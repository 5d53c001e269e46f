#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "dynpool/detail/result.hpp"
#include "dynpool/task_options.hpp"

namespace dynpool::detail {

enum class Cadence : std::uint8_t { fixed_rate, fixed_delay };

/// A job that goes back to the timers after each run. It is in one place at a time, so its runs
/// cannot overlap.
class Series : public Result<void> {
 public:
  using Result::Result;

  void start(Cadence cadence, Duration period, const SeriesOptions& options);

 private:
  void discard() noexcept final {}
  void conclude(Ref<Job> self) noexcept final;
  virtual void destroy_body() noexcept = 0;
  bool goes_on() const noexcept;

  Cadence cadence_{};
  bool stop_on_error_ = false;
  Duration period_{};
  TimePoint planned_;
};

template <class F>
class SeriesOf final : public Series {
 public:
  template <class Body>
  SeriesOf(std::shared_ptr<Engine> engine, Body&& body)
      : Series{std::move(engine)}, body_{std::in_place, std::forward<Body>(body)} {
    ticket.takes_stop_token = TakesStopToken<F>;
  }

 private:
  void invoke() override { call_body(*body_, stop); }
  void destroy_body() noexcept override { body_.reset(); }

  std::optional<F> body_;
};

template <TaskBody F>
Ref<Result<void>> start_series(const std::shared_ptr<Engine>& engine, Cadence cadence,
                               Duration period, const SeriesOptions& options, F&& body) {
  require_callable(body);
  auto series = Ref<SeriesOf<std::decay_t<F>>>::make(engine, std::forward<F>(body));
  series->start(cadence, period, options);
  return series;
}

}  // namespace dynpool::detail
