#include "http/credentials.hpp"

#include <nlohmann/json.hpp>

#include <array>
#include <cstdlib>

#include "config/files.hpp"
#include "dynpool/registry.hpp"
#include "json/node.hpp"
#include "support/text.hpp"

namespace dynpool::http {
namespace {

std::string secret_from_environment(const json::Node& variable, const SecretSource& secrets) {
  const std::optional<std::string> value = secrets.variable(variable.text());
  if (!value) variable.fail("names a variable that is not set");
  return *value;
}

std::string secret_from_file(const json::Node& file, const SecretSource& secrets) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  try {
    const std::string text = secrets.file(file.text());
    return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
  } catch (const std::runtime_error& error) {
    file.fail(std::string{"cannot be read: "} + error.what());
  }
}

std::string untrimmed_secret(const json::Node& node, const SecretSource& secrets) {
  if (node.value().is_string()) return node.text();
  if (node.value().is_object() && node.object({"env", "file"}).members().size() == 1) {
    const std::optional<json::Node> variable = node.find("env");
    return variable ? secret_from_environment(*variable, secrets)
                    : secret_from_file(node.at("file"), secrets);
  }
  node.fail(R"(must be a string, {"env": "VARIABLE"} or {"file": "/its/path"})");
}

Token read_token(const json::Node& node, const SecretSource& secrets) {
  node.object({"name", "token", "role", "pools"});
  constexpr std::array<std::string_view, 2> roles{"read", "write"};
  Token token{.name = node.at("name").text(),
              .secret = read_secret(node.at("token"), secrets),
              .role = node.at("role").choice(roles) == 0 ? Permission::read : Permission::write};
  if (token.name.empty() || token.name.size() > 64)
    node.at("name").fail("must have from 1 to 64 bytes");
  if (const std::optional<json::Node> pools = node.find("pools")) {
    for (const json::Node& pool : pools->items()) {
      if (!is_valid_pool_name(pool.text())) pool.fail("must be the name of a pool");
      token.pools.push_back(pool.text());
    }
    if (token.pools.empty()) pools->fail("must not be empty; leave it out to mean all pools");
  }
  return token;
}

}  // namespace

std::optional<std::string> read_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? std::nullopt : std::optional<std::string>{value};
}

std::string read_secret_file(const std::string& path) {
  constexpr std::size_t max_file_bytes = 16384;
  return config::read_file(path, max_file_bytes);
}

std::string read_secret(const json::Node& node, const SecretSource& secrets) {
  std::string secret{support::trim(untrimmed_secret(node, secrets))};
  if (secret.empty()) node.fail("is empty");
  if (secret != support::printable(secret)) node.fail("must be one line of text");
  return secret;
}

Url read_url(const json::Node& node, const SecretSource& secrets) {
  const std::string text = read_secret(node, secrets);
  try {
    return Url::parse(text);
  } catch (const std::invalid_argument& error) {
    node.fail(std::string{"is not valid: "} + error.what());
  }
}

TlsFiles read_tls(const json::Node& node) {
  node.object({"caFile", "certFile", "keyFile"});
  const auto path = [&](std::string_view key) {
    const std::optional<json::Node> file = node.find(key);
    return file ? file->text() : "";
  };
  TlsFiles files{path("caFile"), path("certFile"), path("keyFile")};
  if (files.cert_file.empty() != files.key_file.empty()) {
    node.fail("needs both certFile and keyFile, or neither");
  }
  return files;
}

std::vector<Token> read_tokens(const json::Node& node, const SecretSource& secrets) {
  std::vector<Token> tokens;
  for (const json::Node& item : node.items()) tokens.push_back(read_token(item, secrets));
  try {
    check_tokens(tokens);
  } catch (const std::invalid_argument& error) {
    node.fail(std::string{"is not valid: "} + error.what());
  }
  return tokens;
}

}  // namespace dynpool::http
