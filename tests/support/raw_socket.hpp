#pragma once

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "http/listener.hpp"
#include "http/socket.hpp"
#include "support/check_call.hpp"
#include "support/eventually.hpp"

namespace dynpool::test {

/// One end of a loopback connection, for saying what no HTTP library would.
class RawSocket {
 public:
  /// Not yet connected.
  RawSocket()
      : RawSocket{support::Descriptor{
            check_call(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "socket")}} {}
  explicit RawSocket(int port) : RawSocket{} { connect(port); }

  /// Waits for a client.
  static RawSocket accept(const http::Listener& listener) {
    wait(listener.fd(), POLLIN);
    return RawSocket{listener.accept()};
  }

  void connect(int port) const {
    const http::Addresses address = http::resolve("127.0.0.1", port);
    check_call(::connect(socket_.get(), address->ai_addr, address->ai_addrlen), "connect");
  }

  /// Returns false if the peer has gone.
  bool send(std::string_view bytes) const {
    while (!bytes.empty()) {
      wait(socket_.get(), POLLOUT);
      const ssize_t size = ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (size < 0) return false;
      bytes.remove_prefix(static_cast<std::size_t>(size));
    }
    return true;
  }

  /// What comes next, or nothing at the end.
  std::string read() const {
    wait(socket_.get(), POLLIN);
    std::array<char, 65536> buffer{};
    const ssize_t size = ::recv(socket_.get(), buffer.data(), buffer.size(), 0);
    return {buffer.data(), size < 0 ? 0 : static_cast<std::size_t>(size)};
  }

  std::string read_to_end() const {
    std::string all;
    for (std::string piece = read(); !piece.empty(); piece = read()) all += piece;
    return all;
  }

  /// Whether the peer has neither sent anything nor gone.
  bool is_quiet() const {
    pollfd polled{socket_.get(), POLLIN, 0};
    return ::poll(&polled, 1, 0) == 0;
  }

 private:
  explicit RawSocket(support::Descriptor socket) : socket_{std::move(socket)} {}

  static void wait(int fd, short events) {
    pollfd polled{fd, events, 0};
    if (::poll(&polled, 1, http::poll_timeout(std::chrono::steady_clock::now() + patience)) != 1) {
      throw std::runtime_error{"the peer did nothing"};
    }
  }

  support::Descriptor socket_;
};

}  // namespace dynpool::test
