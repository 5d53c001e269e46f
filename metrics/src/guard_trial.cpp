#include <algorithm>
#include <cmath>

#include "dynpool/guard.hpp"

namespace dynpool {
namespace {

constexpr Duration trial_step = std::chrono::seconds{1};

/// A figure that is taken once a step. Its scatter from step to step is the noise of the load.
class StepSeries {
 public:
  void add(double value, double seconds) {
    ++steps_;
    seconds_ += seconds;
    sum_ += value * seconds;
    squares_ += value * value * seconds;
  }

  double mean() const { return sum_ / seconds_; }

  double error() const {
    if (steps_ < 2) return 0;
    return std::sqrt(std::max(0.0, squares_ / seconds_ - mean() * mean()) / (steps_ - 1));
  }

  /// For a rate of events, which is never known better than their count allows.
  double rate_error() const { return std::max(error(), std::sqrt(sum_) / seconds_); }

 private:
  double steps_ = 0;
  double seconds_ = 0;
  double sum_ = 0;
  double squares_ = 0;
};

bool has_same_sizes(const Sample& a, const Sample& b) {
  return a.core_pool_size == b.core_pool_size && a.max_pool_size == b.max_pool_size &&
         a.queue_capacity == b.queue_capacity;
}

}  // namespace

Observation Observation::of(std::span<const Sample> samples) {
  Observation seen;
  StepSeries submitted;
  StepSeries completed;
  StepSeries rejected;
  StepSeries wait;
  StepSeries threads;
  StepSeries busy;
  StepSeries pressure;
  std::int64_t finished = 0;
  for (std::size_t i = 1; i < samples.size(); ++i) {
    const Sample& end = samples[i];
    const Window step = Window::between(samples[i - 1], end);
    const double seconds = to_seconds(step.length);
    if (seconds <= 0) continue;
    const std::int64_t lost = step.rejected + step.dropped;
    seen.seconds += seconds;
    // A sliver of a step would make a peak out of a few tasks.
    seen.peak_submitted =
        std::max(seen.peak_submitted, static_cast<double>(step.submitted) / std::max(seconds, 1.0));
    submitted.add(step.rate(step.submitted), seconds);
    completed.add(step.rate(step.completed), seconds);
    rejected.add(step.rate(lost), seconds);
    wait.add(to_seconds(step.wait.count() > 0 ? mean(step.wait) : end.oldest_queued), seconds);
    threads.add(std::max(end.threads, end.core_pool_size) - end.long_running, seconds);
    busy.add(std::max(0.0, step.rate(step.busy_seconds) - end.long_running), seconds);
    pressure.add(end.queued > 0 || end.blocked_submitters > 0 || lost > 0 ? 1 : 0, seconds);
    finished += step.finished();
  }
  if (seen.seconds == 0) return seen;

  seen.submitted = submitted.mean();
  seen.completed = completed.mean();
  seen.completed_error = completed.rate_error();
  seen.rejected = rejected.mean();
  seen.rejected_error = rejected.rate_error();
  seen.wait = wait.mean();
  seen.wait_error = wait.error();
  // From busy time, because the histogram knows nothing of tasks that hang.
  seen.run = busy.mean() * seen.seconds / static_cast<double>(std::max<std::int64_t>(finished, 1));
  seen.threads = threads.mean();
  seen.busy = busy.mean();
  seen.queue_capacity = static_cast<double>(samples.back().queue_capacity);
  seen.pressure = pressure.mean();
  return seen;
}

Observation Trial::baseline(History history, const Sample& now, Duration length) {
  if (history.samples().empty() || history.samples().back().time < now.time) history.add(now);
  auto samples = history.last(std::min(length, History::fine_retention));
  // The time before the first task says nothing about the load.
  while (samples.size() > 2 && samples[1].submitted == 0) samples = samples.subspan(1);

  auto alike = samples.last(1);
  while (alike.size() < samples.size() &&
         has_same_sizes(samples.last(alike.size() + 1).front(), now)) {
    alike = samples.last(alike.size() + 1);
  }
  return Observation::of(now.time - alike.front().time >= 2 * trial_step ? alike : samples);
}

std::optional<Verdict> Trial::add(const Sample& sample) {
  // Every early look is another chance to be fooled by noise, so it asks for much more.
  constexpr Duration first_look = std::chrono::seconds{5};
  constexpr double beyond_doubt = 6;

  if (samples_.empty()) samples_.push_back(sample);
  elapsed_ = std::min(sample.time - samples_.front().time, length_);
  const bool over = elapsed_ == length_;
  if (!over && sample.time - samples_.back().time < trial_step) return std::nullopt;

  samples_.push_back(sample);
  after_ = Observation::of(samples_);
  if (over) return judge(before_, after_);
  if (elapsed_ < first_look) return std::nullopt;
  Verdict early = judge(before_, after_, beyond_doubt);
  if (early.outcome != Verdict::Outcome::reverted) return std::nullopt;
  return early;
}

}  // namespace dynpool
