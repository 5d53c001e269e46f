// How soon a change reaches a fleet, and what the fleet costs etcd. The cluster has three real
// members. The instances are controllers in this process, each with its own registry, threads and
// connections.

#include <spdlog/logger.h>
#include <time.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <nlohmann/json.hpp>
#include <sstream>
#include <thread>

#include "dynpool/controller.hpp"
#include "dynpool/logging.hpp"
#include "fleet/keys.hpp"
#include "fleet/registration.hpp"
#include "harness/case.hpp"
#include "support/etcd_cluster.hpp"

namespace dynpool::bench {
namespace {

using namespace std::chrono_literals;
using test::EtcdCluster;

const auto now = std::chrono::steady_clock::now;

/// Notes when its pool last changed.
class Instance {
 public:
  explicit Instance(const std::string& config_file)
      : controller_{{.config_file = config_file, .registry = &registry_}} {}

  std::int64_t max_size() const { return pool_.settings().max_pool_size; }
  TimePoint changed() const { return changed_; }

 private:
  Registry registry_;
  std::atomic<TimePoint> changed_;
  Registry::Subscription subscription_ =
      registry_.subscribe({.on_changed = [this](const auto&, const auto&) { changed_ = now(); }});
  Pool pool_{"orders", {.core_pool_size = 2, .max_pool_size = 4}, {.registry = &registry_}};
  Controller controller_;
};

class Testbed {
 public:
  explicit Testbed(bool tls) : cluster_{tls}, etcd_{connection(tls)}, tls_{connection(tls).tls} {
    set_logger(std::make_shared<spdlog::logger>("silent"));
  }

  void start(std::int64_t count, json::Json config) {
    config["etcd"] = cluster_.urls();
    if (!tls_.ca_file.empty()) {
      config["tls"] = {
          {"caFile", tls_.ca_file}, {"certFile", tls_.cert_file}, {"keyFile", tls_.key_file}};
    }
    for (std::int64_t i = 0; i < count; ++i) {
      const std::string name = "instance" + std::to_string(i);
      const json::Json file{{"service", "checkout"}, {"instance", name}, {"fleet", config}};
      instances_.emplace_back(directory_.write(name, json::dump(file)));
    }
    change(8);
  }

  /// From before the write is sent until the last pool has the size. Returns once every
  /// registration says so too.
  Duration change(std::int64_t size) {
    const TimePoint start = now();
    const auto revision =
        etcd_.commit({.put = {{keys_.pool("orders"), json::dump({{"maxPoolSize", size}})}}});
    const auto has_it = [&](const Instance& instance) {
      return instance.changed() > start && instance.max_size() == size;
    };
    if (!test::eventually([&] { return std::ranges::all_of(instances_, has_it); }) ||
        !test::eventually([&] { return confirmations(revision.value()) == instances_.size(); })) {
      throw std::runtime_error{"a change did not reach every instance"};
    }
    return std::ranges::max_element(instances_, {}, &Instance::changed)->changed() - start;
  }

