#include "control/environment.hpp"

#include <sys/utsname.h>

#include <cerrno>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "json/json.hpp"
#include "support/text.hpp"

namespace dynpool::control {

std::string text_option(const std::string& given, const char* variable, const char* fallback) {
  if (!given.empty()) return given;
  // A value that came from a file, as a Kubernetes Secret does, often ends in a line break.
  const char* raw = std::getenv(variable);
  const std::string_view value = support::trim(raw != nullptr ? raw : "");
  return std::string{value.empty() ? fallback : value};
}

std::optional<int> port_option(std::optional<int> given, const char* variable) {
  const std::string text = text_option(given ? std::to_string(*given) : "", variable);
  if (text.empty()) return std::nullopt;
  std::uint16_t port = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), port);
  if (error != std::errc{} || end != text.data() + text.size()) {
    throw std::invalid_argument{std::string{given ? "a port" : variable} +
                                " must be a number from 0 to 65535, not " + json::quote(text)};
  }
  return port;
}

std::string program_name() { return program_invocation_short_name; }

std::string host_name() {
  utsname system{};
  ::uname(&system);
  return system.nodename;
}

}  // namespace dynpool::control
