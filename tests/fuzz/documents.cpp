// What people write, and what the state file holds.

#include <nlohmann/json.hpp>

#include "changes/pool_record.hpp"
#include "config/config.hpp"
#include "dynpool/errors.hpp"
#include "json/settings.hpp"
#include "targets.hpp"

namespace dynpool::fuzz {
namespace {

/// Why `read` refuses its input, or "".
std::string refusal_of(auto read) {
  try {
    read();
    return "";
  } catch (const json::Unreadable& error) {
    return error.what();
  } catch (const json::Invalid& error) {
    return error.what();
  } catch (const InvalidSettings& error) {
    return error.what();
  }
}

SettingsPatch read_patch_text(std::string_view text) {
  const json::Json document = json::parse(text);
  return json::read_patch(json::Node{document});
}

json::Json stored_again(const json::Json& section) {
  const changes::Moment moment{.date = std::chrono::sys_days{std::chrono::days{20'000}}};
  return changes::to_stored(changes::from_stored(json::Node{section}, moment));
}

}  // namespace

void duration_target(std::string_view input) {
  const std::optional<Duration> duration = parse_duration(input);
  if (!duration) return;
  require(*duration >= Duration::zero(), "a duration is not negative");
  require(parse_duration(format_duration(*duration)) == duration, "a duration reads back");
}

void settings_target(std::string_view input) {
  Settings settings;
  const std::string refusal = refusal_of([&] {
    const Layers code = initial_layers({.core_pool_size = 2, .max_pool_size = 4});
    settings = with_write(code, {.patch = read_patch_text(input)}).effective;
  });
  if (!refusal.empty()) return;
  require(settings.core_pool_size <= settings.max_pool_size, "core is at most max");
  const SettingsPatch reread = read_patch_text(json::dump(json::to_json(settings)));
  require(initial_layers(reread).effective == settings,
          "accepted settings read back, and are valid");
}

void config_target(std::string_view input) {
  // The mutator learns of compared strings, so an input may come to hold this one.
  const std::string secret = "https://example.invalid/s3cr3t";
  const http::SecretSource secrets{.variable =
                                       [&](const std::string& name) {
                                         return name.empty() ? std::nullopt : std::optional{secret};
                                       },
                                   .file = [&](const std::string& path) { return secret + path; }};
  const auto verdict_on = [&](std::string_view text) {
    return refusal_of([&] { config::read_config(text, secrets); });
  };

  const std::string refusal = verdict_on(input);
  require(
      refusal.find(secret) == std::string::npos || input.find("s3cr3t") != std::string_view::npos,
      "a refusal shows no secret");
  if (!refusal.empty() || input.starts_with('\xef')) return;
  std::string from_windows = "\xef\xbb\xbf";
  for (const char c : input) from_windows += c == '\n' ? std::string{"\r\n"} : std::string{c};
  require(verdict_on(from_windows).empty(), "a byte-order mark and CRLF make no difference");
}

void state_target(std::string_view input) {
  json::Json stored;
  if (!refusal_of([&] { stored = stored_again(json::parse(input)); }).empty()) return;
  require(stored_again(json::parse(json::dump(stored))) == stored, "a pool's record reads back");
}

}  // namespace dynpool::fuzz
