#include "http/client_socket.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <future>
#include <memory>
#include <system_error>

#include "support/service_thread.hpp"

namespace dynpool::http {
namespace {

ClientError socket_failure(const std::string& what, int error) {
  return ClientError{what + ": " + std::generic_category().message(error)};
}

}  // namespace

ClientSocket::ClientSocket(const ClientRequest& request, const std::stop_token& stop)
    : timeout_{request.timeout},
      idle_timeout_{request.idle_timeout},
      deadline_{after(std::chrono::steady_clock::now(), timeout_)},
      on_stop_{stop, [this] { stopped_.signal(); }} {
  if (stop.stop_requested()) throw ClientError{"stopped"};
  const Addresses addresses = look_up(request.url);
  int error = 0;
  for (const addrinfo* address = addresses.get(); address != nullptr; address = address->ai_next) {
    error = connect_to(*address);
    if (error == 0) return;
  }
  throw socket_failure("cannot connect", error);
}

Addresses ClientSocket::look_up(const Url& url) {
  if (is_ip_address(url.host)) return resolve(url.host, url.port);
  // Nothing interrupts getaddrinfo, so it gets a thread that can be left behind.
  const auto done = std::make_shared<Wakeup>();
  const auto task = std::make_shared<std::packaged_task<Addresses()>>(
      [host = url.host, port = url.port] { return resolve(host, port); });
  std::future<Addresses> result = task->get_future();
  support::start_detached("dynpool-dns", [task, done] {
    (*task)();
    done->signal();
  });
  wait(done->fd(), POLLIN);
  try {
    return result.get();
  } catch (const std::runtime_error& error) {
    throw ClientError{std::string{"cannot look up the host: "} + error.what()};
  }
}

int ClientSocket::connect_to(const addrinfo& address) {
  socket_ = open_socket(address);
  if (!socket_) return errno;
  const int on = 1;
  setsockopt(socket_.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  if (connect(socket_.get(), address.ai_addr, address.ai_addrlen) == 0) return 0;
  if (errno != EINPROGRESS) return errno;
  // An address that never answers must leave time for the next.
  const Duration patience = address.ai_next == nullptr ? idle_timeout_ : std::chrono::seconds{2};
  if (!ready_within(patience, socket_.get(), POLLOUT)) return ETIMEDOUT;
  int error = 0;
  socklen_t size = sizeof error;
  getsockopt(socket_.get(), SOL_SOCKET, SO_ERROR, &error, &size);
  return error;
}

std::size_t ClientSocket::read(std::span<char> buffer) {
  while (true) {
    wait(socket_.get(), POLLIN);
    const ssize_t size = recv(socket_.get(), buffer.data(), buffer.size(), 0);
    if (size >= 0) return static_cast<std::size_t>(size);
    if (errno != EAGAIN) throw socket_failure("cannot receive", errno);
  }
}

void ClientSocket::write(std::string_view bytes) {
  while (!bytes.empty()) {
    wait(socket_.get(), POLLOUT);
    const ssize_t size = send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (size < 0 && errno != EAGAIN) throw socket_failure("cannot send", errno);
    if (size > 0) bytes.remove_prefix(static_cast<std::size_t>(size));
  }
}

bool ClientSocket::ready_within(Duration patience, int fd, short events) {
  const TimePoint until = after(std::chrono::steady_clock::now(), patience);
  while (true) {
    std::array<pollfd, 2> polled{{{stopped_.fd(), POLLIN, 0}, {fd, events, 0}}};
    poll(polled.data(), polled.size(), poll_timeout(std::min(until, deadline_)));
    const TimePoint now = std::chrono::steady_clock::now();
    if (polled[0].revents != 0) throw ClientError{"stopped"};
    if (now >= deadline_) throw ClientError{"timed out after " + format_duration(timeout_)};
    if (polled[1].revents != 0) return true;
    if (now >= until) return false;
  }
}

void ClientSocket::wait(int fd, short events) {
  if (!ready_within(idle_timeout_, fd, events)) {
    throw ClientError{"nothing was heard for " + format_duration(idle_timeout_)};
  }
}

}  // namespace dynpool::http
