#pragma once

#include <memory>
#include <optional>
#include <string>

#include "dynpool/controller.hpp"

namespace dynpool {

/// A Controller behind HTTP: metrics, the API and the console, from construction to destruction.
///
///     dynpool::AdminServer admin{{.port = 8464}};
class AdminServer : public Controller {
 public:
  struct Options {
    /// Empty: DYNPOOL_HOST, or else 127.0.0.1.
    std::string host{};
    /// 0 picks a free one; see port(). Unset: DYNPOOL_PORT, or else 8464.
    std::optional<int> port{};
    /// Allows changes, in the name of "admin". Empty: DYNPOOL_TOKEN. With no token here or in the
    /// config file, the server is read-only.
    std::string token{};

    /// These four are as in Controller::Options.
    std::string config_file{};
    std::string state_file{};
    std::string service{};
    std::string instance{};

    /// Where the second listener binds. Empty: DYNPOOL_METRICS_HOST, or else every IPv4 address.
    std::string metrics_host{};
    /// Opens a second listener that serves only /metrics and /healthz, so that a pod can be scraped
    /// while its API stays on loopback. Unset: DYNPOOL_METRICS_PORT, or else none.
    std::optional<int> metrics_port{};

    /// These three are as in Controller::Options.
    NoticeCallback on_notice{};
    Registry* registry = nullptr;
    std::shared_ptr<Clock> clock{};
  };

  AdminServer();
  /// Throws as Controller does; std::runtime_error if it cannot listen, as when the port is taken;
  /// and std::invalid_argument for a malformed port or token.
  explicit AdminServer(const Options& options);
  ~AdminServer() override;

  int port() const;
  /// The port of the second listener, if there is one.
  std::optional<int> metrics_port() const;
  /// "http://127.0.0.1:8464".
  std::string url() const;

 private:
  class Listener;

  std::unique_ptr<Listener> main_;
  std::unique_ptr<Listener> metrics_;
};

}  // namespace dynpool
