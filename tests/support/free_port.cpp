#include "support/free_port.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include "support/check_call.hpp"

namespace dynpool::test {

int free_port() {
  // Bound, never listening and never closed: that is the reservation.
  const int holder = check_call(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "socket");
  const int on = 1;
  check_call(::setsockopt(holder, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on), "setsockopt");

  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  check_call(::bind(holder, generic, size), "bind");
  check_call(::getsockname(holder, generic, &size), "getsockname");
  return ntohs(address.sin_port);
}

}  // namespace dynpool::test
