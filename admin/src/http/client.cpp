#include "http/client.hpp"

#include <system_error>

#include "http/client_socket.hpp"
#include "http/codec.hpp"
#include "http/tls.hpp"

namespace dynpool::http {

Response fetch(const ClientRequest& request, const std::stop_token& stop) try {
  ClientSocket socket{request, stop};
  const Wire wire{.read = std::bind_front(&ClientSocket::read, &socket),
                  .write = std::bind_front(&ClientSocket::write, &socket)};
  return exchange(request, request.url.tls ? secure(wire, request.url.host, request.tls) : wire);
} catch (const std::system_error& error) {  // Out of descriptors or threads.
  throw ClientError{error.what()};
}

}  // namespace dynpool::http
