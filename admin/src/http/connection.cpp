#include "http/connection.hpp"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <string_view>
#include <utility>

#include "http/codec.hpp"

namespace dynpool::http {

Connection::Connection(support::Descriptor socket, Duration timeout)
    : socket_{std::move(socket)}, timeout_{timeout} {
  enter(Phase::reading, timeout_);
}

pollfd Connection::interest() const {
  if (phase_ == Phase::handling) return {.fd = -1, .events = 0, .revents = 0};
  const auto events = phase_ == Phase::writing ? short{POLLOUT} : short{POLLIN};
  return {.fd = socket_.get(), .events = events, .revents = 0};
}

std::optional<RawRequest> Connection::advance() {
  if (phase_ == Phase::reading || phase_ == Phase::lingering) return read();
  if (phase_ == Phase::writing) write();
  return std::nullopt;
}

void Connection::send(std::string response) {
  output_ = std::move(response);
  enter(Phase::writing, timeout_);
  write();
}

void Connection::expire() {
  if (phase_ == Phase::reading) {
    send(refuse({408, "the request did not arrive within " + format_duration(timeout_)}));
  } else {
    phase_ = Phase::closed;
  }
}

std::optional<RawRequest> Connection::read() {
  std::array<char, max_head_bytes> buffer{};
  const ssize_t size = recv(socket_.get(), buffer.data(), buffer.size(), 0);
  close_unless_busy(size);
  if (size <= 0 || phase_ == Phase::lingering) return std::nullopt;
  try {
    if (reader_.feed({buffer.data(), static_cast<std::size_t>(size)})) {
      enter(Phase::handling, Duration::max());
      return reader_.take_request();
    }
    if (reader_.take_expectation()) {
      constexpr std::string_view go_on = "HTTP/1.1 100 Continue\r\n\r\n";
      close_unless_busy(::send(socket_.get(), go_on.data(), go_on.size(), MSG_NOSIGNAL));
    }
  } catch (const Problem& problem) {
    send(refuse(problem));
  }
  return std::nullopt;
}

void Connection::write() {
  const std::string_view rest = std::string_view{output_}.substr(sent_);
  const ssize_t size = ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
  close_unless_busy(size);
  if (size <= 0) return;
  sent_ += static_cast<std::size_t>(size);
  if (sent_ == output_.size()) {
    std::string{}.swap(output_);
    shutdown(socket_.get(), SHUT_WR);
    enter(Phase::lingering, std::chrono::seconds{2});
  }
}

void Connection::enter(Phase phase, Duration time_allowed) {
  phase_ = phase;
  deadline_ = after(std::chrono::steady_clock::now(), time_allowed);
}

void Connection::close_unless_busy(ssize_t result) {
  if (result == 0 || (result < 0 && errno != EAGAIN)) phase_ = Phase::closed;
}

}  // namespace dynpool::http
