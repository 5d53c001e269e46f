#include "fleet/orders.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "dynpool/guard.hpp"
#include "dynpool/registry.hpp"
#include "json/settings.hpp"
#include "support/text.hpp"

namespace dynpool::fleet {
namespace {

Proposal propose(Revision revision, const std::function<SettingsPatch()>& read) try {
  return {.revision = revision, .settings = read()};
} catch (const std::exception& error) {
  return {.revision = revision, .error = support::shorten(error.what(), 300)};
}

/// Nothing if there is no telling whom it is for.
std::optional<Canary> read_canary(const Entry& entry) try {
  const json::Json document = json::parse(entry.value);
  const json::Node root{document};
  Canary canary;
  for (const json::Node& name : root.at("instances").items()) canary.instances.insert(name.text());
  canary.proposal = propose(entry.revision, [&] {
    canary.guard = std::clamp(root.at("guard").duration(), Trial::shortest, Trial::longest);
    canary.lifetime = root.at("for").duration();
    return json::read_patch(root.at("settings"));
  });
  return canary;
} catch (const std::exception&) {
  return std::nullopt;
}

std::optional<json::Node> find_dotted(const json::Node& group, std::string_view name) {
  const std::size_t dot = name.find('.');
  auto member = group.find(name.substr(0, dot));
  if (!member || dot == std::string_view::npos) return member;
  return find_dotted(*member, name.substr(dot + 1));
}

}  // namespace

Listing pool_listing(const Keys& keys) { return {keys.pools(), 2000, std::size_t{4} << 20}; }

Proposal read_proposal(const Entry& entry) {
  constexpr std::size_t max_settings_bytes = std::size_t{64} << 10;
  if (entry.revision == 0) return {};
  return propose(entry.revision, [&] {
    const json::Json document = json::parse(entry.value, max_settings_bytes);
    return json::read_patch(json::Node{document});
  });
}

Orders read_orders(const Listing& pools) {
  Orders orders;
  // A pool's key sorts before its canary's.
  for (const auto& [key, entry] : pools.entries()) {
    const std::string pool = key.substr(0, key.find('/'));
    const std::string_view suffix = std::string_view{key}.substr(pool.size());
    if (!is_valid_pool_name(pool)) continue;
    if (suffix.empty()) {
      orders[pool].lasting = read_proposal(entry);
    } else if (suffix == Keys::canary_suffix && entry.revision > orders[pool].lasting.revision) {
      orders[pool].canary = read_canary(entry);
    }
  }
  return orders;
}

std::string to_document(const SettingsPatch& settings) {
  return json::dump(json::to_json(settings));
}

std::string to_document(const Canary& canary) {
  return json::dump({{"settings", json::to_json(canary.proposal.settings)},
                     {"instances", canary.instances},
                     {"guard", format_duration(canary.guard)},
                     {"for", format_duration(canary.lifetime)}});
}

SettingsPatch read_known_settings(const json::Node& settings) {
  SettingsPatch patch;
  for (const SettingField& field : setting_fields()) {
    if (const auto value = find_dotted(settings, field.name)) {
      field.put(patch, json::read_value(field, *value));
    }
  }
  return patch;
}

}  // namespace dynpool::fleet
