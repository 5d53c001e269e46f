#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <stop_token>
#include <string_view>

#include "http/client.hpp"
#include "http/socket.hpp"
#include "support/descriptor.hpp"

namespace dynpool::http {

/// An outgoing connection. Whatever it waits for, it throws ClientError as soon as the request's
/// time is up or a stop is requested.
class ClientSocket {
 public:
  /// Looks the host up and connects.
  ClientSocket(const ClientRequest& request, const std::stop_token& stop);

  /// Returns how much it read: at least one byte, or none at the end.
  std::size_t read(std::span<char> buffer);
  void write(std::string_view bytes);

 private:
  Addresses look_up(const Url& url);
  /// Returns 0, or the errno of the failure.
  int connect_to(const addrinfo& address);
  /// Returns false if `patience` ran out first.
  bool ready_within(Duration patience, int fd, short events);
  void wait(int fd, short events);

  Duration timeout_;
  Duration idle_timeout_;
  TimePoint deadline_;
  Wakeup stopped_;
  std::stop_callback<std::function<void()>> on_stop_;
  support::Descriptor socket_;
};

}  // namespace dynpool::http
