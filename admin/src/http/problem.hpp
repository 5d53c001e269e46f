#pragma once

#include <stdexcept>
#include <string>

#include "http/message.hpp"

namespace dynpool::http {

/// A refusal. Thrown by a handler, it is answered as an RFC 9457 problem document:
/// {"type", "title", "status", "detail"} and, if one is at fault, "field".
class Problem : public std::runtime_error {
 public:
  Problem(int status, const std::string& detail, const std::string& field = {});

  int status() const noexcept { return status_; }
  Response response() const;

 private:
  int status_;
  std::runtime_error field_;  // A string that can be copied without throwing.
};

}  // namespace dynpool::http
