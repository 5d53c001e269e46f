#include "fleet/gateway.hpp"

#include <random>
#include <utility>
#include <vector>

#include <spdlog/fmt/fmt.h>
#include <nlohmann/json.hpp>

#include "support/text.hpp"

namespace dynpool::fleet {
namespace {

using Code = EtcdError::Code;

json::Json send(const http::ClientRequest& request, const std::stop_token& stop,
                bool may_quote = true) try {
  return read_message(http::fetch(request, stop).body, may_quote);
} catch (const http::ClientError& error) {
  throw EtcdError{error.what()};
}

}  // namespace

// Starting anywhere spreads a fleet over the members.
Gateway::Gateway(Connection connection)
    : connection_{std::move(connection)},
      member_{std::random_device{}() % connection_.endpoints.size()} {}

json::Json Gateway::call(std::string_view method, const json::Json& request,
                         const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  const std::size_t first = member_;
  lock.unlock();

  std::vector<std::string> causes(connection_.endpoints.size());
  for (std::size_t tried = 0; tried < causes.size(); ++tried) {
    const std::size_t member = (first + tried) % causes.size();
    try {
      return ask(member, method, request, stop);
    } catch (const EtcdError& error) {
      if (error.code() != Code::unavailable || stop.stop_requested()) throw;
      causes[member] = connection_.endpoints[member].authority() + ": " + error.what();
      give_up_on(member);
    }
  }
  // Some versions of etcd answer a token that has expired by closing the connection.
  lock.lock();
  token_.reset();
  throw EtcdError{fmt::format("no etcd member answers ({})", fmt::join(causes, "; "))};
}

void Gateway::stream(std::string_view method, const json::Json& request, Duration length,
                     const std::function<void(const json::Node&)>& receive,
                     const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  const std::size_t member = member_;
  const std::stop_token tenure = tenure_.get_token();
  const std::string token = token_.value_or("");
  lock.unlock();

  std::stop_source either;
  const std::stop_callback on_stop{stop, [&] { either.request_stop(); }};
  const std::stop_callback on_failover{tenure, [&] { either.request_stop(); }};

  MessageSplitter splitter;
  http::ClientRequest outgoing = request_to(member, method, request, token);
  outgoing.timeout = length;
  outgoing.receiver = [&](std::string_view piece) {
    splitter.feed(piece, receive);
    return true;
  };
  const TimePoint end = after(std::chrono::steady_clock::now(), length);
  std::string cause = "the stream has ended";
  try {
    // An error is the last message, and has no line end.
    const std::string last = http::fetch(outgoing, either.get_token()).body + splitter.rest();
    if (!last.empty()) read_message(last);
  } catch (const http::ClientError& error) {
    if (std::chrono::steady_clock::now() >= end) return;
    cause = tenure.stop_requested() ? "it does not answer" : error.what();
  } catch (const EtcdError& error) {
    if (error.code() != Code::unavailable) throw;
    cause = error.what();
  }
  if (!tenure.stop_requested()) give_up_on(member);
  throw EtcdError{connection_.endpoints[member].authority() + ": " + cause};
}

http::ClientRequest Gateway::request_to(std::size_t member, std::string_view method,
                                        const json::Json& body, const std::string& token) const {
  http::ClientRequest request{
      .method = "POST",
      .url = connection_.endpoints[member] / fmt::format("/v3/{}", method),
      // Has a member without a leader refuse calls and end streams, rather than fall silent.
      .headers = {{"Grpc-Metadata-Hasleader", "true"}},
      .body = json::dump(body),
      .tls = connection_.tls,
      .timeout = connection_.timeout,
      .max_response_bytes = max_message_bytes};
  if (!token.empty()) request.headers.emplace("Authorization", token);
  return request;
}

json::Json Gateway::ask(std::size_t member, std::string_view method, const json::Json& request,
                        const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  const std::optional<std::string> token = connection_.user.empty() ? "" : token_;
  lock.unlock();
  try {
    if (token) return send(request_to(member, method, request, *token), stop);
  } catch (const EtcdError& error) {
    // These are how etcd says that a token has expired, or is older than a change of roles.
    const bool stale = error.code() == Code::unauthenticated ||
                       error.code() == Code::invalid_argument ||
                       error.code() == Code::permission_denied;
    if (!stale || connection_.user.empty()) throw;
  }
  return send(request_to(member, method, request, log_in(member, stop)), stop);
}

std::string Gateway::log_in(std::size_t member, const std::stop_token& stop) {
  constexpr std::size_t max_token_bytes = 8192;
  const json::Json user{{"name", connection_.user}, {"password", connection_.password}};
  std::string token;
  try {
    // A proxy may echo the password.
    const json::Json reply =
        send(request_to(member, "auth/authenticate", user, ""), stop, /*may_quote=*/false);
    token = json::Node{reply}.at("token").text();
  } catch (const EtcdError& error) {
    // Authentication is off. Going on without lets a fleet get its passwords before it is on.
    if (error.code() != Code::failed_precondition) throw;
  }
  if (token.size() > max_token_bytes || token != support::printable(token)) {
    throw EtcdError{"the token that it gave is not one"};
  }
  const std::scoped_lock lock{mutex_};
  token_ = token;
  return token;
}

void Gateway::give_up_on(std::size_t member) {
  const std::scoped_lock lock{mutex_};
  if (member != member_) return;
  member_ = (member + 1) % connection_.endpoints.size();
  std::exchange(tenure_, {}).request_stop();
}

}  // namespace dynpool::fleet
