#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "dynpool/settings.hpp"
#include "fleet/config.hpp"
#include "http/access.hpp"
#include "notify/channel_config.hpp"

namespace dynpool::config {

/// Each pool has limits of its own, which are checked when settings are applied to it.
inline constexpr Limits no_limits{.max_threads = std::numeric_limits<std::int32_t>::max(),
                                  .max_queued = std::numeric_limits<std::int64_t>::max()};

/// What a config file says. A plain value.
struct Config {
  /// Either may be empty.
  std::string service{};
  std::string instance{};
  SettingsPatch defaults{};
  /// Each with the defaults beneath it.
  std::map<std::string, SettingsPatch, std::less<>> pools{};
  std::vector<notify::ChannelConfig> channels{};
  std::vector<http::Token> tokens{};
  std::optional<fleet::Config> fleet{};

  /// The file layer of a pool, whether or not the file names it.
  const SettingsPatch& settings_of(std::string_view pool) const;
};

/// The text of a config file, which may be at most 1 MiB. Throws std::runtime_error.
std::string read_text(const std::filesystem::path& path);

/// Checks all that can be checked without the pools. Throws json::Unreadable or json::Invalid.
Config read_config(std::string_view text, const http::SecretSource& secrets);

/// A config file cannot be used. The message names the file, and then the line or the key.
class BadConfig : public std::runtime_error {
 public:
  BadConfig(const std::filesystem::path& path, std::string_view cause)
      : std::runtime_error{"config file " + path.string() + ": " + std::string{cause}} {}
};

/// Reads a file as a Controller would whose pools have these limits. Throws BadConfig.
Config check_config(const std::filesystem::path& path, const Limits& limits = {});

}  // namespace dynpool::config
