#pragma once

#include <prometheus/collectable.h>
#include <prometheus/metric_family.h>

#include <mutex>
#include <vector>

namespace dynpool::control {

/// What an application's Exposer holds during a scrape. If it held the source itself, that would
/// outlive its owner, and be destroyed on one of the Exposer's threads. Thread-safe.
class MetricsOutlet final : public prometheus::Collectable {
 public:
  explicit MetricsOutlet(const prometheus::Collectable& source) : source_{&source} {}

  std::vector<prometheus::MetricFamily> Collect() const override {
    const std::scoped_lock lock{mutex_};
    return source_ != nullptr ? source_->Collect() : std::vector<prometheus::MetricFamily>{};
  }

  /// Waits for a scrape that is under way. Later ones find nothing.
  void close() {
    const std::scoped_lock lock{mutex_};
    source_ = nullptr;
  }

 private:
  mutable std::mutex mutex_;
  const prometheus::Collectable* source_;
};

}  // namespace dynpool::control
