#include "fleet/memory.hpp"

#include <nlohmann/json.hpp>

#include "json/settings.hpp"

namespace dynpool::fleet {
namespace {

constexpr const char* fleet_section = "fleet";

json::Json stored_proposal(const Proposal& proposal) {
  return {{"revision", proposal.revision}, {"settings", json::to_json(proposal.settings)}};
}

Proposal restored_proposal(const json::Node& stored) {
  return {.revision = stored.at("revision").integer(0),
          .settings = read_known_settings(stored.at("settings"))};
}

}  // namespace

Memory restore_memory(changes::StateFile& state, const Keys& keys) {
  Memory memory;
  state.restore(fleet_section, [&](const std::string& rest, const json::Node& section) {
    if (!rest.empty() || section.at("keys").text() != keys.root()) return;
    for (const auto& [name, pool] : section.at("pools").members()) {
      const json::Node accepted = pool.at("accepted");
      memory[name] = {.accepted = restored_proposal(accepted),
                      .latest = restored_proposal(pool.find("latest").value_or(accepted))};
    }
  });
  return memory;
}

void stage_memory(changes::StateFile& state, const Keys& keys, const Memory& memory) {
  json::Json pools = json::Json::object();
  for (const auto& [name, known] : memory) {
    json::Json& pool = pools[name];
    pool["accepted"] = stored_proposal(known.accepted);
    if (known.latest != known.accepted) pool["latest"] = stored_proposal(known.latest);
  }
  state.stage(fleet_section, {{"keys", keys.root()}, {"pools", std::move(pools)}});
}

}  // namespace dynpool::fleet
