#pragma once

#include <cstddef>
#include <new>

namespace dynpool::detail {

void* allocate_block(std::size_t size);
void free_block(void* block, std::size_t size) noexcept;

/// A base for what one thread allocates and another frees, task after task. malloc would make the
/// two contend for a lock each time; these blocks go back in batches.
struct Recycled {
  // NOLINTBEGIN(misc-new-delete-overloads): the matching delete is the sized one
  static void* operator new(std::size_t size) { return allocate_block(size); }
  static void* operator new(std::size_t size, std::align_val_t alignment) {
    return ::operator new(size, alignment);
  }
  // NOLINTEND(misc-new-delete-overloads)
  static void operator delete(void* block, std::size_t size) noexcept { free_block(block, size); }
  static void operator delete(void* block, std::align_val_t alignment) noexcept {
    ::operator delete(block, alignment);
  }
};

}  // namespace dynpool::detail