  /// In nanoseconds, of all members together.
  double etcd_cpu() const {
    double total = 0;
    for (std::size_t member = 0; member < EtcdCluster::size; ++member) {
      clockid_t clock{};
      timespec used{};
      ::clock_getcpuclockid(cluster_.pid(member), &clock);
      ::clock_gettime(clock, &used);
      total += static_cast<double>(used.tv_sec * 1'000'000'000 + used.tv_nsec);
    }
    return total;
  }

  /// The sum of the series that start with this text, over all members.
  double etcd_metric(std::string_view start) const {
    double total = 0;
    for (const std::string& url : cluster_.urls()) {
      std::istringstream page{
          http::fetch({.url = http::Url::parse(url) / "/metrics", .tls = tls_}).body};
      for (std::string line; std::getline(page, line);) {
        if (line.starts_with(start)) total += std::stod(line.substr(line.rfind(' ')));
      }
    }
    return total;
  }

 private:
  fleet::Connection connection(bool tls) const {
    fleet::Connection etcd{.endpoints = {http::Url::parse(cluster_.urls().front())}};
    if (tls) etcd.tls = {cluster_.certificate(), cluster_.certificate(), cluster_.key()};
    return etcd;
  }

  std::size_t confirmations(fleet::Revision revision) {
    std::this_thread::sleep_for(100ms);  // To look without pause would be most of etcd's work.
    const fleet::Listing roster = etcd_.list({keys_.instances(), 1000, 1'000'000});
    return static_cast<std::size_t>(std::ranges::count_if(roster.entries(), [&](const auto& key) {
      return fleet::read_registration(key.second.value).pools["orders"].revision == revision;
    }));
  }

  test::TempDir directory_;
  EtcdCluster cluster_;
  fleet::Etcd etcd_;
  http::TlsFiles tls_;
  fleet::Keys keys_{fleet::default_prefix, "checkout"};
  std::deque<Instance> instances_;
};

/// "slowest" is in nanoseconds too. "etcd-cpu" is for one change and one instance.
Figures change_in_fleet(std::int64_t instances) {
  Testbed testbed{/*tls=*/false};
  testbed.start(instances, json::Json::object());
  const double cpu = testbed.etcd_cpu();
  std::vector<Duration> times(static_cast<std::size_t>(scaled(20)));
  for (std::int64_t size = 10; Duration & time : times) time = testbed.change(size++);
  std::ranges::sort(times);
  return {{"time", times[times.size() / 2].count()},
          {"slowest", times.back().count()},
          {"etcd-cpu",
           (testbed.etcd_cpu() - cpu) / static_cast<double>(instances * std::ssize(times))}};
}

/// For one instance and one minute at the default lease and resync, which run five times as fast
/// here. What etcd uses with no clients is taken off.
Figures idle_fleet(std::int64_t instances, bool tls) {
  const std::chrono::milliseconds minute{scaled(12'000)};
  Testbed testbed{tls};
  const auto cpu_within = [&](Duration time) {
    const double before = testbed.etcd_cpu();
    std::this_thread::sleep_for(time);
    return testbed.etcd_cpu() - before;
  };
  const auto counts = [&] {
    return Figures{
        {"renewals", testbed.etcd_metric(R"(grpc_server_started_total{grpc_method="LeaseKeep)")},
        {"reads", testbed.etcd_metric(R"(grpc_server_started_total{grpc_method="Range")")},
        {"watches", testbed.etcd_metric(R"(grpc_server_started_total{grpc_method="Watch")")},
        {"writes", testbed.etcd_metric("etcd_mvcc_put_total") / EtcdCluster::size},
        {"etcd-bytes", testbed.etcd_metric("process_resident_memory_bytes")}};
  };
  const double cpu_at_rest = 4 * cpu_within(minute / 4);
  const double bytes_at_rest = counts()["etcd-bytes"];
  testbed.start(instances, {{"lease", "3s"}, {"resync", "12s"}});

  Figures before = counts();
  before["etcd-bytes"] = bytes_at_rest;
  const double cpu = cpu_within(minute);
  Figures figures = counts();
  figures["etcd-cpu"] = std::max(cpu - cpu_at_rest, 0.0);
  for (auto& [name, value] : figures) {
    value = (value - before[name]) / static_cast<double>(instances);
  }
  return figures;
}

}  // namespace

std::vector<Case> cases() {
  const std::vector<Goal> soon{at_most(250e6, "slowest")};
  const std::vector<Goal> quiet{at_most(0, "writes")};
  return {{"fleet/change-10", "dynpool", [] { return change_in_fleet(10); }, soon},
          {"fleet/change-100", "dynpool", [] { return change_in_fleet(100); }, soon},
          {"fleet/idle-10", "dynpool", [] { return idle_fleet(10, false); }, quiet},
          {"fleet/idle-100", "dynpool", [] { return idle_fleet(100, false); }, quiet},
          {"fleet/idle-100-tls", "dynpool", [] { return idle_fleet(100, true); }, quiet}};
}

}  // namespace dynpool::bench
