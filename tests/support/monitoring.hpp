#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/child_process.hpp"
#include "support/free_port.hpp"
#include "support/temp_dir.hpp"

namespace dynpool::test {

/// A real server of the Prometheus family on a loopback port, ready once it is constructed.
class MonitoringServer {
 public:
  int port() const { return port_; }
  /// "127.0.0.1:PORT"
  std::string address() const;
  /// "http://127.0.0.1:PORT"
  std::string url() const { return "http://" + address(); }
  std::string log() const { return process_.err(); }

  /// The body of the reply to a GET. Throws unless the status is 200.
  std::string get(const std::string& path) const;

 protected:
  /// The server runs in an empty folder, where it keeps its data.
  MonitoringServer(Command command, std::string_view config);

 private:
  Command with_config_and_address(Command command, std::string_view config) const;

  TempDir folder_;
  int port_ = free_port();
  ChildProcess process_;
};

struct Series {
  std::map<std::string, std::string> labels;
  double value = 0;
};

/// Its first scrape comes about six seconds after the start, so poll for data.
class Prometheus : public MonitoringServer {
 public:
  /// `config` is the text of a prometheus.yml.
  explicit Prometheus(std::string_view config);

  /// A config that scrapes one loopback port as the job "dynpool", and evaluates rules, each
  /// second. Further top-level keys, such as `rule_files` and `alerting`, can be appended.
  static std::string scraping(int port);

  /// The result of a PromQL expression that gives a vector, now or `at` a Unix time. Throws if it
  /// is invalid.
  std::vector<Series> query(const std::string& expression, std::optional<double> at = {}) const;
};

class Alertmanager : public MonitoringServer {
 public:
  /// `config` is the text of an alertmanager.yml. The default keeps alerts and tells nobody.
  explicit Alertmanager(
      std::string_view config = "route: {receiver: nobody}\nreceivers: [{name: nobody}]\n");
};

}  // namespace dynpool::test
