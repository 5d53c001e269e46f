#include "control/file_metrics.hpp"

namespace dynpool::control {
namespace {

prometheus::MetricFamily flag_gauge(const char* name, const char* help, bool value) {
  prometheus::ClientMetric metric;
  metric.gauge.value = value ? 1 : 0;
  return {name, help, prometheus::MetricType::Gauge, {metric}};
}

prometheus::MetricFamily lone_counter(const char* name, const char* help, std::int64_t value) {
  prometheus::ClientMetric metric;
  metric.counter.value = static_cast<double>(value);
  return {name, help, prometheus::MetricType::Counter, {metric}};
}

}  // namespace

std::vector<prometheus::MetricFamily> file_metrics(const config::ConfigFile& config,
                                                   const changes::StateFile& state) {
  std::vector<prometheus::MetricFamily> families;
  if (config.enabled()) {
    families = {flag_gauge("dynpool_config_last_reload_successful",
                           "Whether the config file, as it is now, is in force.", config.healthy()),
                lone_counter("dynpool_config_reloads_total",
                             "Changes of the config file that were applied.", config.reloads()),
                lone_counter("dynpool_config_reload_failures_total",
                             "Changes of the config file that were refused.", config.failures())};
  }
  if (state.enabled()) {
    families.push_back(flag_gauge("dynpool_state_last_write_successful",
                                  "Whether the state file could be written when last tried.",
                                  state.healthy()));
    families.push_back(flag_gauge("dynpool_state_damaged",
                                  "Whether a damaged state file was found at start.",
                                  state.damaged()));
  }
  return families;
}

}  // namespace dynpool::control
