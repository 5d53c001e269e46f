#pragma once

#include <string>
#include <string_view>

namespace dynpool::http {

/// An http or https address in its parts.
struct Url {
  bool tls = false;
  /// An IPv6 address is without its brackets.
  std::string host{};
  int port = 80;
  /// Path and query as they were written, still percent-encoded. May be empty.
  std::string target{};
  /// "user:password" for Basic authentication, decoded; or empty.
  std::string credentials{};

  /// Throws std::invalid_argument, whose message never repeats `text`: that may be a credential.
  static Url parse(std::string_view text);

  /// This address with `path`, which starts with a slash, after its own path.
  Url operator/(std::string_view path) const;

  /// This address with one more query parameter, which it percent-encodes.
  Url with_query(std::string_view name, std::string_view value) const;

  /// "host:port", or "[::1]:port".
  std::string authority() const;

  bool operator==(const Url&) const = default;
};

}  // namespace dynpool::http
