#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "dynpool/change_record.hpp"
#include "dynpool/notice.hpp"
#include "dynpool/pool.hpp"
#include "dynpool/registry.hpp"

namespace prometheus {
class Collectable;
}

namespace dynpool {

namespace control {
class Runtime;
}

/// Looks after every pool of a registry, also those made later: it applies the config file, keeps
/// the history of changes, raises alerts and runs the tuner. It opens no port; AdminServer does.
///
/// Thread-safe. A controller and its pools may be destroyed in any order; the pools keep the
/// settings that they have. Use one controller for a registry.
class Controller {
 public:
  struct Options {
    /// Read at start and whenever it changes. Empty: DYNPOOL_CONFIG, or else none.
    std::string config_file{};
    /// Keeps overrides and history across restarts. Empty: they last as long as the process.
    std::string state_file{};
    /// The config file's "service" comes first. If neither is given: the program's name.
    std::string service{};
    /// The config file's "instance" comes first. If neither is given: the host's name.
    std::string instance{};
    /// Hears alerts and changes.
    NoticeCallback on_notice{};
    /// Null: Registry::global().
    Registry* registry = nullptr;
    /// Null: std::chrono::steady_clock. Give the pools the same.
    std::shared_ptr<Clock> clock{};
  };

  Controller();
  /// Throws std::runtime_error, naming the cause, if the config file is missing or invalid, or if
  /// the state file's directory is missing or another process uses that file.
  explicit Controller(const Options& options);

  Controller(const Controller&) = delete;
  Controller& operator=(const Controller&) = delete;

  /// Drains and joins the pools that pool() has made.
  virtual ~Controller();

  /// The pool of this name. One that only the config file declares is made on first use, with
  /// `options`, and belongs to the controller. Throws std::invalid_argument if there is neither.
  PoolHandle pool(std::string_view name, PoolOptions options = {});

  /// The changes to a pool's settings, newest first. Empty for an unknown pool.
  std::vector<ChangeRecord> history(std::string_view pool) const;

  /// All that AdminServer shows at /metrics, for a prometheus::Exposer of your own. It lives as
  /// long as the controller.
  std::weak_ptr<prometheus::Collectable> metrics() const;

  const std::string& service() const;
  const std::string& instance() const;

 private:
  friend class AdminServer;

  Controller(const Options& options, const std::string& admin_token);

  std::shared_ptr<control::Runtime> runtime_;
};

}  // namespace dynpool
