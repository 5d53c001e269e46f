#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <string>

#include "fleet/registration.hpp"

namespace dynpool::fleet {

/// Keeps this instance's registration in etcd, under a lease. It writes only what is new, so an
/// idle instance just renews. Thread-safe; only run() waits for etcd.
class Registrar {
 public:
  explicit Registrar(std::string instance);

  void publish(PoolReports pools);
  PoolReports published() const;

  /// Has the key read back, as it may have been deleted, or restored from a backup.
  void verify();

  /// Starts with the first publish(), and returns when a stop is requested. It leaves the lease to
  /// run out, because to revoke it would be to wait for etcd.
  void run(Etcd& etcd, const std::string& key, std::chrono::seconds time_to_live,
           const std::stop_token& stop);

 private:
  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  Registration registration_;
  std::string document_;
  bool doubted_ = false;
};

}  // namespace dynpool::fleet
