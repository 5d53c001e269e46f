#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <ctime>

#include "dynpool/duration.hpp"

namespace dynpool::detail {

using FutexWord = std::atomic<std::uint32_t>;

/// Sleeps while `word` holds `expected`. May return early for no reason.
inline void futex_wait(FutexWord& word, std::uint32_t expected,
                       Duration timeout = Duration::max()) noexcept {
  if (timeout <= Duration::zero()) return;
  const timespec relative{timeout.count() / std::nano::den, timeout.count() % std::nano::den};
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, expected,
          timeout == Duration::max() ? nullptr : &relative);
}

/// `word` is only an address here and may have been freed: at worst a stranger wakes early.
inline void futex_wake(const FutexWord* word, int sleepers) noexcept {
  syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, sleepers);
}

}  // namespace dynpool::detail
