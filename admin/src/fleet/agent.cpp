#include "fleet/agent.hpp"

#include <future>
#include <utility>

#include "fleet/retry.hpp"
#include "support/log.hpp"
#include "support/service_thread.hpp"

namespace dynpool::fleet {
namespace {

prometheus::ClientMetric fleet_gauge(double value, const std::string& pool = {}) {
  prometheus::ClientMetric metric;
  if (!pool.empty()) metric.label = {{"pool", pool}};
  metric.gauge.value = value;
  return metric;
}

}  // namespace

/// The threads that serve one config.
class Agent::Link {
 public:
  Link(Agent& agent, const Config& config, Keys keys)
      : agent_{&agent},
        config_{config},
        keys_{std::move(keys)},
        etcd_{config.etcd},
        watcher_{"dynpool-fleet", std::bind_front(&Link::keep_watching, this)},
        registrar_{"dynpool-lease", [this](const std::stop_token& stop) {
                     agent_->registrar_.run(etcd_, keys_.instance(agent_->identity_.instance),
                                            config_.lease, stop);
                   }} {}

  void await_first_try(Duration patience) const { first_try_over_.wait_for(patience); }

 private:
  // However a watch ends, the next begins with a full read. That one path recovers from a lost
  // member, a compaction and a restore, after which revisions may even run backwards.
  void keep_watching(const std::stop_token& stop) {
    Retry retry{"watch the settings", Duration{config_.lease} / 3};
    while (!stop.stop_requested()) {
      try {
        Listing pools = etcd_.list(pool_listing(keys_), stop);
        agent_->follower_.follow(read_orders(pools));
        agent_->registrar_.verify();
        end_first_try();
        const auto changed = [&] {
          agent_->watching_ = true;
          retry.succeeded();
          agent_->follower_.follow(read_orders(pools));
        };
        etcd_.watch(pools, jittered(config_.resync), changed, stop);
      } catch (const std::exception& error) {
        agent_->watching_ = false;
        end_first_try();
        retry.failed(error.what(), stop);
      }
    }
  }

  void end_first_try() {
    if (auto promise = std::exchange(first_try_, std::nullopt)) promise->set_value();
  }

  Agent* agent_;
  const Config config_;
  const Keys keys_;
  Etcd etcd_;
  std::optional<std::promise<void>> first_try_{std::in_place};
  std::future<void> first_try_over_ = first_try_->get_future();
  support::ServiceThread watcher_;
  support::ServiceThread registrar_;
};

Agent::Agent(Identity identity, changes::StateFile& state, HistoryOf history_of)
    : identity_{std::move(identity)},
      registrar_{identity_.instance},
      follower_{identity_.instance, state, std::move(history_of),
                std::bind_front(&Registrar::publish, &registrar_)} {}

Agent::~Agent() = default;

void Agent::configure(const std::optional<Config>& config) {
  const bool starting = !std::exchange(configured_, true);
  if (config == config_) return;
  disconnect();
  joined_ = config.has_value();
  if (config) {
    const Keys keys{config->prefix, identity_.service};
    support::log_info("fleet: following {} as {}", keys.pools(), identity_.instance);
    follower_.join(keys);
    link_ = std::make_unique<Link>(*this, *config, keys);
    if (starting) link_->await_first_try(config->wait_at_start);
  } else {
    follower_.leave();
  }
  config_ = config;
}

void Agent::disconnect() {
  link_.reset();
  config_.reset();
  watching_ = false;
}

std::vector<prometheus::MetricFamily> Agent::collect() const {
  if (!joined_) return {};
  constexpr auto gauge = prometheus::MetricType::Gauge;
  std::vector<prometheus::ClientMetric> revisions;
  std::vector<prometheus::ClientMetric> refusals;
  for (const auto& [pool, report] : registrar_.published()) {
    revisions.push_back(fleet_gauge(static_cast<double>(report.revision), pool));
    refusals.push_back(fleet_gauge(report.refusal ? 1 : 0, pool));
  }
  return {{"dynpool_fleet_connected",
           "Whether the fleet's settings are being watched in etcd.",
           gauge,
           {fleet_gauge(watching_ ? 1 : 0)}},
          {"dynpool_fleet_revision", "The revision of the pool's key in etcd that was applied.",
           gauge, std::move(revisions)},
          {"dynpool_fleet_refused", "Whether what etcd now holds for the pool was refused.", gauge,
           std::move(refusals)}};
}

}  // namespace dynpool::fleet
