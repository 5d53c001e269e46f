#include "control/runtime.hpp"

#include <algorithm>
#include <iterator>

#include "api/openapi.hpp"
#include "api/pool_routes.hpp"
#include "control/environment.hpp"
#include "control/file_metrics.hpp"
#include "control/ticker.hpp"
#include "dynpool/clock.hpp"
#include "dynpool/collector.hpp"
#include "support/log.hpp"
#include "tune/advice_route.hpp"

namespace dynpool::control {
namespace {

class SteadyClock final : public Clock {
 public:
  TimePoint now() const noexcept override { return std::chrono::steady_clock::now(); }
};

Identity identify(const config::Config& config, const Controller::Options& options) {
  const auto first_of = [](const std::string& a, const std::string& b, const std::string& c) {
    if (!a.empty()) return a;
    return b.empty() ? c : b;
  };
  return {.service = first_of(config.service, options.service, program_name()),
          .instance = first_of(config.instance, options.instance, host_name())};
}

}  // namespace

Runtime::Runtime(const Controller::Options& options, std::string admin_token)
    : registry_{options.registry != nullptr ? *options.registry : Registry::global()},
      clock_{options.clock ? options.clock : std::make_shared<SteadyClock>()},
      admin_token_{std::move(admin_token)},
      config_file_{text_option(options.config_file, "DYNPOOL_CONFIG"), registry_.pools()},
      identity_{identify(*config_file_.current(), options)},
      state_file_{options.state_file},
      dispatcher_{identity_.service, identity_.instance, options.on_notice},
      watcher_{registry_, dispatcher_, state_file_},
      tuner_{registry_, watcher_},
      ledger_{state_file_, dispatcher_, *clock_},
      operations_{ledger_, *clock_, std::bind_front(&watch::Watcher::history, &watcher_)},
      fleet_{identity_, state_file_, std::bind_front(&watch::Watcher::history, &watcher_)},
      declared_pools_{registry_} {
  configure(*config_file_.current());
  subscription_ = registry_.subscribe({
      .on_added = std::bind_front(&Runtime::adopt, this),
      .on_changed = std::bind_front(&changes::Ledger::record, &ledger_),
      .on_removed =
          [this](const PoolHandle& pool) {
            config_file_.release(pool);
            fleet_.release(pool);
            ledger_.release(pool);
          },
  });
  // So that the history of the pools that exist begins now, however late the thread gets to run.
  watcher_.tick(clock_->now());
  start_tickers();
}

Runtime::~Runtime() {
  declared_pools_.drain();
  outlet_->close();
  tickers_.clear();
  fleet_.disconnect();
  subscription_.reset();
  // The application's callback may use the controller, so it has its last word while all is whole.
  watcher_.close();
  dispatcher_.close();
  ledger_.save();
}

void Runtime::configure(const config::Config& config) {
  // The one step that can refuse comes first.
  access_.set_tokens(tokens(config));
  dispatcher_.configure(config.channels);
  fleet_.configure(config.fleet);

  if ((!config.service.empty() && config.service != identity_.service) ||
      (!config.instance.empty() && config.instance != identity_.instance)) {
    support::log_warning("a new service or instance name takes effect at the next start");
  }
}

void Runtime::adopt(const PoolHandle& pool) noexcept {
  try {
    ledger_.adopt(pool, [&] {
      config_file_.adopt(pool, declared_pools_.is_making());
      fleet_.adopt(pool);
    });
  } catch (const std::exception& error) {
    support::log_error("pool {} cannot be managed: {}", pool.name(), error.what());
  }
}

// Three threads, so that a disk that hangs holds up no alert, and a config file no expiry.
void Runtime::start_tickers() {
  using namespace std::chrono_literals;
  tickers_.push_back(start_ticker("dynpool-watch", 100ms, [this] {
    const TimePoint now = clock_->now();
    watcher_.tick(now);
    tuner_.tick(now);
  }));
  tickers_.push_back(start_ticker("dynpool-guard", 100ms, [this] {
    operations_.tick();
    fleet_.tick();
  }));
  if (!config_file_.enabled() && !state_file_.enabled()) return;
  tickers_.push_back(start_ticker("dynpool-files", 250ms, [this] {
    config_file_.poll(std::bind_front(&Runtime::configure, this));
    ledger_.save();
  }));
}

void Runtime::add_routes(http::Router& router) {
  api::add_pool_routes(router, {identity_, registry_, *clock_, ledger_, operations_});
  watcher_.add_routes(router);
  tune::add_advice_route(router, registry_, watcher_);
  dispatcher_.add_routes(router);
  api::add_openapi_route(router);  // Last, as it describes the others.
}

std::vector<prometheus::MetricFamily> Runtime::Collect() const {
  std::vector<prometheus::MetricFamily> families = Collector{registry_}.Collect();
  const auto add = [&](std::vector<prometheus::MetricFamily> more) {
    std::ranges::move(more, std::back_inserter(families));
  };
  add(watcher_.collect());
  add(dispatcher_.collect());
  add(fleet_.collect());
  add(file_metrics(config_file_, state_file_));
  return families;
}

PoolHandle Runtime::pool(std::string_view name, PoolOptions options) {
  return declared_pools_.find_or_make(name, *config_file_.current(), std::move(options));
}

bool Runtime::writable() const {
  return std::ranges::count(tokens(*config_file_.current()), http::Permission::write,
                            &http::Token::role) > 0;
}

std::vector<http::Token> Runtime::tokens(const config::Config& config) const {
  std::vector<http::Token> all = config.tokens;
  if (!admin_token_.empty()) all.push_back({.name = "admin", .secret = admin_token_});
  return all;
}

}  // namespace dynpool::control
