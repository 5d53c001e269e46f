#pragma once

#include <concepts>
#include <utility>

namespace dynpool::detail {

/// Owns one count of an object that has retain() and release().
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(const Ref& other) noexcept : Ref{share(other.get())} {}
  Ref(Ref&& other) noexcept : object_{other.leak()} {}
  template <class Derived>
    requires std::convertible_to<Derived*, T*>
  Ref(Ref<Derived> other) noexcept : object_{other.leak()} {}  // NOLINT(*-explicit-*)
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_ != nullptr) object_->release();
  }

  /// A new object is born with one count.
  template <class... Args>
  static Ref make(Args&&... args) {
    return adopt(new T(std::forward<Args>(args)...));
  }
  /// Takes over a count that was leaked.
  static Ref adopt(T* object) noexcept {
    Ref ref;
    ref.object_ = object;
    return ref;
  }
  /// Adds a count.
  static Ref share(T* object) noexcept {
    if (object != nullptr) object->retain();
    return adopt(object);
  }
  /// Gives up the object but not its count.
  T* leak() noexcept { return std::exchange(object_, nullptr); }

  T* get() const noexcept { return object_; }
  T* operator->() const noexcept { return object_; }
  T& operator*() const noexcept { return *object_; }
  explicit operator bool() const noexcept { return object_ != nullptr; }

 private:
  T* object_ = nullptr;
};

}  // namespace dynpool::detail
