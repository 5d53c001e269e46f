#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "fleet/orders.hpp"
#include "fleet/registration.hpp"

namespace dynpool::cli {

/// The registered instances, by name.
using Roster = std::map<std::string, fleet::Registration>;

/// Null if the instance has no such pool.
const fleet::PoolReport* report_of(const fleet::Registration& instance, const std::string& pool);

/// The keys of one pool, as they were read.
struct PoolKeys {
  std::string pool;
  fleet::Entry settings;
  fleet::Entry canary;

  bool has_canary() const { return canary.revision > settings.revision; }
};

/// One service's keys in etcd. Each write is a compare-and-swap on the PoolKeys that it is given.
/// The calls throw as those of fleet::Etcd do.
class FleetStore {
 public:
  /// The options that say where etcd is and how to get in.
  static std::vector<Parameter> parameters();

  explicit FleetStore(const Arguments& arguments);

  fleet::Etcd& etcd() { return etcd_; }
  const fleet::Keys& keys() const { return keys_; }

  fleet::Orders orders();
  /// Leaves out what is not a registration, with a remark.
  Roster roster();
  PoolKeys read(const std::string& pool);

  /// Shows `done` the roster until it is satisfied or the time is up. It rides out an election, and
  /// throws only if etcd is still away at the end.
  void await(Duration patience, const std::function<bool(const Roster&)>& done);

  /// Gives the pool this document, keeps the old one for a rollback and ends any canary. Returns
  /// the new revision, or nothing if someone else came first.
  std::optional<fleet::Revision> replace(const PoolKeys& seen, const std::string& document);

  /// The document that the pool had before that of `seen`. Throws Failure if it is not known.
  std::string previous(const PoolKeys& seen);

  std::optional<fleet::Revision> put_canary(const PoolKeys& seen, const fleet::Canary& canary,
                                            fleet::LeaseId lease);
  /// Does nothing if the canary is no longer that of `seen`.
  void erase_canary(const PoolKeys& seen);

 private:
  std::optional<fleet::Revision> swap(const PoolKeys& seen, fleet::Transaction transaction,
                                      const std::string& key);

  fleet::Etcd etcd_;
  fleet::Keys keys_;
  bool remarked_ = false;
};

}  // namespace dynpool::cli
