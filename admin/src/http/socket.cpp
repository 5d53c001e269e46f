#include "http/socket.hpp"

#include <arpa/inet.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <limits>
#include <stdexcept>
#include <system_error>

namespace dynpool::http {

Addresses resolve(const std::string& host, int port) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  hints.ai_flags = AI_NUMERICSERV;
  addrinfo* found = nullptr;
  const int error = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found);
  if (error != 0) throw std::runtime_error{gai_strerror(error)};
  return {found, freeaddrinfo};
}

support::Descriptor open_socket(const addrinfo& address) {
  return support::Descriptor{
      socket(address.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
}

bool is_ip_address(const std::string& host) {
  in6_addr ignored{};
  return inet_pton(AF_INET, host.c_str(), &ignored) == 1 ||
         inet_pton(AF_INET6, host.c_str(), &ignored) == 1;
}

bool is_loopback(const std::string& host) {
  return host == "localhost" || host == "::1" || (host.starts_with("127.") && is_ip_address(host));
}

int poll_timeout(TimePoint deadline) {
  if (deadline == TimePoint::max()) return -1;
  using std::chrono::milliseconds;
  const auto left = std::chrono::ceil<milliseconds>(deadline - std::chrono::steady_clock::now());
  return static_cast<int>(
      std::clamp<milliseconds::rep>(left.count(), 0, std::numeric_limits<int>::max()));
}

Wakeup::Wakeup() : event_{eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)} {
  if (!event_) throw std::system_error{errno, std::generic_category(), "eventfd"};
}

void Wakeup::signal() const { eventfd_write(event_.get(), 1); }

void Wakeup::clear() const {
  eventfd_t ignored = 0;
  eventfd_read(event_.get(), &ignored);
}

}  // namespace dynpool::http
