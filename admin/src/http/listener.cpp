#include "http/listener.hpp"

#include <spdlog/fmt/fmt.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "http/socket.hpp"
#include "http/url.hpp"

namespace dynpool::http {
namespace {

/// IPv4 if there is a choice, so that a server on "localhost" is found at 127.0.0.1.
const addrinfo& preferred(const Addresses& addresses) {
  for (const addrinfo* address = addresses.get(); address != nullptr; address = address->ai_next) {
    if (address->ai_family == AF_INET) return *address;
  }
  return *addresses;
}

void require_success(int result) {
  if (result < 0) throw std::system_error{errno, std::generic_category()};
}

}  // namespace

Listener::Listener(const std::string& host, int port) {
  try {
    bind_and_listen(host, port);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error{fmt::format(
        "cannot listen on {}: {}", Url{.host = host, .port = port}.authority(), error.what())};
  }
  reserve_descriptor();
}

// Closing alone would leave the port taken for as long as a forked child lives.
Listener::~Listener() { shutdown(fd(), SHUT_RDWR); }

void Listener::bind_and_listen(const std::string& host, int port) {
  if (!std::in_range<std::uint16_t>(port)) throw std::runtime_error{"a port is from 0 to 65535"};
  const Addresses addresses = resolve(host, port);
  const addrinfo& address = preferred(addresses);
  socket_ = open_socket(address);
  require_success(fd());
  const int on = 1;
  require_success(setsockopt(fd(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on));
  require_success(bind(fd(), address.ai_addr, address.ai_addrlen));
  require_success(listen(fd(), SOMAXCONN));

  socklen_t size = address.ai_addrlen;
  require_success(getsockname(fd(), address.ai_addr, &size));
  std::array<char, NI_MAXHOST> bound_host{};
  std::array<char, NI_MAXSERV> bound_port{};
  getnameinfo(address.ai_addr, size, bound_host.data(), bound_host.size(), bound_port.data(),
              bound_port.size(), NI_NUMERICHOST | NI_NUMERICSERV);
  port_ = std::stoi(bound_port.data());
  on_loopback_ = is_loopback(bound_host.data());
}

support::Descriptor Listener::accept() const {
  return support::Descriptor{accept4(fd(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC)};
}

void Listener::reserve_descriptor() {
  if (!reserve_) reserve_ = support::Descriptor{eventfd(0, EFD_CLOEXEC)};
}

bool Listener::release_descriptor() { return static_cast<bool>(std::exchange(reserve_, {})); }

}  // namespace dynpool::http
