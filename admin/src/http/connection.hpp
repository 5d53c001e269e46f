#pragma once

#include <poll.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "dynpool/duration.hpp"
#include "http/request_reader.hpp"
#include "support/descriptor.hpp"

namespace dynpool::http {

/// One client of the server, for one request. It never blocks, so a slow client costs no thread.
class Connection {
 public:
  /// In the order in which they are passed.
  enum class Phase : std::uint8_t {
    reading,
    handling,
    writing,
    /// Answered, and discarding input: to close with some unread would reset the connection, and
    /// the client might never see why its request was refused.
    lingering,
    closed,
  };

  /// `timeout` is for reading the request, and again for writing the response.
  Connection(support::Descriptor socket, Duration timeout);

  Phase phase() const { return phase_; }
  TimePoint deadline() const { return deadline_; }
  pollfd interest() const;
  /// The size of the response that it holds.
  std::size_t held_bytes() const { return output_.size(); }

  /// Does what the socket is ready for. Returns the request at the moment it becomes whole.
  std::optional<RawRequest> advance();
  void send(std::string response);
  /// To be called once the deadline has passed.
  void expire();

 private:
  std::optional<RawRequest> read();
  void write();
  void enter(Phase phase, Duration time_allowed);
  void close_unless_busy(ssize_t result);

  support::Descriptor socket_;
  Duration timeout_;
  Phase phase_ = Phase::reading;
  TimePoint deadline_;
  RequestReader reader_;
  std::string output_;
  std::size_t sent_ = 0;
};

}  // namespace dynpool::http
