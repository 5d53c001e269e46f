#include "dynpool/detail/recycled.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "platform/cache.hpp"
#include "platform/mutex.hpp"

namespace dynpool::detail {
namespace {

// AddressSanitizer has to see each block being freed.
#if defined(__SANITIZE_ADDRESS__)
constexpr bool recycles = false;
#elif defined(__has_feature)
constexpr bool recycles = !__has_feature(address_sanitizer);
#else
constexpr bool recycles = true;
#endif

/// The sizes in which blocks come, in cache lines.
constexpr std::array<std::size_t, 14> kinds{1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 48, 72, 128};
constexpr std::size_t largest_block = recycles ? kinds.back() * cache_line : 0;
constexpr std::size_t largest_batch = 32;

std::size_t kind_of(std::size_t size) noexcept {
  static constexpr auto by_lines = [] {
    std::array<std::uint8_t, kinds.back() + 1> table{};
    for (std::size_t lines = 0; lines < table.size(); ++lines) {
      table[lines] = static_cast<std::uint8_t>(
          std::ranges::count_if(kinds, [&](std::size_t kind) { return kind < lines; }));
    }
    return table;
  }();
  return by_lines[(size + cache_line - 1) / cache_line];
}

/// How many blocks change hands at once: fewer of the large ones, so that little memory lies idle.
/// Of each kind, a thread keeps at most 64 KiB and the depot 1 MiB.
constexpr std::size_t batch_of(std::size_t kind) noexcept {
  return std::min(largest_batch, 512 / kinds[kind]);
}

/// Free blocks of one kind.
template <std::size_t Batches>
struct Stack {
  /// Moves the last batch to `other`, if there is one and it fits.
  template <std::size_t Other>
  void give(std::size_t batch, Stack<Other>& other) noexcept {
    if (size < batch || other.size + batch > Other * batch) return;
    size -= batch;
    std::copy_n(&blocks[size], batch, &other.blocks[other.size]);
    other.size += batch;
  }
  void shrink_to(std::size_t kept) noexcept {
    while (size > kept) ::operator delete(blocks[--size]);
  }

  std::size_t size = 0;
  std::array<void*, Batches * largest_batch> blocks{};
};

/// Where the threads that free pass blocks to those that allocate. Nobody waits for it: that would
/// be no faster than malloc, and in a forked child it may stay locked.
struct alignas(cache_line) Depot {
  Mutex mutex;
  Stack<32> stack;
};
constinit std::array<Depot, kinds.size()> depots;

/// A thread's own blocks of one kind.
struct Shelf : Stack<2> {
  explicit Shelf(std::size_t kind) : batch{batch_of(kind)} {}

  std::size_t batch;
};
constinit thread_local std::array<Shelf*, kinds.size()> shelves{};
constinit thread_local bool shelves_closed = false;

/// Null if there is no memory for it, or the thread is ending.
Shelf* shelf_for(std::size_t kind) noexcept {
  if (shelves[kind] != nullptr || shelves_closed) return shelves[kind];
  struct Closer {
    ~Closer() {
      shelves_closed = true;
      for (Shelf*& shelf : shelves) {
        if (shelf != nullptr) shelf->shrink_to(0);
        delete std::exchange(shelf, nullptr);
      }
    }
  };
  thread_local const Closer closer;
  return shelves[kind] = new (std::nothrow) Shelf{kind};
}

[[gnu::noinline]] void* restock_and_allocate(std::size_t kind) {
  if (Shelf* const shelf = shelf_for(kind)) {
    Depot& depot = depots[kind];
    if (const Lock lock{depot.mutex, std::try_to_lock}) depot.stack.give(shelf->batch, *shelf);
    if (shelf->size > 0) return shelf->blocks[--shelf->size];
  }
  return ::operator new(kinds[kind] * cache_line);
}

[[gnu::noinline]] void make_room_and_free(void* block, std::size_t kind) noexcept {
  Shelf* const shelf = shelf_for(kind);
  if (shelf == nullptr) return ::operator delete(block);
  Depot& depot = depots[kind];
  if (const Lock lock{depot.mutex, std::try_to_lock}) shelf->give(shelf->batch, depot.stack);
  shelf->shrink_to(shelf->batch);
  shelf->blocks[shelf->size++] = block;
}

}  // namespace

void* allocate_block(std::size_t size) {
  if (size > largest_block) return ::operator new(size);
  const std::size_t kind = kind_of(size);
  Shelf* const shelf = shelves[kind];
  if (shelf == nullptr || shelf->size == 0) return restock_and_allocate(kind);
  if (shelf->size > 2) {
    prefetch_to_write(shelf->blocks[shelf->size - 3], std::min(size, 6 * cache_line));
  }
  return shelf->blocks[--shelf->size];
}

void free_block(void* block, std::size_t size) noexcept {
  if (size > largest_block) return ::operator delete(block);
  const std::size_t kind = kind_of(size);
  Shelf* const shelf = shelves[kind];
  if (shelf == nullptr || shelf->size == 2 * shelf->batch) return make_room_and_free(block, kind);
  shelf->blocks[shelf->size++] = block;
}

}  // namespace dynpool::detail
