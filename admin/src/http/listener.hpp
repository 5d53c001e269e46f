#pragma once

#include <string>

#include "support/descriptor.hpp"

namespace dynpool::http {

/// A listening socket that can still accept when the process has run out of descriptors.
class Listener {
 public:
  /// Throws std::runtime_error, naming the address and the cause.
  Listener(const std::string& host, int port);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  int fd() const { return socket_.get(); }
  int port() const { return port_; }
  bool on_loopback() const { return on_loopback_; }

  /// The next connection; or none, with errno set.
  support::Descriptor accept() const;

  /// Holds one descriptor in reserve, if it does not already and there is one to be had.
  void reserve_descriptor();
  /// Frees it for accept(). Returns false if none was held.
  bool release_descriptor();

 private:
  void bind_and_listen(const std::string& host, int port);

  support::Descriptor socket_;
  support::Descriptor reserve_;
  int port_ = 0;
  bool on_loopback_ = false;
};

}  // namespace dynpool::http
