#include "dynpool/detail/coroutine_jobs.hpp"
#include "futures/cascade.hpp"

namespace dynpool::detail {

/// A call of Resumption::start() that is under way. A job that has run elsewhere may be gone by
/// now, and another have its address, so the two know each other only if each points to the other.
struct Resumption::Start {
  const Resumption* job;
  bool came_straight_back = false;

  static constinit thread_local Start* innermost;
};
constinit thread_local Resumption::Start* Resumption::Start::innermost = nullptr;

bool Resumption::start(Ref<Resumption> self, const Ref<Job>& source) noexcept {
  Start start{self.get()};
  self->start_ = &start;
  Start* const outer = std::exchange(Start::innermost, &start);
  if (source) {
    self->follow(source);
  } else {
    dispatch(std::move(self));
  }
  Start::innermost = outer;
  return !start.came_straight_back;
}

void Resumption::source_settled(Ref<Job> self, Job& /*source*/) noexcept {
  dispatch(std::move(self));
}

void Resumption::invoke() {
  const std::coroutine_handle<> coroutine = std::exchange(coroutine_, nullptr);
  if (Start* const start = Start::innermost; start == start_ && start->job == this) {
    start->came_straight_back = true;
  } else {
    coroutine.resume();
  }
}

void Resumption::discard() noexcept {
  exchange_source({});
  if (!coroutine_) forget_context();
}

void Resumption::conclude(Ref<Job> self) noexcept {
  if (!coroutine_) return;
  failed_ = self;
  const FreshCascade cascade;
  const ContextScope scope{bindings};
  invoke();
  forget_context();
}

}  // namespace dynpool::detail
