#include "http/access.hpp"

#include <openssl/crypto.h>

#include <algorithm>
#include <array>
#include <set>
#include <stdexcept>
#include <utility>

#include "http/problem.hpp"
#include "http/socket.hpp"
#include "http/url.hpp"
#include "support/text.hpp"

namespace dynpool::http {
namespace {

constexpr std::size_t max_secret_bytes = 1024;

/// Takes the same time whatever the two have in common, their length included.
bool same_secret(std::string_view a, std::string_view b) {
  std::array<char, max_secret_bytes> padded_a{};
  std::array<char, max_secret_bytes> padded_b{};
  a.copy(padded_a.data(), max_secret_bytes);
  b.copy(padded_b.data(), max_secret_bytes);
  return CRYPTO_memcmp(padded_a.data(), padded_b.data(), max_secret_bytes) == 0 &&
         a.size() == b.size();
}

std::string_view bearer_token(const Fields& headers) {
  constexpr std::string_view scheme = "bearer ";
  const std::string_view value = value_of(headers, "authorization");
  if (support::lowercase(value.substr(0, scheme.size())) != scheme) return {};
  return support::trim(value.substr(scheme.size()));
}

/// Whether a browser sent this for a page that is not ours. Its own word counts first, because a
/// proxy may have changed the Host.
bool is_from_another_origin(const Fields& headers) {
  const std::string_view site = value_of(headers, "sec-fetch-site");
  if (!site.empty()) return site != "same-origin" && site != "none";
  const std::string_view origin = value_of(headers, "origin");
  return !origin.empty() && !origin.ends_with("://" + std::string{value_of(headers, "host")});
}

/// A page whose name has been pointed at 127.0.0.1 gives itself away by its Host, and a proxy on
/// this machine by the headers that it adds.
bool is_addressed_to_loopback(const Fields& headers) {
  if (headers.contains("forwarded") || headers.contains("x-forwarded-for")) return false;
  const auto host = headers.find("host");
  if (host == headers.end()) return true;
  if (host->second.find_first_of("@/?#") != std::string::npos) return false;
  try {
    return is_loopback(Url::parse("http://" + host->second).host);
  } catch (const std::invalid_argument&) {
    return false;
  }
}

Caller admit_token(const Token& token, Permission needed, std::string_view pool) {
  Caller caller{.actor = token.name, .pools = token.pools};
  const auto refusal = [&](const std::string& why) {
    return Problem{403, "the token \"" + token.name + "\" " + why};
  };
  if (token.role < needed) throw refusal("may only read");
  if (!pool.empty() && !caller.may_see(pool)) throw refusal("is not for this pool");
  if (pool.empty() && needed == Permission::write && !token.pools.empty()) {
    throw refusal("is for certain pools only");
  }
  return caller;
}

}  // namespace

bool Caller::may_see(std::string_view pool) const {
  return pools.empty() || std::ranges::find(pools, pool) != pools.end();
}

void check_tokens(const std::vector<Token>& tokens) {
  std::set<std::string_view> names;
  std::set<std::string_view> secrets;
  for (const Token& token : tokens) {
    const auto require = [&](bool holds, const std::string& otherwise) {
      if (!holds) throw std::invalid_argument{"the token \"" + token.name + "\" " + otherwise};
    };
    const std::string_view secret = token.secret;
    require(!secret.empty() && secret.size() <= max_secret_bytes,
            "must have from 1 to " + std::to_string(max_secret_bytes) + " characters");
    require(secret == support::trim(secret) && secret == support::printable(secret),
            "has a control character, or a space at one end");
    require(names.insert(token.name).second, "has the same name as another");
    require(secrets.insert(secret).second, "has the same secret as another");
  }
}

void Access::set_tokens(std::vector<Token> tokens) {
  check_tokens(tokens);
  const std::lock_guard lock{mutex_};
  tokens_ = std::move(tokens);
}

std::vector<Token> Access::tokens() const {
  const std::lock_guard lock{mutex_};
  return tokens_;
}

Caller Access::admit(const Request& request, Permission needed, std::string_view pool,
                     bool on_loopback) const {
  if (needed == Permission::open) return {};
  if (is_from_another_origin(request.headers)) {
    throw Problem{403, "a page from another origin may not use this API"};
  }
  const std::vector<Token> known = tokens();
  const std::string_view offered = bearer_token(request.headers);
  const bool needs_no_token =
      needed == Permission::read && on_loopback && is_addressed_to_loopback(request.headers);
  if (needs_no_token && (offered.empty() || known.empty())) return {};
  if (known.empty()) {
    throw Problem{403, std::string{"no token is set, so this server is read-only"} +
                           (needed == Permission::read ? ", and only over loopback" : "") +
                           ": set DYNPOOL_TOKEN, Options::token, or \"tokens\" in the config file"};
  }
  if (offered.empty()) throw Problem{401, "this needs the header \"Authorization: Bearer TOKEN\""};

  const Token* match = nullptr;
  for (const Token& token : known) {
    if (same_secret(token.secret, offered)) match = &token;
  }
  if (match == nullptr) throw Problem{401, "the token is not known"};
  return admit_token(*match, needed, pool);
}

}  // namespace dynpool::http
