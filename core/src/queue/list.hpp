#pragma once

#include <cstdint>

#include "dynpool/detail/ticket.hpp"

namespace dynpool::detail {

/// A doubly linked list of objects that derive from ListNode<T, Tag>. It never allocates, and
/// owns nothing.
template <class T, class Tag = void>
class List {
 public:
  bool empty() const noexcept { return first_ == nullptr; }
  std::int64_t size() const noexcept { return size_; }
  /// Null if there is none.
  T* first() const noexcept { return first_; }
  T* last() const noexcept { return last_; }
  static T* after(T& item) noexcept { return node(item).next; }

  void append(T& item) noexcept {
    node(item) = {last_, nullptr};
    (last_ != nullptr ? node(*last_).next : first_) = &item;
    last_ = &item;
    ++size_;
  }

  void remove(T& item) noexcept {
    const auto [previous, next] = node(item);
    (previous != nullptr ? node(*previous).next : first_) = next;
    (next != nullptr ? node(*next).previous : last_) = previous;
    --size_;
  }

 private:
  static ListNode<T, Tag>& node(T& item) noexcept { return item; }

  T* first_ = nullptr;
  T* last_ = nullptr;
  std::int64_t size_ = 0;
};

}  // namespace dynpool::detail
