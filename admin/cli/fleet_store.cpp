#include "fleet_store.hpp"

#include <sstream>
#include <thread>
#include <utility>

#include "control/environment.hpp"
#include "output.hpp"
#include "support/text.hpp"

namespace dynpool::cli {
namespace {

constexpr const char* no_fleet_settings = "{}";

fleet::Connection etcd_connection(const Arguments& arguments) try {
  const auto option = [&](const char* name, const char* variable) {
    return arguments.text(name).value_or(control::text_option("", variable));
  };
  fleet::Connection etcd{.tls = {.ca_file = arguments.text("--cacert").value_or("")}};
  etcd.tls.cert_file = arguments.text("--cert").value_or("");
  etcd.tls.key_file = arguments.text("--key").value_or(etcd.tls.cert_file);
  etcd.user = option("--user", "DYNPOOL_ETCD_USER");
  etcd.password = option("--password", "DYNPOOL_ETCD_PASSWORD");
  etcd.timeout = arguments.duration("--timeout").value_or(etcd.timeout);

  std::istringstream addresses{option("--etcd", "DYNPOOL_ETCD")};
  for (std::string address; std::getline(addresses, address, ',');) {
    etcd.endpoints.push_back(http::Url::parse(support::trim(address)));
  }
  if (etcd.endpoints.empty()) {
    throw Failure{Exit::usage, "say where etcd is, with --etcd URL or DYNPOOL_ETCD"};
  }
  etcd.check();
  return etcd;
} catch (const std::invalid_argument& error) {
  throw Failure{Exit::usage, std::string{"--etcd: "} + error.what()};
}

}  // namespace

const fleet::PoolReport* report_of(const fleet::Registration& instance, const std::string& pool) {
  const auto found = instance.pools.find(pool);
  return found == instance.pools.end() ? nullptr : &found->second;
}

std::vector<Parameter> FleetStore::parameters() {
  return {{"--etcd", "URL", "The members of etcd, with commas between; else DYNPOOL_ETCD"},
          {"--user", "NAME", "For etcd's authentication; else DYNPOOL_ETCD_USER"},
          {"--password", "TEXT", "Prefer DYNPOOL_ETCD_PASSWORD, which ps does not show"},
          {"--cert", "FILE", "A client certificate"},
          {"--key", "FILE", "Its key, if that is in a file of its own"},
          {"--prefix", "KEY", std::string{"Where the keys are ("} + fleet::default_prefix + ")"}};
}

FleetStore::FleetStore(const Arguments& arguments)
    : etcd_{etcd_connection(arguments)},
      keys_{arguments.text("--prefix").value_or(fleet::default_prefix),
            *arguments.text("SERVICE")} {}

fleet::Orders FleetStore::orders() {
  return fleet::read_orders(etcd_.list(fleet::pool_listing(keys_)));
}

Roster FleetStore::roster() {
  const fleet::Listing listing = etcd_.list({keys_.instances(), 100'000, std::size_t{256} << 20});
  Roster roster;
  for (const auto& [name, entry] : listing.entries()) {
    try {
      roster.emplace(name, fleet::read_registration(entry.value));
    } catch (const std::exception& error) {
      if (std::exchange(remarked_, true)) continue;
      remark(keys_.instance(name) + " is not a registration: " + error.what());
    }
  }
  return roster;
}

PoolKeys FleetStore::read(const std::string& pool) {
  PoolKeys seen{pool, {}, {}};
  seen.settings = etcd_.get(keys_.pool(pool));
  seen.canary = etcd_.get(keys_.canary(pool));
  return seen;
}

void FleetStore::await(Duration patience, const std::function<bool(const Roster&)>& done) {
  constexpr std::chrono::milliseconds pause{100};
  const auto now = std::chrono::steady_clock::now;
  const TimePoint deadline = after(now(), patience);
  while (true) {
    const TimePoint start = now();
    try {
      if (done(roster()) || start >= deadline) return;
    } catch (const fleet::EtcdError& error) {
      if (error.code() != fleet::EtcdError::Code::unavailable || now() >= deadline) throw;
    }
    // The larger the fleet, the less often it is read.
    std::this_thread::sleep_for(pause + (now() - start));
  }
}

std::optional<fleet::Revision> FleetStore::replace(const PoolKeys& seen,
                                                   const std::string& document) {
  const std::string key = keys_.pool(seen.pool);
  const std::string old = seen.settings.revision == 0 ? no_fleet_settings : seen.settings.value;
  return swap(seen,
              {.put = {{key, document}, {keys_.previous(seen.pool), old}},
               .erase = {keys_.canary(seen.pool)}},
              key);
}

std::string FleetStore::previous(const PoolKeys& seen) {
  const std::string key = keys_.pool(seen.pool);
  if (seen.settings.revision == 0) {
    throw Failure{Exit::not_found, key + " does not exist, so there is no change to undo"};
  }
  const fleet::Entry kept = etcd_.get(keys_.previous(seen.pool));
  if (kept.revision == seen.settings.revision) return kept.value;
  // The last write was by another tool, so only etcd's own history knows.
  try {
    const fleet::Entry earlier = etcd_.get(key, {}, seen.settings.revision - 1);
    return earlier.revision == 0 ? no_fleet_settings : earlier.value;
  } catch (const fleet::EtcdError& error) {
    if (error.code() != fleet::EtcdError::Code::out_of_range) throw;
    throw Failure{Exit::not_found, key +
                                       " was last written by another tool, and etcd has "
                                       "compacted away what it held before"};
  }
}

std::optional<fleet::Revision> FleetStore::put_canary(const PoolKeys& seen,
                                                      const fleet::Canary& canary,
                                                      fleet::LeaseId lease) {
  const std::string key = keys_.canary(seen.pool);
  return swap(seen, {.put = {{key, fleet::to_document(canary)}}, .lease = lease}, key);
}

void FleetStore::erase_canary(const PoolKeys& seen) {
  const std::string key = keys_.canary(seen.pool);
  etcd_.commit({.unchanged = {{key, seen.canary.revision}}, .erase = {key}});
}

std::optional<fleet::Revision> FleetStore::swap(const PoolKeys& seen,
                                                fleet::Transaction transaction,
                                                const std::string& key) {
  transaction.unchanged = {{keys_.pool(seen.pool), seen.settings.revision},
                           {keys_.canary(seen.pool), seen.canary.revision}};
  if (const auto revision = etcd_.commit(transaction)) return revision;
  // If a member took the write and died before it answered, the second try loses to the first.
  const fleet::Entry now = etcd_.get(key);
  const bool ours = now.value == transaction.put.at(key) && now.lease == transaction.lease;
  return ours ? std::optional{now.revision} : std::nullopt;
}

}  // namespace dynpool::cli
