// A program of its own, since counting allocations would slow the timed rows.

#include <atomic>
#include <cstdlib>
#include <new>

#include "executors/dynpool_adapter.hpp"
#include "executors/workloads/throughput.hpp"

namespace {

std::atomic<std::int64_t> allocations;

void* counted(void* memory) {
  if (memory == nullptr) throw std::bad_alloc{};
  allocations.fetch_add(1, std::memory_order_relaxed);
  return memory;
}

}  // namespace

// Out of line, or g++ takes the pairing of new with free for a mistake.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
[[gnu::noinline]] void* operator new(std::size_t size) { return counted(std::malloc(size)); }
[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
  return counted(std::aligned_alloc(static_cast<std::size_t>(alignment), size));
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::align_val_t) noexcept {
  std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t, std::align_val_t) noexcept {
  std::free(memory);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace dynpool::bench {
namespace {

/// The mean number of allocations in `call(pool)`, on all threads, once the pool is warm.
template <class Call>
Figures allocations_in(Call call) {
  constexpr int calls = 20'000;
  DynPool pool{Shape{}};
  for (int i = 0; i < calls; ++i) call(pool);
  const std::int64_t before = allocations;
  for (int i = 0; i < calls; ++i) call(pool);
  return {{"allocations", static_cast<double>(allocations - before) / calls}};
}

void post_and_wait(DynPool& pool) {
  pool.post(CapturingTask<40>{});
  Tally::await_briefly(1);
}

void post_without_pause(DynPool& pool) { pool.post(CapturingTask<40>{}); }

void submit_and_wait(DynPool& pool) { submit_one(pool).get(); }

}  // namespace

std::vector<Case> cases() {
  return {{"allocations/post",
           "dynpool",
           [] { return allocations_in(post_and_wait); },
           {at_most(0, "allocations")}},
          // A queue that deepens has to get its memory from somewhere.
          {"allocations/flood", "dynpool", [] { return allocations_in(post_without_pause); }},
          {"allocations/submit",
           "dynpool",
           [] { return allocations_in(submit_and_wait); },
           {at_most(1, "allocations")}}};
}

}  // namespace dynpool::bench
