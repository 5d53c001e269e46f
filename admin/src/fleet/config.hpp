#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "http/credentials.hpp"

namespace dynpool::fleet {

/// How to reach an etcd cluster.
struct Connection {
  std::vector<http::Url> endpoints{};
  http::TlsFiles tls{};
  /// Empty: etcd's authentication is not used.
  std::string user{};
  std::string password{};
  /// For one request to one endpoint.
  Duration timeout = std::chrono::seconds{3};

  /// Throws std::invalid_argument if the parts do not go together.
  void check() const;

  bool operator==(const Connection&) const = default;
};

inline constexpr const char* default_prefix = "/dynpool";

/// The config file's "fleet".
struct Config {
  Connection etcd{};
  std::string prefix = default_prefix;
  /// How long a registration outlasts its instance.
  std::chrono::seconds lease{15};
  /// How long a watch is trusted before all is read again.
  Duration resync = std::chrono::minutes{1};
  /// How long start-up may wait for etcd's first answer.
  Duration wait_at_start{};

  bool operator==(const Config&) const = default;
};

/// Throws json::Invalid.
Config read_config(const json::Node& node, const http::SecretSource& secrets);

}  // namespace dynpool::fleet
