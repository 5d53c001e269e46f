#pragma once

#include <prometheus/collectable.h>
#include <prometheus/metric_family.h>

#include <utility>
#include <vector>

#include "dynpool/registry.hpp"

namespace dynpool {

/// The metrics of every pool in a registry, read from the pools' own counters when scraped.
/// Thread-safe; pools may come and go during a scrape.
///
/// An AdminServer has one. To serve the metrics from an Exposer of your own:
///
///     auto collector = std::make_shared<dynpool::Collector>();  // the Exposer does not own it
///     exposer.RegisterCollectable(collector);
class Collector final : public prometheus::Collectable {
 public:
  explicit Collector(Registry registry = Registry::global()) : registry_{std::move(registry)} {}

  std::vector<prometheus::MetricFamily> Collect() const override;

 private:
  Registry registry_;
};

}  // namespace dynpool
