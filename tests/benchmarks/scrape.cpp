// What a scrape costs, beside a stock prometheus-cpp registry that holds the same series.

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <deque>
#include <stdexcept>

#include "dynpool/collector.hpp"
#include "harness/case.hpp"

namespace dynpool::bench {
namespace {

/// Pools that have each run a named task.
std::deque<Pool> used_pools(int count) {
  std::deque<Pool> pools;
  for (int i = 0; i < count; ++i) {
    pools.emplace_back("pool-" + std::to_string(i), SettingsPatch{.max_pool_size = 1})
        .submit({.name = "task"}, [] {})
        .get();
  }
  return pools;
}

prometheus::Labels labels_of(const prometheus::ClientMetric& series) {
  prometheus::Labels labels;
  for (const auto& [name, value] : series.label) labels[name] = value;
  return labels;
}

void copy_histogram(const prometheus::ClientMetric& series,
                    prometheus::Family<prometheus::Histogram>& family) {
  std::vector<double> bounds;
  std::vector<double> counts;
  std::uint64_t below = 0;
  for (const auto& [cumulative, bound] : series.histogram.bucket) {
    bounds.push_back(bound);
    counts.push_back(static_cast<double>(cumulative - std::exchange(below, cumulative)));
  }
  counts.push_back(static_cast<double>(series.histogram.sample_count - below));
  family.Add(labels_of(series), bounds).ObserveMultiple(counts, series.histogram.sample_sum);
}

void copy_series(const prometheus::Collectable& from, prometheus::Registry& to) {
  for (const auto& [name, help, type, all_series] : from.Collect()) {
    for (const prometheus::ClientMetric& series : all_series) {
      if (type == prometheus::MetricType::Histogram) {
        copy_histogram(series, prometheus::BuildHistogram().Name(name).Help(help).Register(to));
      } else if (type == prometheus::MetricType::Counter) {
        auto& family = prometheus::BuildCounter().Name(name).Help(help).Register(to);
        family.Add(labels_of(series)).Increment(series.counter.value);
      } else {
        auto& family = prometheus::BuildGauge().Name(name).Help(help).Register(to);
        family.Add(labels_of(series)).Set(series.gauge.value);
      }
    }
  }
}

/// Per pool, so that linear growth shows as the same figure on every row.
Figures scrape(const prometheus::Collectable& source, int pools) {
  const std::int64_t scrapes = scaled(3000 / pools);
  return per_operation(scrapes * pools, [&] {
    for (std::int64_t i = 0; i < scrapes; ++i) {
      if (prometheus::TextSerializer{}.Serialize(source.Collect()).empty()) {
        throw std::logic_error{"the page is empty"};
      }
    }
  });
}

Figures scrape_collector(int count) {
  const auto pools = used_pools(count);
  return scrape(Collector{}, count);
}

Figures scrape_stock_registry(int count) {
  const auto pools = used_pools(count);
  prometheus::Registry stock;
  copy_series(Collector{}, stock);
  return scrape(stock, count);
}

}  // namespace

std::vector<Case> cases() {
  std::vector<Case> all;
  for (const int pools : {1, 100, 1000}) {
    const std::string row = "scrape/" + std::to_string(pools) + "pools";
    all.push_back({row, "dynpool", [=] { return scrape_collector(pools); }, {times_faster(1)}});
    all.push_back({row, "prometheus-cpp", [=] { return scrape_stock_registry(pools); }});
  }
  return all;
}

}  // namespace dynpool::bench
