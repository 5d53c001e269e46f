#pragma once

#include <unistd.h>

#include <memory>

namespace dynpool::support {

/// Deletes an object only in the process that made it.
class DeleteUnlessForked {
 public:
  template <class T>
  void operator()(T* object) const {
    if (getpid() == owner_) std::default_delete<T>{}(object);
  }

 private:
  pid_t owner_ = getpid();
};

/// Owns state that threads share. A forked child has none of those threads, so it would wait
/// forever on their locks and condition variables: there the state is leaked instead.
template <class T>
using ProcessLocal = std::unique_ptr<T, DeleteUnlessForked>;

}  // namespace dynpool::support
