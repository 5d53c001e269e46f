#pragma once

#include <cstdint>

// The test program replaces operator new, to count and to fail allocations.

namespace dynpool::test {

/// Allocated and not yet freed, by all threads.
std::int64_t live_bytes();

/// How many allocations this thread has made.
std::int64_t allocations_here();

/// While it lives, this thread's allocations fail once `spared` more have succeeded.
class FailingAllocations {
 public:
  explicit FailingAllocations(std::int64_t spared);
  FailingAllocations(const FailingAllocations&) = delete;
  FailingAllocations& operator=(const FailingAllocations&) = delete;
  ~FailingAllocations();
};

}  // namespace dynpool::test
