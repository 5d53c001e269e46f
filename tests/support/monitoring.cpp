#include "support/monitoring.hpp"

#include <httplib.h>

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <utility>

namespace dynpool::test {
namespace {

std::string body_of(const httplib::Result& reply, const std::string& request) {
  if (!reply) throw std::runtime_error{request + ": " + httplib::to_string(reply.error())};
  if (reply->status != 200) throw std::runtime_error{request + ": " + reply->body};
  return reply->body;
}

}  // namespace

MonitoringServer::MonitoringServer(Command command, std::string_view config)
    : process_{with_config_and_address(std::move(command), config), {.directory = folder_.path()}} {
  const auto ready = [&] {
    const auto reply = httplib::Client{url()}.Get("/-/ready");
    return reply && reply->status == 200;
  };
  const auto exited = [&] { return process_.wait(std::chrono::seconds{0}).has_value(); };
  if (!eventually([&] { return ready() || exited(); }) || exited()) {
    throw std::runtime_error{"the server did not start:\n" + log()};
  }
}

Command MonitoringServer::with_config_and_address(Command command, std::string_view config) const {
  command.push_back("--config.file=" + folder_.write("config.yml", config).string());
  command.push_back("--web.listen-address=" + address());
  return command;
}

std::string MonitoringServer::address() const { return "127.0.0.1:" + std::to_string(port_); }

std::string MonitoringServer::get(const std::string& path) const {
  return body_of(httplib::Client{url()}.Get(path), path);
}

Prometheus::Prometheus(std::string_view config)
    : MonitoringServer{{"prometheus", "--storage.tsdb.path=data"}, config} {}

std::string Prometheus::scraping(int port) {
  return "global: {scrape_interval: 1s, evaluation_interval: 1s}\n"
         "scrape_configs:\n"
         "  - job_name: dynpool\n"
         "    static_configs: [{targets: ['127.0.0.1:" +
         std::to_string(port) + "']}]\n";
}

std::vector<Series> Prometheus::query(const std::string& expression,
                                      std::optional<double> at) const {
  httplib::Params form{{"query", expression}};
  if (at) form.emplace("time", std::to_string(*at));
  const auto reply = nlohmann::json::parse(
      body_of(httplib::Client{url()}.Post("/api/v1/query", form), expression));
  std::vector<Series> found;
  for (const auto& series : reply.at("data").at("result")) {
    found.push_back({.labels = series.at("metric").get<std::map<std::string, std::string>>(),
                     .value = std::stod(series.at("value").at(1).get<std::string>())});
  }
  return found;
}

Alertmanager::Alertmanager(std::string_view config)
    : MonitoringServer{
          {"prometheus-alertmanager", "--storage.path=data", "--cluster.listen-address="},
          config} {}

}  // namespace dynpool::test
