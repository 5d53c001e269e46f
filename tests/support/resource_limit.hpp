#pragma once

#include <sys/resource.h>

#include "support/check_call.hpp"

namespace dynpool::test {

/// Sets one of this process's soft limits for as long as it lives.
class ResourceLimit {
 public:
  ResourceLimit(int resource, rlim_t value) : resource_{resource} {
    check_call(::getrlimit(resource_, &before_), "getrlimit");
    const rlimit limit{value, before_.rlim_max};
    check_call(::setrlimit(resource_, &limit), "setrlimit");
  }
  ResourceLimit(const ResourceLimit&) = delete;
  ResourceLimit& operator=(const ResourceLimit&) = delete;
  ~ResourceLimit() { ::setrlimit(resource_, &before_); }

 private:
  int resource_;
  rlimit before_{};
};

}  // namespace dynpool::test
