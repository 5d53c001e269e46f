#include "fleet/config.hpp"

#include <nlohmann/json.hpp>

#include "json/node.hpp"

namespace dynpool::fleet {
namespace {

Duration duration_between(const json::Node& node, Duration least, Duration most) {
  const Duration duration = node.duration();
  if (duration < least || duration > most) {
    node.fail("must be from " + format_duration(least) + " to " + format_duration(most));
  }
  return duration;
}

Connection read_connection(const json::Node& fleet, const http::SecretSource& secrets) {
  const json::Node endpoints = fleet.at("etcd");
  Connection etcd;
  for (const json::Node& url :
       endpoints.value().is_array() ? endpoints.items() : std::vector{endpoints}) {
    etcd.endpoints.push_back(http::read_url(url, secrets));
  }
  if (const auto tls = fleet.find("tls")) etcd.tls = http::read_tls(*tls);
  if (const auto user = fleet.find("user")) etcd.user = http::read_secret(*user, secrets);
  if (const auto password = fleet.find("password"))
    etcd.password = http::read_secret(*password, secrets);
  try {
    etcd.check();
  } catch (const std::invalid_argument& error) {
    fleet.fail(std::string{"is not valid: "} + error.what());
  }
  return etcd;
}

}  // namespace

void Connection::check() const {
  constexpr std::size_t max_endpoints = 16;
  const auto require = [](bool holds, const char* rule) {
    if (!holds) throw std::invalid_argument{rule};
  };
  require(!endpoints.empty() && endpoints.size() <= max_endpoints,
          "etcd must have from 1 to 16 addresses");
  require(user.empty() == password.empty(), "etcd needs both a user and a password, or neither");
  for (const http::Url& url : endpoints) {
    require(url.credentials.empty(), "etcd's user and password do not go in its address");
    require(url.tls || tls == http::TlsFiles{}, "certificates need https:// addresses");
  }
}

Config read_config(const json::Node& node, const http::SecretSource& secrets) {
  using namespace std::chrono_literals;
  node.object(
      {"etcd", "tls", "user", "password", "prefix", "timeout", "lease", "resync", "waitAtStart"});
  Config config{.etcd = read_connection(node, secrets)};
  if (const auto prefix = node.find("prefix")) config.prefix = prefix->text();
  if (const auto timeout = node.find("timeout")) {
    config.etcd.timeout = duration_between(*timeout, 100ms, 1min);
  }
  if (const auto lease = node.find("lease")) {
    config.lease = std::chrono::ceil<std::chrono::seconds>(duration_between(*lease, 2s, 1h));
  }
  if (const auto resync = node.find("resync")) config.resync = duration_between(*resync, 1s, 1h);
  if (const auto wait = node.find("waitAtStart")) {
    config.wait_at_start = duration_between(*wait, 0s, 1min);
  }
  return config;
}

}  // namespace dynpool::fleet
