#pragma once

#include <atomic>
#include <memory>
#include <utility>
#include <vector>

#include "dynpool/detail/ref.hpp"

namespace dynpool {
namespace detail {

/// The values of all context variables that are bound. Immutable once shared.
class Bindings {
 public:
  /// The calling thread's, or null.
  static const Bindings* current() noexcept { return current_; }
  /// Makes `next` the calling thread's and returns what was.
  static Ref<const Bindings> exchange(Ref<const Bindings> next) noexcept {
    return Ref<const Bindings>::adopt(std::exchange(current_, next.leak()));
  }

  /// The calling thread's value of one variable, or null.
  static const void* find(const void* variable) noexcept;
  /// The calling thread's bindings with one variable set.
  static Ref<const Bindings> with(const void* variable, std::shared_ptr<const void> value);

  void retain() const noexcept { count_.fetch_add(1, std::memory_order_relaxed); }
  void release() const noexcept;

 private:
  static constinit thread_local const Bindings* current_;

  mutable std::atomic<int> count_{1};
  std::vector<std::pair<const void*, std::shared_ptr<const void>>> values_;
};

}  // namespace detail

/// Keeps a context in force on this thread, and restores the earlier one when it ends.
class [[nodiscard]] ContextScope {
 public:
  explicit ContextScope(detail::Ref<const detail::Bindings> bindings) noexcept
      : earlier_{detail::Bindings::exchange(std::move(bindings))} {}
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope() { detail::Bindings::exchange(std::move(earlier_)); }

 private:
  detail::Ref<const detail::Bindings> earlier_;
};

/// A thread-local that follows tasks: each sees the value that was bound where it was submitted.
/// The value is shared between threads, and so is const.
template <class T>
class ContextVar {
 public:
  constexpr ContextVar() = default;
  ContextVar(const ContextVar&) = delete;
  ContextVar& operator=(const ContextVar&) = delete;
  ~ContextVar() = default;

  ContextScope bind(T value) const {
    return ContextScope{detail::Bindings::with(this, std::make_shared<const T>(std::move(value)))};
  }

  /// Null if unbound. Valid until the scope or task that brought the value ends.
  const T* get() const noexcept { return static_cast<const T*>(detail::Bindings::find(this)); }
};

}  // namespace dynpool
