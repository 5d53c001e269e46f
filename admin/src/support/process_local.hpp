#pragma once

#include <memory>
#include <utility>

#include "dynpool/detail/birthplace.hpp"

namespace dynpool::support {

/// Deletes an object only in the process that made it.
class DeleteUnlessForked {
 public:
  template <class T>
  void operator()(T* object) const {
    if (!birthplace_.inherited()) std::default_delete<T>{}(object);
  }

 private:
  detail::Birthplace birthplace_;
};

/// Owns state that threads share. A forked child has none of those threads, so it would wait
/// forever on their locks and condition variables: there the state is leaked instead.
template <class T>
using ProcessLocal = std::unique_ptr<T, DeleteUnlessForked>;

template <class T, class... Args>
ProcessLocal<T> make_process_local(Args&&... args) {
  return ProcessLocal<T>{std::make_unique<T>(std::forward<Args>(args)...).release()};
}

}  // namespace dynpool::support
