#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "support/process_local.hpp"

namespace dynpool::support {

/// A std::jthread that is a good guest: it has a name, takes no asynchronous signal, and logs what
/// its body throws. The destructor requests a stop and joins; in a forked child it just returns.
///
/// Keep whatever the body waits on, a condition variable above all, in a ProcessLocal.
class ServiceThread {
 public:
  /// No thread.
  ServiceThread();

  /// `name` is cut to 15 bytes. Throws std::system_error if the thread cannot be started.
  ServiceThread(std::string name, std::function<void(std::stop_token)> body);
  ServiceThread(ServiceThread&& other) noexcept;
  ServiceThread& operator=(ServiceThread&& other) noexcept;
  ServiceThread(const ServiceThread&) = delete;
  ServiceThread& operator=(const ServiceThread&) = delete;
  ~ServiceThread();

 private:
  class Running;

  ProcessLocal<Running> running_;
};

/// Starts such a thread and lets it go, for a call that nothing can interrupt.
void start_detached(std::string name, std::function<void()> body);

}  // namespace dynpool::support
