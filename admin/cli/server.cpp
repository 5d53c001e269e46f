#include "server.hpp"

#include <nlohmann/json.hpp>

#include "control/environment.hpp"
#include "dynpool/registry.hpp"
#include "support/text.hpp"

namespace dynpool::cli {
namespace {

constexpr const char* default_url = "http://127.0.0.1:8464";

http::Url read_url(const Arguments& arguments) {
  // An empty --url, as from an unset shell variable, must not reach the default server.
  const std::string text =
      arguments.text("--url").value_or(control::text_option("", "DYNPOOL_URL", default_url));
  try {
    return http::Url::parse(text.find("://") == std::string::npos ? "http://" + text : text);
  } catch (const std::invalid_argument& error) {
    throw Failure{Exit::usage,
                  std::string{arguments.has("--url") ? "--url: " : "DYNPOOL_URL: "} + error.what()};
  }
}

Exit exit_for(int status) {
  switch (status) {
    case 401:
    case 403:
      return Exit::denied;
    case 404:
      return Exit::not_found;
    case 412:
      return Exit::stale;
    case 502:
    case 503:
    case 504:
      return Exit::unreachable;
    default:
      return Exit::refused;
  }
}

}  // namespace

std::vector<Parameter> Server::parameters() {
  return {{"--url", "URL", std::string{"The server; else DYNPOOL_URL, else "} + default_url},
          {"--token", "TOKEN", "For changes; prefer DYNPOOL_TOKEN, which ps does not show"},
          {"--cacert", "FILE", "The authorities to trust for an https address"},
          {"--timeout", "DURATION", "For each request (10s)"}};
}

Server::Server(const Arguments& arguments) : base_{.url = read_url(arguments) / "/api/v1"} {
  base_.tls.ca_file = arguments.text("--cacert").value_or("");
  base_.timeout = arguments.duration("--timeout").value_or(base_.timeout);
  const std::string token =
      control::text_option(arguments.text("--token").value_or(""), "DYNPOOL_TOKEN");
  if (support::printable(token) != token) {
    throw Failure{Exit::usage, "the token has a line break or another control character"};
  }
  if (!token.empty()) base_.headers["Authorization"] = "Bearer " + token;
}

Reply Server::send(const http::Request& request) const {
  http::ClientRequest call = base_;
  call.method = request.method;
  call.url = call.url / request.path;
  for (const auto& [name, value] : request.query) call.url = call.url.with_query(name, value);
  call.headers.insert(request.headers.begin(), request.headers.end());
  call.body = request.body;
  try {
    const http::Response response = http::fetch(call);
    if (response.status != 200) throw refusal(response);
    return {std::make_shared<json::Json>(json::parse(response.body, call.max_response_bytes)),
            std::string{http::value_of(response.headers, "etag")}};
  } catch (const http::ClientError& error) {
    throw Failure{Exit::unreachable, base_.url.authority() + ": " + error.what() +
                                         ". --url or DYNPOOL_URL gives the server's address"};
  } catch (const json::Unreadable&) {
    throw Failure{Exit::unreachable,
                  base_.url.authority() + " does not answer in JSON; is it a dynpool server?"};
  }
}

Failure Server::refusal(const http::Response& response) const {
  const Exit status = exit_for(response.status);
  if (!response.content_type.starts_with("application/problem+json")) {
    return {status == Exit::denied ? status : Exit::unreachable,
            base_.url.authority() + " answers with status " + std::to_string(response.status) +
                ", and not as a dynpool server does"};
  }
  const json::Json problem = json::parse(response.body);
  std::string message = json::Node{problem}.at("detail").text();
  // The server speaks of headers and parameters, which this program's user does not type.
  if (response.status == 401 && !base_.headers.contains("Authorization")) {
    message = "this needs a token: set DYNPOOL_TOKEN";
  }
  if (response.status == 507) message += " (here that is --no-persist)";
  return {status, message};
}

std::string pool_path(const std::string& name) {
  if (!is_valid_pool_name(name)) {
    throw Failure{Exit::usage,
                  json::quote(name) + " is not a pool's name, which is 1 to 64 of A-Za-z0-9_.-"};
  }
  return "/pools/" + name;
}

}  // namespace dynpool::cli
