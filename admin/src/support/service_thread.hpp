#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <thread>

#include "support/process_local.hpp"

namespace dynpool::support {

/// A std::jthread that is a good guest: it has a name, takes no asynchronous signal, and logs what
/// its body throws. The destructor requests a stop and joins; in a forked child it just returns.
///
/// Keep whatever the body waits on, a condition variable above all, in a ProcessLocal.
class ServiceThread {
 public:
  /// No thread.
  ServiceThread() = default;

  /// `name` is cut to 15 bytes. Throws std::system_error if the thread cannot be started.
  ServiceThread(std::string name, std::function<void(std::stop_token)> body);

 private:
  ProcessLocal<std::jthread> thread_;
};

}  // namespace dynpool::support
