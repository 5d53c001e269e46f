#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "command.hpp"
#include "http/client.hpp"
#include "json/node.hpp"

namespace dynpool::cli {

/// The JSON of a successful reply. Its nodes live as long as it does.
struct Reply {
  std::shared_ptr<const json::Json> document;
  std::string etag;

  json::Node root() const { return json::Node{*document}; }
  json::Node at(std::string_view key) const { return root().at(key); }
};

/// The admin API of one process.
class Server {
 public:
  /// The options that say where it is and how to get in.
  static std::vector<Parameter> parameters();

  explicit Server(const Arguments& arguments);

  /// The path of `request` is taken to follow "/api/v1". Throws Failure for all but success.
  Reply send(const http::Request& request) const;
  Reply get(std::string path) const { return send({.path = std::move(path)}); }

 private:
  Failure refusal(const http::Response& response) const;

  /// What every request has in common.
  http::ClientRequest base_;
};

inline const Parameter pool_parameter{.name = "POOL", .help = "The pool's name", .required = true};

/// "/pools/NAME". Throws Failure for what cannot be the name of a pool.
std::string pool_path(const std::string& name);

/// The path of the pool that the command line names.
inline std::string pool_path(const Arguments& arguments) {
  return pool_path(*arguments.text(pool_parameter.name));
}

}  // namespace dynpool::cli
