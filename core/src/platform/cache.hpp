#pragma once

#include <cstddef>

namespace dynpool::detail {

inline constexpr std::size_t cache_line = 64;

/// Starts to fetch memory that is about to be written. Any address is safe.
inline void prefetch_to_write(const void* start, std::size_t size = cache_line) noexcept {
  for (std::size_t offset = 0; offset < size; offset += cache_line) {
    const void* const address = static_cast<const std::byte*>(start) + offset;
#if defined(__x86_64__)
    // The builtin would fetch it only for reading, unless the user passed -mprfchw.
    asm("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(address, 1);
#endif
  }
}

}  // namespace dynpool::detail
