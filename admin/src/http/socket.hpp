#pragma once

#include <netdb.h>

#include <memory>
#include <string>

#include "dynpool/duration.hpp"
#include "support/descriptor.hpp"

// The system calls that the server and the client share.
namespace dynpool::http {

using Addresses = std::shared_ptr<const addrinfo>;

/// The stream addresses of a host, as a list. May block. Throws std::runtime_error.
Addresses resolve(const std::string& host, int port);

/// A socket for this address that neither blocks nor survives an exec; or none, with errno set.
support::Descriptor open_socket(const addrinfo& address);

/// Whether `host` is an IPv4 or IPv6 address, as opposed to a name.
bool is_ip_address(const std::string& host);

/// Whether `host` is "localhost" or an address of the loopback interface.
bool is_loopback(const std::string& host);

/// The timeout that makes poll() return at `deadline`, or never if that is TimePoint::max().
int poll_timeout(TimePoint deadline);

/// Lets any thread end a poll().
class Wakeup {
 public:
  /// Throws std::system_error.
  Wakeup();

  /// Readable from signal() until clear().
  int fd() const { return event_.get(); }
  void signal() const;
  void clear() const;

 private:
  support::Descriptor event_;
};

}  // namespace dynpool::http
