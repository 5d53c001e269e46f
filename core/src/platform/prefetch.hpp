#pragma once

namespace dynpool::detail {

/// Starts to fetch a cache line that is about to be written. Any address is safe.
inline void prefetch_to_write(const void* address) noexcept {
#if defined(__x86_64__)
  // The builtin would fetch it only for reading, unless the user passed -mprfchw.
  asm("prefetchw (%0)" : : "r"(address));
#else
  __builtin_prefetch(address, 1);
#endif
}

}  // namespace dynpool::detail
