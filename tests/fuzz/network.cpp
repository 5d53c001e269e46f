// What comes from the network.

#include <nlohmann/json.hpp>

#include "fleet/etcd.hpp"
#include "fleet/messages.hpp"
#include "http/codec.hpp"
#include "support/text.hpp"
#include "targets.hpp"

namespace dynpool::fuzz {
namespace {

/// The response of a server that echoes requests, or "" while it would wait for more.
std::string echo_of(auto deliver) {
  http::RequestReader reader;
  bool whole = false;
  try {
    deliver([&](std::string_view piece) { whole = reader.feed(piece); });
  } catch (const http::Problem& problem) {
    return http::refuse(problem);
  }
  if (!whole) return "";
  return http::respond(reader.take_request(), [](const http::Request& request) {
    require(request.body.size() <= http::max_body_bytes, "a body is within its limit");
    return http::Response{.body = json::dump({request.method, request.path, request.query,
                                              request.headers, request.body})};
  });
}

/// The keys that a watch leaves, and the error that ends it.
json::Json outcome_of_watch(auto deliver) {
  constexpr std::size_t max_keys = 3;
  fleet::Listing listing{"/p/", max_keys, 256};
  fleet::MessageSplitter splitter;
  json::Json outcome = json::Json::array();
  try {
    deliver([&](std::string_view piece) {
      splitter.feed(piece, [&](const json::Node& message) { listing.follow(message); });
    });
  } catch (const fleet::EtcdError& error) {
    outcome.push_back(error.what());
  } catch (const json::Invalid& error) {
    outcome.push_back(error.what());
  }
  require(listing.entries().size() <= max_keys, "a listing is within its limit");
  for (const auto& [key, entry] : listing.entries()) {
    outcome.push_back({key, entry.value, entry.revision, entry.lease});
  }
  return outcome;
}

std::optional<http::Url> url_in(std::string_view text) try {
  return http::Url::parse(text);
} catch (const std::invalid_argument&) {
  return std::nullopt;
}

}  // namespace

void request_target(std::string_view input) {
  const std::string response = echo_of([&](auto take) { take(input); });
  require(response.empty() || response.starts_with("HTTP/1.1 "), "the response is HTTP");
  require(response == echo_of([&](auto take) { in_pieces(input, take); }),
          "a request reads the same however it is split");
}

void url_target(std::string_view input) {
  std::optional<http::Url> url = url_in(input);
  if (!url) return;
  const std::string text = (url->tls ? "https://" : "http://") + url->authority() + url->target;
  require(text == support::printable(text), "nothing in an address can end a line of a request");
  url->credentials.clear();
  require(url_in(text) == url, "an address reads back");
}

void etcd_target(std::string_view input) {
  require(outcome_of_watch([&](auto take) { take(input); }) ==
              outcome_of_watch([&](auto take) { in_pieces(input, take); }),
          "a stream reads the same however it is split");
}

}  // namespace dynpool::fuzz
