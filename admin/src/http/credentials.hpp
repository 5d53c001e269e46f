#pragma once

#include <string>
#include <vector>

#include "http/access.hpp"
#include "http/client.hpp"
#include "http/url.hpp"

namespace dynpool::json {
class Node;
}

// How the config file holds credentials. Each reader throws json::Invalid, and quotes no secret.
namespace dynpool::http {

/// Reads "the secret itself", {"env": "VARIABLE"} or {"file": "/its/path"}.
std::string read_secret(const json::Node& node);

/// Reads an address, which may be given as any secret is.
Url read_url(const json::Node& node);

/// Reads {"caFile", "certFile", "keyFile"}, all optional.
TlsFiles read_tls(const json::Node& node);

/// Reads [{"name", "token": secret, "role": "read" or "write", "pools": [...]}, ...].
std::vector<Token> read_tokens(const json::Node& node);

}  // namespace dynpool::http
