#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <string>

#include "admin/served_pool.hpp"
#include "support/demo.hpp"
#include "support/etcd_cluster.hpp"

namespace dynpool::test {

/// A real etcd cluster, and demos that are the instances of the service "checkout". Their pool
/// "orders" has 12 threads and a queue of 50 from the code, and work for 8.
class Fleet : public testing::Test {
 protected:
  static constexpr const char* orders_key = "/dynpool/checkout/pools/orders";
  static constexpr const char* canary_key = "/dynpool/checkout/pools/orders/canary";

  explicit Fleet(bool tls = false) : etcd{tls} {}

  void TearDown() override {
    if (!HasFailure()) return;
    for (const auto& [name, demo] : instances) std::cerr << name << ":\n" << demo.err();
  }

  /// Starts an instance with `config`, or restarts one with the state file that it had.
  Demo& launch(const std::string& name) {
    instances.erase(name);
    const json::Json file{{"service", "checkout"}, {"instance", name}, {"fleet", config}};
    const Command command = demo_command({"--scenario", "healthy", "--config",
                                          directory.write(name + ".json", json::dump(file)),
                                          "--state-file", state_file(name)});
    const ProcessOptions options{.environment = {std::string{"DYNPOOL_TOKEN="} + admin_secret}};
    return instances.try_emplace(name, command, options).first->second;
  }

  /// Also waits until they have registered.
  void start(const std::vector<std::string>& names) {
    for (const std::string& name : names) launch(name);
    for (const std::string& name : names) ASSERT_TRUE(registers(name, R"("orders":)")) << name;
  }

  std::string state_file(const std::string& name) const {
    return directory.path() / (name + ".state");
  }

  ApiReply call(const std::string& name, const std::string& method, const std::string& target,
                const std::string& body = "") const {
    return call_api(instances.at(name).port(), method, target, body);
  }
  ApiReply orders(const std::string& name, const std::string& rest = "") const {
    return call(name, "GET", "/api/v1/pools/orders" + rest);
  }

  /// How many instances run with this maxPoolSize.
  std::size_t count_with(int max_size) const {
    return static_cast<std::size_t>(std::ranges::count_if(instances, [&](const auto& instance) {
      return orders(instance.first).at("/settings/maxPoolSize") == max_size;
    }));
  }
  bool all_have(int max_size) const { return count_with(max_size) == instances.size(); }
  [[nodiscard]] bool all_reach(int max_size) const {
    return eventually([&] { return all_have(max_size); });
  }

  void put_max_size(int size) const { etcd.put(orders_key, json::dump({{"maxPoolSize", size}})); }

  std::string registration(const std::string& name) const {
    return etcd.get("/dynpool/checkout/instances/" + name);
  }
  [[nodiscard]] bool registers(const std::string& name, const std::string& text) const {
    return eventually([&] { return registration(name).find(text) != std::string::npos; });
  }
  [[nodiscard]] bool metrics_show(const std::string& name, const std::string& line) const {
    return eventually(
        [&] { return call(name, "GET", "/metrics").body.find(line) != std::string::npos; });
  }

  /// A field of the first key that etcdctl finds, such as "mod_revision".
  std::int64_t key_field(const std::string& key, const std::string& field) const {
    return json::parse(etcd.ctl({"get", key, "--write-out=json"})).at("kvs").at(0).at(field);
  }

  Command fleet_command(const Command& arguments) const {
    Command command{program_path("dynpoolctl"), "fleet"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    command.insert(command.end(), {"--etcd", etcd.endpoints()});
    return command;
  }
  Finished fleet(const Command& arguments) const { return run(fleet_command(arguments)); }

  TempDir directory;
  EtcdCluster etcd;
  /// The "fleet" of the instances that are yet to start.
  json::Json config{{"etcd", etcd.urls()}};
  std::map<std::string, Demo> instances;
};

/// Matches a command that ended with this status and wrote `text` on either stream.
MATCHER_P2(Ended, status, text, "") {  // NOLINT(readability-identifier-naming)
  *result_listener << "status " << arg.status << "\n" << arg.out << arg.err;
  return arg.status == status && (arg.out + arg.err).find(text) != std::string::npos;
}

}  // namespace dynpool::test
