#pragma once

#include <signal.h>

#include <string_view>

// What every thread that dynpool starts needs, in core and in admin.

namespace dynpool::detail {

/// A thread inherits its creator's mask, so blocking around its creation leaves no gap.
class AsyncSignalsBlocked {
 public:
  AsyncSignalsBlocked() noexcept;
  AsyncSignalsBlocked(const AsyncSignalsBlocked&) = delete;
  AsyncSignalsBlocked& operator=(const AsyncSignalsBlocked&) = delete;
  ~AsyncSignalsBlocked();

 private:
  sigset_t earlier_{};
};

/// Cuts the name to the kernel's 15 bytes.
void set_thread_name(std::string_view name) noexcept;

}  // namespace dynpool::detail
