#include "dynpool/detail/recycled.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <utility>

#include "platform/cache.hpp"
#include "platform/mutex.hpp"

namespace dynpool::detail {
namespace {

// Blocks come in whole cache lines. AddressSanitizer has to see each one being freed.
#if defined(__SANITIZE_ADDRESS__)
constexpr std::size_t size_classes = 0;
#elif defined(__has_feature)
constexpr std::size_t size_classes = __has_feature(address_sanitizer) ? 0 : 6;
#else
constexpr std::size_t size_classes = 6;
#endif
constexpr std::size_t batch = 32;

template <std::size_t Capacity>
struct Stack {
  /// Moves the last batch to `other`, if there is one and it fits.
  template <std::size_t Other>
  void give_batch(Stack<Other>& other) noexcept {
    if (size < batch || other.size + batch > Other) return;
    size -= batch;
    std::copy_n(&blocks[size], batch, &other.blocks[other.size]);
    other.size += batch;
  }
  bool full() const noexcept { return size == Capacity; }

  std::size_t size = 0;
  std::array<void*, Capacity> blocks{};
};

/// Where the threads that free pass blocks to those that allocate. Nobody waits for it: that would
/// be no faster than malloc, and in a forked child it may stay locked.
struct alignas(cache_line) Depot {
  Mutex mutex;
  Stack<32 * batch> stack;
};
constinit std::array<Depot, size_classes> depots;

using Shelves = std::array<Stack<2 * batch>, size_classes>;
constinit thread_local Shelves* own_shelves = nullptr;
constinit thread_local bool shelves_opened = false;

/// Null if there is no memory for them, or the thread is ending.
Shelves* shelves() noexcept {
  if (!std::exchange(shelves_opened, true)) [[unlikely]] {
    struct Closer {
      ~Closer() {
        const std::unique_ptr<Shelves> closed{std::exchange(own_shelves, nullptr)};
        if (!closed) return;
        for (const auto& shelf : *closed) {
          for (void* block : std::span{shelf.blocks}.first(shelf.size)) ::operator delete(block);
        }
      }
    };
    thread_local const Closer closer;
    own_shelves = new (std::nothrow) Shelves;
  }
  return own_shelves;
}

}  // namespace

void* allocate_block(std::size_t size) {
  const std::size_t lines = (size + cache_line - 1) / cache_line;
  if (lines > size_classes) return ::operator new(size);
  if (Shelves* const own = shelves()) {
    auto& shelf = (*own)[lines - 1];
    if (shelf.size == 0) {
      Depot& depot = depots[lines - 1];
      if (const Lock lock{depot.mutex, std::try_to_lock}) depot.stack.give_batch(shelf);
    }
    if (shelf.size > 2) prefetch_to_write(shelf.blocks[shelf.size - 3], size);
    if (shelf.size > 0) return shelf.blocks[--shelf.size];
  }
  return ::operator new(lines * cache_line);
}

void free_block(void* block, std::size_t size) noexcept {
  const std::size_t lines = (size + cache_line - 1) / cache_line;
  if (Shelves* const own = lines <= size_classes ? shelves() : nullptr) {
    auto& shelf = (*own)[lines - 1];
    if (shelf.full()) {
      Depot& depot = depots[lines - 1];
      if (const Lock lock{depot.mutex, std::try_to_lock}) shelf.give_batch(depot.stack);
    }
    if (shelf.full()) {
      while (shelf.size > batch) ::operator delete(shelf.blocks[--shelf.size]);
    }
    shelf.blocks[shelf.size++] = block;
    return;
  }
  ::operator delete(block);
}

}  // namespace dynpool::detail
