#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "fleet/gateway.hpp"

namespace dynpool::fleet {

using Revision = std::int64_t;
/// 0 stands for none.
using LeaseId = std::int64_t;

/// What a key holds. A key that does not exist has revision 0.
struct Entry {
  std::string value{};
  /// When it was last written.
  Revision revision = 0;
  LeaseId lease = 0;
};

/// A copy of all keys under a prefix, which refuses to grow past its bounds.
class Listing {
 public:
  Listing(std::string prefix, std::size_t max_keys, std::size_t max_bytes)
      : prefix_{std::move(prefix)}, max_keys_{max_keys}, max_bytes_{max_bytes} {}

  /// By what follows the prefix.
  const std::map<std::string, Entry>& entries() const { return entries_; }

  /// Takes one message of a watch. Throws EtcdError or json::Invalid.
  void follow(const json::Node& message);

 private:
  friend class Etcd;

  /// Takes one of etcd's key-value messages.
  void update(const json::Node& pair, bool deleted);

  std::string prefix_;
  std::size_t max_keys_;
  std::size_t max_bytes_;
  std::map<std::string, Entry> entries_;
  std::size_t bytes_ = 0;
  Revision revision_ = 0;
};

/// Writes that happen together, and only if no key has changed since it was read.
struct Transaction {
  std::map<std::string, Revision> unchanged{};
  std::map<std::string, std::string> put{};
  std::vector<std::string> erase{};
  /// For all that is put.
  LeaseId lease = 0;
};

/// The calls of etcd's v3 API that the fleet needs. Thread-safe. Each throws EtcdError or, for a
/// reply of the wrong shape, json::Invalid; and at once if a stop is requested.
class Etcd {
 public:
  explicit Etcd(Connection connection) : gateway_{std::move(connection)} {}

  /// The key as it is now or, with `at`, as it was then.
  Entry get(const std::string& key, const std::stop_token& stop = {}, Revision at = 0);

  /// Fills an empty listing, with all keys as they were at one moment.
  Listing list(Listing listing, const std::stop_token& stop = {});

  /// Keeps a filled listing current for as long as `length`. Calls `changed` once the watch stands,
  /// and then after each change, but never between the writes of one transaction.
  void watch(Listing& listing, Duration length, const std::function<void()>& changed,
             const std::stop_token& stop = {});

  /// Returns the revision that it made, or nothing if a key had changed.
  std::optional<Revision> commit(const Transaction& transaction, const std::stop_token& stop = {});

  LeaseId grant(std::chrono::seconds time_to_live, const std::stop_token& stop = {});
  /// Returns false if the lease is gone, and its keys with it.
  bool renew(LeaseId lease, const std::stop_token& stop = {});

 private:
  Gateway gateway_;
};

}  // namespace dynpool::fleet
