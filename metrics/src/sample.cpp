#include "dynpool/sample.hpp"

#include <algorithm>
#include <functional>

namespace dynpool {
namespace {

Sample::Buckets wrapped(const Histogram& histogram) {
  Sample::Buckets result{.sum_seconds = histogram.sum_seconds};
  std::ranges::transform(histogram.buckets, result.counts.begin(),
                         [](std::int64_t count) { return static_cast<std::uint32_t>(count); });
  return result;
}

Histogram growth(const Sample::Buckets& from, const Sample::Buckets& to) {
  Histogram result{.sum_seconds = to.sum_seconds - from.sum_seconds};
  std::ranges::transform(to.counts, from.counts, result.buckets.begin(),
                         std::minus<std::uint32_t>{});
  return result;
}

}  // namespace

Sample Sample::of(const Stats& stats) {
  return {.time = stats.time,
          .settings_version = stats.settings_version,
          .queued = stats.queued,
          .queue_capacity = stats.settings.queue_capacity,
          .threads = static_cast<std::int32_t>(stats.threads),
          .active = static_cast<std::int32_t>(stats.active),
          .core_pool_size = static_cast<std::int32_t>(stats.settings.core_pool_size),
          .max_pool_size = static_cast<std::int32_t>(stats.settings.max_pool_size),
          .long_running = static_cast<std::int32_t>(stats.long_running),
          .blocked_submitters = static_cast<std::int32_t>(stats.blocked_submitters),
          .peak_active = static_cast<std::int32_t>(stats.peaks.active),
          .state = stats.state,
          .oldest_queued = stats.oldest_queued,
          .oldest_active = stats.oldest_active,
          .submitted = stats.submitted,
          .completed = stats.completed,
          .failed = stats.failed,
          .rejected = stats.rejected,
          .dropped = stats.dropped,
          .thread_start_failures = stats.thread_start_failures,
          .busy_seconds = stats.busy_seconds,
          .cpu_seconds = stats.cpu_seconds,
          .queue_full_seconds = stats.queue_full_seconds,
          .wait = wrapped(stats.wait),
          .run = wrapped(stats.run)};
}

Window Window::between(const Sample& from, const Sample& to) {
  return {.length = to.time - from.time,
          .submitted = to.submitted - from.submitted,
          .completed = to.completed - from.completed,
          .failed = to.failed - from.failed,
          .rejected = to.rejected - from.rejected,
          .dropped = to.dropped - from.dropped,
          .busy_seconds = to.busy_seconds - from.busy_seconds,
          .cpu_seconds = to.cpu_seconds - from.cpu_seconds,
          .queue_full_seconds = to.queue_full_seconds - from.queue_full_seconds,
          .cpu_wait_seconds = to.cpu_wait_seconds - from.cpu_wait_seconds,
          .wait = growth(from.wait, to.wait),
          .run = growth(from.run, to.run)};
}

Window Window::between(const Stats& from, const Stats& to) {
  return between(Sample::of(from), Sample::of(to));
}

Window& Window::operator+=(const Window& other) {
  length += other.length;
  submitted += other.submitted;
  completed += other.completed;
  failed += other.failed;
  rejected += other.rejected;
  dropped += other.dropped;
  busy_seconds += other.busy_seconds;
  cpu_seconds += other.cpu_seconds;
  queue_full_seconds += other.queue_full_seconds;
  cpu_wait_seconds += other.cpu_wait_seconds;
  wait += other.wait;
  run += other.run;
  return *this;
}

Duration mean(const Histogram& histogram) {
  const auto count = static_cast<double>(histogram.count());
  if (count == 0) return {};
  return AnyDuration{std::chrono::duration<double>{histogram.sum_seconds / count}};
}

Duration quantile(const Histogram& histogram, double q) {
  auto rank = q * static_cast<double>(histogram.count());
  if (rank <= 0) return {};
  Duration lower{};
  for (std::size_t i = 0; i < Histogram::bounds.size(); ++i) {
    const Duration upper = Histogram::bounds.at(i);
    const auto inside = static_cast<double>(histogram.buckets.at(i));
    if (rank <= inside) {
      return lower + std::chrono::round<Duration>((upper - lower) * (rank / inside));
    }
    rank -= inside;
    lower = upper;
  }
  return lower;
}

}  // namespace dynpool
