#include "dynpool/collector.hpp"

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "dynpool/setting_fields.hpp"

namespace dynpool {
namespace {

using prometheus::ClientMetric;
using prometheus::MetricFamily;
using prometheus::MetricType;

/// Adds one pool's series to a family.
class SeriesWriter {
 public:
  SeriesWriter(MetricFamily& family, const std::string& pool) : family_{family}, pool_{pool} {}

  /// A label beside `pool`.
  struct Label {
    std::string_view name;
    std::string_view value;
  };
  using Labels = std::initializer_list<Label>;

  void add(double value, Labels labels = {}) {
    ClientMetric& series = new_series(labels);
    (family_.type == MetricType::Counter ? series.counter.value : series.gauge.value) = value;
  }
  void add(std::int64_t value, Labels labels = {}) { add(static_cast<double>(value), labels); }
  void add(Duration value) { add(to_seconds(value)); }

  // The serialiser writes the +Inf bucket from the count.
  void add(const Histogram& value, Labels labels = {}) {
    ClientMetric::Histogram& histogram = new_series(labels).histogram;
    histogram.bucket.resize(Histogram::bounds.size());
    std::int64_t count = 0;
    for (std::size_t i = 0; i < Histogram::bounds.size(); ++i) {
      count += value.buckets.at(i);
      histogram.bucket[i] = {static_cast<std::uint64_t>(count),
                             to_seconds(Histogram::bounds.at(i))};
    }
    histogram.sample_count = static_cast<std::uint64_t>(count + value.buckets.back());
    histogram.sample_sum = value.sum_seconds;
  }

 private:
  ClientMetric& new_series(Labels labels) {
    ClientMetric& series = family_.metric.emplace_back();
    series.label.reserve(1 + labels.size());
    series.label.push_back({"pool", pool_});
    for (const auto& [name, value] : labels) {
      series.label.push_back({std::string{name}, std::string{value}});
    }
    return series;
  }

