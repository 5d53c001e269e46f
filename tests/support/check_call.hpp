#pragma once

#include <cerrno>
#include <system_error>

namespace dynpool::test {

/// Returns the result of a system call, or throws if it failed.
inline int check_call(int result, const char* call) {
  if (result < 0) throw std::system_error{errno, std::generic_category(), call};
  return result;
}

}  // namespace dynpool::test
