#include "config/config.hpp"

#include "config/files.hpp"
#include "dynpool/registry.hpp"
#include "http/credentials.hpp"
#include "json/settings.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace dynpool::config {
namespace {

std::string read_label(const json::Node& node) {
  constexpr std::size_t longest = 253;
  std::string text = node.text();
  if (text.empty() || text.size() > longest || support::printable(text) != text) {
    node.fail("must be 1 to 253 bytes of printable text");
  }
  return text;
}

SettingsPatch read_settings(const json::Node& node, const SettingsPatch& defaults,
                            const Limits& limits) {
  const SettingsPatch patch = json::with_edits(defaults, json::read_edits(node));
  try {
    initial_layers(patch, limits, /*has_rejection_handler=*/true);
  } catch (const InvalidSettings& error) {
    throw json::Invalid{node.path() + '.' + std::string{error.field()},
                        std::string_view{error.what()}.substr(error.field().size() + 1)};
  }
  return patch;
}

Config read_document(std::string_view text, const Limits& limits,
                     const http::SecretSource& secrets) {
  const json::Json document = json::parse(text);
  const json::Node root = json::Node{document}.object(
      {"service", "instance", "defaults", "pools", "alerts", "tokens", "fleet"});

  Config config;
  if (const auto node = root.find("service")) config.service = read_label(*node);
  if (const auto node = root.find("instance")) config.instance = read_label(*node);
  if (const auto node = root.find("defaults")) config.defaults = read_settings(*node, {}, limits);
  if (const auto node = root.find("pools")) {
    for (const auto& [name, entry] : node->members()) {
      if (!is_valid_pool_name(name)) entry.fail("is not a pool name: use 1 to 64 of A-Za-z0-9_.-");
      config.pools[name] = read_settings(entry, config.defaults, limits);
    }
  }
  if (const auto node = root.find("alerts"))
    config.channels = notify::read_channels(*node, secrets);
  if (const auto node = root.find("tokens")) config.tokens = http::read_tokens(*node, secrets);
  if (const auto node = root.find("fleet")) config.fleet = fleet::read_config(*node, secrets);
  return config;
}

}  // namespace

const SettingsPatch& Config::settings_of(std::string_view pool) const {
  const auto found = pools.find(pool);
  return found == pools.end() ? defaults : found->second;
}

std::string read_text(const std::filesystem::path& path) {
  return read_file(path, json::default_max_bytes);
}

Config read_config(std::string_view text, const http::SecretSource& secrets) {
  return read_document(text, no_limits, secrets);
}

Config check_config(const std::filesystem::path& path, const Limits& limits) {
  try {
    return read_document(read_text(path), limits, {});
  } catch (const std::exception& error) {
    throw BadConfig{path, error.what()};
  }
}

}  // namespace dynpool::config
