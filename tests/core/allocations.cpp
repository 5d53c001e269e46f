#include "core/allocations.hpp"

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

namespace dynpool::test {
namespace {

std::atomic<std::int64_t> bytes_in_use{0};
thread_local std::int64_t allocations_made = 0;
thread_local std::int64_t allocation_limit = INT64_MAX;

void* counted_allocate(std::size_t size, std::size_t alignment = alignof(std::max_align_t)) {
  void* block = nullptr;
  if (allocations_made >= allocation_limit ||
      posix_memalign(&block, std::max(alignment, sizeof block), size) != 0) {
    throw std::bad_alloc{};
  }
  ++allocations_made;
  bytes_in_use.fetch_add(static_cast<std::int64_t>(malloc_usable_size(block)),
                         std::memory_order_relaxed);
  return block;
}

void counted_free(void* block) {
  bytes_in_use.fetch_sub(static_cast<std::int64_t>(malloc_usable_size(block)),
                         std::memory_order_relaxed);
  std::free(block);
}

}  // namespace

std::int64_t live_bytes() { return bytes_in_use; }
std::int64_t allocations_here() { return allocations_made; }

FailingAllocations::FailingAllocations(std::int64_t spared) {
  allocation_limit = allocations_made + spared;
}
FailingAllocations::~FailingAllocations() { allocation_limit = INT64_MAX; }

}  // namespace dynpool::test

// Weak, because ThreadSanitizer insists on its own; the tests that need these are then skipped.
// NOLINTBEGIN(*-inconsistent-declaration-parameter-name)
[[gnu::weak]] void* operator new(std::size_t size) { return dynpool::test::counted_allocate(size); }
[[gnu::weak]] void* operator new(std::size_t size, std::align_val_t alignment) {
  return dynpool::test::counted_allocate(size, static_cast<std::size_t>(alignment));
}
[[gnu::weak]] void* operator new(std::size_t size, const std::nothrow_t&) noexcept try {
  return dynpool::test::counted_allocate(size);
} catch (const std::bad_alloc&) {
  return nullptr;
}
[[gnu::weak]] void operator delete(void* block) noexcept { dynpool::test::counted_free(block); }
[[gnu::weak]] void operator delete(void* block, std::size_t) noexcept {
  dynpool::test::counted_free(block);
}
[[gnu::weak]] void operator delete(void* block, std::align_val_t) noexcept {
  dynpool::test::counted_free(block);
}
[[gnu::weak]] void operator delete(void* block, std::size_t, std::align_val_t) noexcept {
  dynpool::test::counted_free(block);
}
// NOLINTEND(*-inconsistent-declaration-parameter-name)
