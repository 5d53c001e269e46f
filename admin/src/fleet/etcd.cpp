#include "fleet/etcd.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include <spdlog/fmt/fmt.h>
#include <nlohmann/json.hpp>

#include "support/text.hpp"

namespace dynpool::fleet {
namespace {

using json::Json;
using json::Node;
using support::base64;

// etcd leaves out every field that is zero, false or empty, and writes numbers as strings.

std::int64_t number_in(const Node& message, std::string_view name) {
  const auto field = message.find(name);
  if (!field) return 0;
  const std::string text = field->text();
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) field->fail("must be a number");
  return number;
}

Revision revision_in(const Node& message, std::string_view name) {
  const Revision revision = number_in(message, name);
  if (revision < 1 || revision == std::numeric_limits<Revision>::max()) {
    message.fail(fmt::format("has no valid {}", name));
  }
  return revision;
}

bool flag_in(const Node& message, std::string_view name) {
  const auto field = message.find(name);
  return field && field->flag();
}

std::vector<Node> list_in(const Node& message, std::string_view name) {
  const auto field = message.find(name);
  return field ? field->items() : std::vector<Node>{};
}

std::string bytes_in(const Node& message, std::string_view name) {
  const auto field = message.find(name);
  if (!field) return {};
  const std::string text = field->text();
  const std::vector<unsigned char> in{text.begin(), text.end()};
  std::vector<unsigned char> out(in.size());
  const int padded = EVP_DecodeBlock(out.data(), in.data(), static_cast<int>(in.size()));
  const std::ptrdiff_t size = padded - std::ranges::count(text, '=');
  if (size < 0) field->fail("must be Base64");
  return {out.begin(), out.begin() + size};
}

Entry entry_in(const Node& pair) {
  return {.value = bytes_in(pair, "value"),
          .revision = revision_in(pair, "mod_revision"),
          .lease = number_in(pair, "lease")};
}

/// The keys from `first` to the end of `prefix`, which ends in a slash.
Json key_range(const std::string& first, std::string prefix) {
  ++prefix.back();
  return {{"key", base64(first)}, {"range_end", base64(prefix)}};
}

[[noreturn]] void throw_cancellation(const Node& message) {
  if (number_in(message, "compact_revision") != 0) {
    throw EtcdError{"the history that the watch needs has been compacted",
                    EtcdError::Code::out_of_range};
  }
  const auto reason = message.find("cancel_reason");
  throw EtcdError{"the watch was cancelled: " + json::quote(reason ? reason->text() : "")};
}

}  // namespace

void Listing::follow(const Node& message) {
  if (flag_in(message, "canceled")) throw_cancellation(message);
  for (const Node& event : list_in(message, "events")) {
    const auto type = event.find("type");
    update(event.at("kv"), type && type->text() == "DELETE");
    revision_ = revision_in(event.at("kv"), "mod_revision");
  }
}

void Listing::update(const Node& pair, bool deleted) {
  std::string name = bytes_in(pair, "key");
  if (!name.starts_with(prefix_)) pair.fail("has a key that was not asked for");
  name.erase(0, prefix_.size());
  if (const auto old = entries_.extract(name)) bytes_ -= name.size() + old.mapped().value.size();
  if (deleted) return;

  Entry entry = entry_in(pair);
  bytes_ += name.size() + entry.value.size();
  if (entries_.size() == max_keys_ || bytes_ > max_bytes_) {
    throw EtcdError{
        fmt::format("{} holds more than {} keys or {} bytes", prefix_, max_keys_, max_bytes_),
        EtcdError::Code::out_of_range};
  }
  entries_.emplace(std::move(name), std::move(entry));
}

Entry Etcd::get(const std::string& key, const std::stop_token& stop, Revision at) {
  const Json reply = gateway_.call("kv/range", {{"key", base64(key)}, {"revision", at}}, stop);
  const std::vector<Node> pairs = list_in(Node{reply}, "kvs");
  return pairs.empty() ? Entry{} : entry_in(pairs.front());
}

Listing Etcd::list(Listing listing, const std::stop_token& stop) {
  constexpr int keys_per_page = 500;
  std::string first = listing.prefix_;
  while (true) {
    Json request = key_range(first, listing.prefix_);
    request["limit"] = keys_per_page;
    request["revision"] = listing.revision_;
    const Json reply = gateway_.call("kv/range", request, stop);
    const Node page{reply};
    if (listing.revision_ == 0) listing.revision_ = revision_in(page.at("header"), "revision");

    const std::size_t known = listing.entries_.size();
    for (const Node& pair : list_in(page, "kvs")) listing.update(pair, /*deleted=*/false);
    if (!flag_in(page, "more")) return listing;
    if (listing.entries_.size() == known) page.fail("promises more keys and brings none");
    first = listing.prefix_ + listing.entries_.rbegin()->first + '\0';
  }
}

void Etcd::watch(Listing& listing, Duration length, const std::function<void()>& changed,
                 const std::stop_token& stop) {
  Json range = key_range(listing.prefix_, listing.prefix_);
  range["start_revision"] = listing.revision_ + 1;
  const auto receive = [&](const Node& message) {
    listing.follow(message);
    changed();
  };
  gateway_.stream("watch", {{"create_request", std::move(range)}}, length, receive, stop);
}

std::optional<Revision> Etcd::commit(const Transaction& transaction, const std::stop_token& stop) {
  Json request = Json::object();
  for (const auto& [key, revision] : transaction.unchanged) {
    request["compare"].push_back(Json{
        {"key", base64(key)}, {"target", "MOD"}, {"result", "EQUAL"}, {"mod_revision", revision}});
  }
  for (const auto& [key, value] : transaction.put) {
    request["success"].emplace_back()["request_put"] = {
        {"key", base64(key)}, {"value", base64(value)}, {"lease", transaction.lease}};
  }
  for (const std::string& key : transaction.erase) {
    request["success"].emplace_back()["request_delete_range"]["key"] = base64(key);
  }
  const Json reply = gateway_.call("kv/txn", request, stop);
  if (!flag_in(Node{reply}, "succeeded")) return std::nullopt;
  return revision_in(Node{reply}.at("header"), "revision");
}

LeaseId Etcd::grant(std::chrono::seconds time_to_live, const std::stop_token& stop) {
  const Json reply = gateway_.call("lease/grant", {{"TTL", time_to_live.count()}}, stop);
  const LeaseId lease = number_in(Node{reply}, "ID");
  if (lease == 0) Node{reply}.fail("has no lease");
  return lease;
}

bool Etcd::renew(LeaseId lease, const std::stop_token& stop) {
  const Json reply = gateway_.call("lease/keepalive", {{"ID", lease}}, stop);
  return number_in(Node{reply}, "TTL") > 0;
}

}  // namespace dynpool::fleet
