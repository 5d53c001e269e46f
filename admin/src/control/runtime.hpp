#pragma once

#include <prometheus/collectable.h>

#include <memory>
#include <string>
#include <vector>

#include "changes/operations.hpp"
#include "config/config_file.hpp"
#include "control/declared_pools.hpp"
#include "control/identity.hpp"
#include "control/metrics_outlet.hpp"
#include "dynpool/controller.hpp"
#include "fleet/agent.hpp"
#include "http/router.hpp"
#include "notify/dispatcher.hpp"
#include "support/service_thread.hpp"
#include "tune/auto_tuner.hpp"
#include "watch/watcher.hpp"

namespace dynpool::control {

/// The inside of a Controller: the one place that knows all parts, and wires them together.
///
/// A part is a plain class. Its member stands below those that it uses, and it gets a line in
/// whichever of configure, adopt, add_routes, Collect and the tickers it needs.
class Runtime final : public prometheus::Collectable {
 public:
  Runtime(const Controller::Options& options, std::string admin_token);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime() override;

  /// Adds all that is under /api.
  void add_routes(http::Router& router);

  std::vector<prometheus::MetricFamily> Collect() const override;
  std::weak_ptr<prometheus::Collectable> metrics_outlet() const { return outlet_; }

  PoolHandle pool(std::string_view name, PoolOptions options);
  const Identity& identity() const { return identity_; }
  const changes::Ledger& ledger() const { return ledger_; }
  const http::Access& access() const { return access_; }
  /// Whether any token may write.
  bool writable() const;

 private:
  void configure(const config::Config& config);
  std::vector<http::Token> tokens(const config::Config& config) const;
  void adopt(const PoolHandle& pool) noexcept;
  void start_tickers();

  Registry registry_;
  std::shared_ptr<Clock> clock_;
  std::string admin_token_;
  config::ConfigFile config_file_;
  Identity identity_;
  changes::StateFile state_file_;
  http::Access access_;
  notify::Dispatcher dispatcher_;
  mutable watch::Watcher watcher_;
  tune::AutoTuner tuner_;
  changes::Ledger ledger_;
  changes::Operations operations_;
  fleet::Agent fleet_;
  DeclaredPools declared_pools_;

  std::shared_ptr<MetricsOutlet> outlet_ = std::make_shared<MetricsOutlet>(*this);
  Registry::Subscription subscription_;
  std::vector<support::ServiceThread> tickers_;
};

}  // namespace dynpool::control
