// What is under dashboards/, tried on the real Prometheus and Alertmanager.

#include "support/monitoring.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "dynpool/alerts.hpp"
#include "json/json.hpp"
#include "support/paths.hpp"
#include "support/receiver.hpp"
#include "support/text.hpp"

namespace dynpool {
namespace {

using json::Json;
using test::eventually;
using test::source_path;

std::vector<Json> committed_dashboards() {
  std::vector<Json> dashboards;
  for (const auto& file : std::filesystem::directory_iterator{source_path("dashboards/grafana")}) {
    dashboards.push_back(json::parse(test::read_file(file)));
  }
  EXPECT_EQ(dashboards.size(), 2);
  return dashboards;
}

/// The PromQL of every panel, annotation and variable, as Grafana would send it for `pool`.
std::set<std::string> dashboard_queries(const std::string& pool) {
  const std::map<std::string, std::string> variables{
      {"$job", "dynpool"}, {"$instance", ".*"}, {"$pool", pool}, {"$__rate_interval", "1m"}};
  std::set<std::string> queries;
  for (const Json& dashboard : committed_dashboards()) {
    const Json leaves = dashboard.flatten();
    for (const auto& [path, value] : leaves.items()) {
      std::string query = value.is_string() ? value.get<std::string>() : "";
      if (query.starts_with("label_values(")) {
        query = query.substr(query.find('('), query.rfind(',') - query.find('(')) + ")";
      } else if (!path.ends_with("/expr")) {
        continue;
      }
      for (const auto& [name, setting] : variables) {
        while (query.find(name) != std::string::npos) {
          query.replace(query.find(name), name.size(), setting);
        }
      }
      queries.insert(query);
    }
  }
  return queries;
}

void expect_success(const test::Command& command) {
  const test::Finished finished = test::run(command);
  EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
}

TEST(Dashboards, AreWhatTheirSourceGenerates) {
  expect_success({"node", source_path("dashboards/src/generate.mjs"), "--check"});
}

TEST(Dashboards, HaveTheirVariablesAndAUnitAndDescriptionOnEveryPanel) {
  for (const Json& dashboard : committed_dashboards()) {
    std::vector<std::string> variables;
    for (const Json& variable : dashboard.at("templating").at("list")) {
      variables.push_back(variable.at("name"));
    }
    EXPECT_THAT(variables, testing::ElementsAre("datasource", "job", "instance", "pool"));

    std::set<int> ids;
    for (const Json& panel : dashboard.at("panels")) {
      SCOPED_TRACE(panel.at("title"));
      EXPECT_TRUE(ids.insert(panel.at("id").get<int>()).second);
      if (panel.at("type") == "row") continue;
      EXPECT_NE(panel.at("description"), "");
      EXPECT_THAT(panel.at("fieldConfig").at("defaults").at("unit").get<std::string>(),
                  testing::AnyOf("short", "s", "ops", "percentunit"));
      EXPECT_EQ(panel.at("datasource").at("uid"), "${datasource}");
    }
  }
}

TEST(PrometheusRules, PassTheirCases) {
  expect_success(
      {"promtool", "test", "rules", source_path("dashboards/prometheus/rules.test.yml")});
}

TEST(PrometheusRules, CoverEveryAlertAndLinkToItsSectionOfTheRunbook) {
  const std::string rules = test::read_file(source_path("dashboards/prometheus/rules.yml"));
  const std::string runbook = test::read_file(source_path("docs/runbook.md"));
  for (const Alert alert : all_alerts) {
    const std::string name{to_string(alert)};
    EXPECT_THAT(rules, testing::HasSubstr("- alert: " + name + "\n"));
    EXPECT_THAT(rules, testing::HasSubstr("docs/runbook.md#" + support::lowercase(name) + "\n"));
    EXPECT_THAT(runbook, testing::HasSubstr("\n## " + name + "\n"));
  }
}

TEST(ComposeStack, HasValidConfigFiles) {
  const std::string folder = source_path("dashboards/prometheus/");
  expect_success({"promtool", "check", "config", folder + "prometheus.yml"});
  expect_success({"amtool", "check-config", folder + "alertmanager.yml"});
}

/// The demo, scraped by a Prometheus whose rules notify a receiver through an Alertmanager.
class MonitoredDemo : public testing::Test {
 protected:
  bool receiver_hears_of(const std::string& alert) const {
    return std::ranges::any_of(receiver.requests(), [&](const http::Request& request) {
      const Json group = json::parse(request.body);
      const Json& labels = group.at("commonLabels");
      return group.at("status") == "firing" && labels.at("alertname") == alert &&
             labels.at("pool") == "orders";
    });
  }

  /// Waits for a scrape for which a comparison holds, and returns its time. Queries are then put at
  /// that time, as one later scrape that times out would leave them without data.
  std::optional<double> scrape_with(const std::string& metric, int value) const {
    const std::string series = metric + R"({pool="orders"})";
    const std::string query =
        "timestamp(" + series + ") and " + series + " == " + std::to_string(value);
    std::vector<test::Series> found;
    if (!eventually([&] { return !(found = prometheus.query(query)).empty(); })) return {};
    return found.front().value;
  }

  bool has_data(const std::string& query, std::optional<double> at) const {
    return std::ranges::any_of(prometheus.query(query, at), [](const test::Series& series) {
      return !std::isnan(series.value);
    });
  }

  void resize(const std::string& settings) const {
    expect_success({"curl", "--fail-with-body", "--noproxy", "*", "-X", "PATCH", "-H",
                    "Authorization: Bearer " + token, "-d", settings,
                    "http://127.0.0.1:" + std::to_string(port) + "/api/v1/pools/orders"});
  }

  const std::string token = "monitored-demo-token";
  const int port = test::free_port();
  const test::ChildProcess demo{
      {test::program_path("dynpool-demo"), "--port", std::to_string(port)},
      {.environment = {"DYNPOOL_TOKEN=" + token}}};
  const test::Receiver receiver;
  const test::Alertmanager alertmanager{
      "route: {receiver: hook, group_by: [alertname, pool], group_wait: 0s}\n"
      "receivers: [{name: hook, webhook_configs: [{url: '" +
      receiver.url() + "'}]}]\n"};
  const test::Prometheus prometheus{
      test::Prometheus::scraping(port) + "rule_files: ['" +
      source_path("dashboards/prometheus/rules.yml") +
      "']\nalerting: {alertmanagers: [{static_configs: [{targets: ['" + alertmanager.address() +
      "']}]}]}\n"};
};

// One story, because Prometheus takes seconds to get going.
TEST_F(MonitoredDemo, SaturationReachesAReceiverAResizeIsSeenAndEveryDashboardQueryHasData) {
  ASSERT_TRUE(eventually([&] { return receiver_hears_of("QueueSaturated"); }, 2 * test::patience))
      << demo.err() << prometheus.log();
  EXPECT_TRUE(scrape_with("dynpool_max_threads", 4));

  // One more thread is no cure, so the panels on alerts go on having something to show.
  resize(R"({"maxPoolSize": 5})");
  const std::optional<double> grown = scrape_with("dynpool_threads", 5);
  ASSERT_TRUE(grown);
  EXPECT_TRUE(has_data(R"(dynpool_max_threads{pool="orders"} == 5)", grown));

  const std::set<std::string> queries = dashboard_queries("orders");
  EXPECT_GT(queries.size(), 40);
  for (const std::string& query : queries) EXPECT_TRUE(has_data(query, grown)) << query;
}

}  // namespace
}  // namespace dynpool
