#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "http/message.hpp"

namespace dynpool::http {

/// What a route asks of its caller, and what a token grants. Each includes those before it.
enum class Permission : std::uint8_t { open, read, write };

struct Token {
  /// The actor in the history.
  std::string name{};
  std::string secret{};
  Permission role = Permission::write;
  /// The only pools that it may see and change. Empty: all.
  std::vector<std::string> pools{};

  bool operator==(const Token&) const = default;
};

/// Who sent a request.
struct Caller {
  /// The token's name, or empty if none was needed.
  std::string actor{};
  std::vector<std::string> pools{};

  /// A route that lists several pools leaves out those for which this is false.
  bool may_see(std::string_view pool) const;
};

/// Decides who may do what. Thread-safe.
class Access {
 public:
  /// Replaces all tokens; with none, nobody may write. Throws std::invalid_argument, and changes
  /// nothing, if check_tokens() does.
  void set_tokens(std::vector<Token> tokens);

  /// Throws a Problem, 401 or 403, unless `request` has the permission for `pool`, which is empty
  /// on a route that is not about one pool. `on_loopback` says where the server listens.
  Caller admit(const Request& request, Permission needed, std::string_view pool,
               bool on_loopback) const;

 private:
  std::vector<Token> tokens() const;

  mutable std::mutex mutex_;
  std::vector<Token> tokens_;
};

/// Throws std::invalid_argument if a secret could not be sent in a header, or if two tokens have
/// the same name or secret.
void check_tokens(const std::vector<Token>& tokens);

}  // namespace dynpool::http