  MetricFamily& family_;
  const std::string& pool_;
};

/// Writes the field of Stats at the end of a path of members.
template <auto... path>
void write_field(const Stats& stats, SeriesWriter& out) {
  out.add((stats.*....*path));
}

template <const auto& reasons, auto count_for>
void write_by_reason(const Stats& stats, SeriesWriter& out) {
  for (const Reason reason : reasons) {
    out.add((stats.*count_for)(reason), {{"reason", to_string(reason)}});
  }
}

template <auto field>
void write_by_task(const Stats& stats, SeriesWriter& out) {
  for (const NamedTaskStats& task : stats.named) out.add(task.*field, {{"task", task.name}});
}

void write_policies(const Stats& stats, SeriesWriter& out) {
  static const SettingField* const rejection = find_setting("rejection");
  static const SettingField* const growth = find_setting("growth");
  out.add(1.0, {{"growth", std::get<Choice>(growth->get(stats.settings)).name},
                {"rejection", std::get<Choice>(rejection->get(stats.settings)).name}});
}

struct MetricDefinition {
  MetricType type;
  const char* name;
  const char* help;
  void (*write)(const Stats&, SeriesWriter&);
};

constexpr auto metric_definitions = [] {
  using enum MetricType;
  return std::to_array<MetricDefinition>({
      {Gauge, "dynpool_pool_info", "The pool's policies, as labels. Always 1.", write_policies},
      {Gauge, "dynpool_threads", "Threads that exist.", write_field<&Stats::threads>},
      {Gauge, "dynpool_active_threads", "Threads that run a task.", write_field<&Stats::active>},
      {Gauge, "dynpool_largest_threads", "The most threads that ever existed at once.",
       write_field<&Stats::largest_threads>},
      {Gauge, "dynpool_core_threads", "The setting corePoolSize.",
       write_field<&Stats::settings, &Settings::core_pool_size>},
      {Gauge, "dynpool_max_threads", "The setting maxPoolSize.",
       write_field<&Stats::settings, &Settings::max_pool_size>},
      {Gauge, "dynpool_queued_tasks", "Tasks that wait for a thread.", write_field<&Stats::queued>},
      {Gauge, "dynpool_queue_capacity", "The setting queueCapacity.",
       write_field<&Stats::settings, &Settings::queue_capacity>},
      {Gauge, "dynpool_queue_oldest_age_seconds", "How long the oldest queued task has waited.",
       write_field<&Stats::oldest_queued>},
      {Gauge, "dynpool_active_oldest_age_seconds",
       "How long the oldest running task has run, those marked long_running aside.",
       write_field<&Stats::oldest_active>},
      {Gauge, "dynpool_long_running_tasks", "Running tasks that are marked long_running.",
       write_field<&Stats::long_running>},
      {Gauge, "dynpool_blocked_submitters", "Submitters that wait for room under the block policy.",
       write_field<&Stats::blocked_submitters>},
      {Gauge, "dynpool_timers", "Scheduled tasks that are not yet due.",
       write_field<&Stats::timers>},
      {Gauge, "dynpool_settings_version", "Rises with each change of the settings.",
       write_field<&Stats::settings_version>},
      {Gauge, "dynpool_overridden_settings", "Settings that an operator has overridden.",
       write_field<&Stats::overridden_settings>},

      {Gauge, "dynpool_peak_active_threads", "The most threads busy at once in the last minute.",
       write_field<&Stats::peaks, &Peaks::active>},
      {Gauge, "dynpool_peak_queued_tasks", "The longest queue of the last minute.",
       write_field<&Stats::peaks, &Peaks::queued>},
      {Gauge, "dynpool_peak_task_wait_seconds", "The longest wait of the last minute.",
       write_field<&Stats::peaks, &Peaks::wait>},
      {Gauge, "dynpool_peak_task_run_seconds", "The longest run of the last minute.",
       write_field<&Stats::peaks, &Peaks::run>},

      {Counter, "dynpool_tasks_submitted_total", "Tasks offered, accepted or not.",
       write_field<&Stats::submitted>},
      {Counter, "dynpool_tasks_completed_total", "Tasks that returned.",
       write_field<&Stats::completed>},
      {Counter, "dynpool_tasks_failed_total", "Tasks that threw.", write_field<&Stats::failed>},
      {Counter, "dynpool_tasks_rejected_total", "Tasks for which the pool had no room.",
       write_by_reason<rejected_reasons, &Stats::rejected_for>},
      {Counter, "dynpool_tasks_dropped_total", "Tasks that were accepted and never ran.",
       write_by_reason<dropped_reasons, &Stats::dropped_for>},
      {Counter, "dynpool_busy_seconds_total", "Time spent in tasks, also in those still running.",
       write_field<&Stats::busy_seconds>},
      {Counter, "dynpool_cpu_seconds_total", "CPU time used by the pool's threads.",
       write_field<&Stats::cpu_seconds>},
      {Counter, "dynpool_queue_full_seconds_total", "Time for which the queue was full.",
       write_field<&Stats::queue_full_seconds>},
      {Counter, "dynpool_thread_start_failures_total", "Threads that could not be started.",
       write_field<&Stats::thread_start_failures>},
      {Counter, "dynpool_missed_ticks_total", "Runs of periodic tasks that were skipped.",
       write_field<&Stats::missed_ticks>},

      {Histogram, "dynpool_task_wait_seconds", "Time from a task's submission to its start.",
       write_field<&Stats::wait>},
      {Histogram, "dynpool_task_run_seconds", "Time from a task's start to its end.",
       write_field<&Stats::run>},

      {Histogram, "dynpool_named_task_wait_seconds", "Time from submission to start, by task name.",
       write_by_task<&NamedTaskStats::wait>},
      {Histogram, "dynpool_named_task_run_seconds", "Time from start to end, by task name.",
       write_by_task<&NamedTaskStats::run>},
      {Counter, "dynpool_named_task_failures_total", "Tasks that threw, by task name.",
       write_by_task<&NamedTaskStats::failed>},
  });
}();

}  // namespace

std::vector<MetricFamily> Collector::Collect() const {
  const std::vector<PoolHandle> pools = registry_.pools();
  std::vector<MetricFamily> families;
  families.reserve(metric_definitions.size());
  for (const MetricDefinition& definition : metric_definitions) {
    families.push_back({definition.name, definition.help, definition.type, {}});
    families.back().metric.reserve(pools.size());
  }
  for (const PoolHandle& pool : pools) {
    // One snapshot for all families, so that a pool's series agree with each other.
    const Stats stats = pool.stats();
    for (std::size_t i = 0; i < families.size(); ++i) {
      SeriesWriter out{families[i], pool.name()};
      metric_definitions.at(i).write(stats, out);
    }
  }
  std::erase_if(families, [](const MetricFamily& family) { return family.metric.empty(); });
  return families;
}

}  // namespace dynpool
