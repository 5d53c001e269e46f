#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>

#include "dynpool/duration.hpp"
#include "http/message.hpp"
#include "http/url.hpp"

namespace dynpool::http {

/// Paths of PEM files, read anew for each request. The server's certificate is always verified.
struct TlsFiles {
  /// The authorities to trust in place of the system's.
  std::string ca_file{};
  /// A client certificate and its key.
  std::string cert_file{};
  std::string key_file{};

  bool operator==(const TlsFiles&) const = default;
};

struct ClientRequest {
  std::string method = "GET";
  Url url{};
  Fields headers{};
  /// Sent as application/json.
  std::string body{};
  TlsFiles tls{};
  /// For all of it: look-up, connection, handshake, request and response.
  Duration timeout = std::chrono::seconds{10};
  /// For each wait within that, as for a stream that has fallen silent.
  Duration idle_timeout = Duration::max();
  /// Bounds Response::body.
  std::size_t max_response_bytes = std::size_t{16} << 20U;
  /// If set, takes the body of a 2xx response piece by piece, in place of Response::body.
  /// Returning false ends the request, which is not an error.
  std::function<bool(std::string_view)> receiver{};
};

/// There was no whole response. The message gives the cause and no part of the address.
class ClientError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Makes one request on a connection of its own, and returns the response whatever its status.
/// Follows no redirect and raises no SIGPIPE. Throws ClientError; at once if a stop is requested,
/// be it before the call or at any point during it.
Response fetch(const ClientRequest& request, const std::stop_token& stop = {});

}  // namespace dynpool::http
