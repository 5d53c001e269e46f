#pragma once

#include <chrono>
#include <cstddef>
#include <string>

#include "dynpool/duration.hpp"
#include "http/router.hpp"
#include "support/process_local.hpp"

namespace dynpool::http {

struct ServerOptions {
  std::string host = "127.0.0.1";
  /// 0 picks a free one.
  int port = 0;
  /// One more connection than this drops the oldest unfinished one.
  std::size_t max_connections = 128;
  /// The time that a client has to send its request, and again to take the response.
  Duration timeout = std::chrono::seconds{10};
};

/// Serves a router over plain HTTP, from construction to destruction.
class Server {
 public:
  /// `router` must outlive the server. Throws std::runtime_error, naming the address and the
  /// cause, if it cannot listen.
  Server(const Router& router, const ServerOptions& options);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  /// Waits for handlers that are running, but for no client.
  ~Server();

  int port() const { return port_; }

 private:
  class Loop;

  support::ProcessLocal<Loop> loop_;
  int port_;
};

}  // namespace dynpool::http
