#include <stdexcept>

#include "dynpool/detail/series_job.hpp"
#include "engine/engine.hpp"

namespace dynpool::detail {

void Series::start(Cadence cadence, Duration period, const SeriesOptions& options) {
  if (period <= Duration::zero()) throw std::invalid_argument{"dynpool: a period must be positive"};
  cadence_ = cadence;
  period_ = period;
  stop_on_error_ = options.stop_on_error;
  planned_ = after(engine()->now(), options.initial_delay.value_or(period));
  schedule(Ref<Job>::share(this), planned_, {.name = options.name, .priority = options.priority});
}

bool Series::goes_on() const noexcept {
  if (dropped()) return dropped() != Reason::cancelled && dropped() != Reason::shutdown;
  return !failed() || !stop_on_error_;
}

void Series::conclude(Ref<Job> self) noexcept {
  if (goes_on()) {
    Engine& pool = *engine();
    std::int64_t missed = dropped() ? 1 : 0;
    report_unseen(&pool);
    clear_failure();

    const TimePoint now = pool.now();
    planned_ = after(cadence_ == Cadence::fixed_rate ? planned_ : now, period_);
    if (planned_ < now) {
      const std::int64_t late = (now - planned_ - Duration{1}) / period_ + 1;
      planned_ = after(planned_, late * period_);
      missed += late;
    }
    if (missed > 0) pool.count_missed_ticks(missed);
    const std::optional<Reason> refusal = pool.schedule(self, planned_, true);
    if (!refusal) return;
    set_dropped(*refusal, refusal == Reason::no_thread);
  }
  destroy_body();
  forget_context();
  settle(std::move(self));
}

}  // namespace dynpool::detail
