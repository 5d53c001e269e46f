#pragma once

#include <functional>
#include <optional>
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

std::optional<std::string> read_variable(const std::string& name);

/// Throws std::runtime_error.
std::string read_secret_file(const std::string& path);

/// Where the secrets come from that the config file only names.
struct SecretSource {
  std::function<std::optional<std::string>(const std::string& name)> variable = read_variable;
  std::function<std::string(const std::string& path)> file = read_secret_file;
};

/// Reads "the secret itself", {"env": "VARIABLE"} or {"file": "/its/path"}.
std::string read_secret(const json::Node& node, const SecretSource& secrets);

/// Reads an address, which may be given as any secret is.
Url read_url(const json::Node& node, const SecretSource& secrets);

/// Reads {"caFile", "certFile", "keyFile"}, all optional.
TlsFiles read_tls(const json::Node& node);

/// Reads [{"name", "token": secret, "role": "read" or "write", "pools": [...]}, ...].
std::vector<Token> read_tokens(const json::Node& node, const SecretSource& secrets);

}  // namespace dynpool::http
