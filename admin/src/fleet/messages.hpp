#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "json/node.hpp"

// What etcd's JSON gateway sends, apart from the connections that carry it.
namespace dynpool::fleet {

/// etcd could not be reached, or did not do as asked. The message holds no secret.
class EtcdError : public std::runtime_error {
 public:
  /// The gRPC status codes that are told apart.
  enum class Code : std::uint8_t {
    invalid_argument = 3,
    not_found = 5,
    permission_denied = 7,
    failed_precondition = 9,
    out_of_range = 11,
    /// Also stands for every other failure that the next member might not have.
    unavailable = 14,
    unauthenticated = 16,
  };

  explicit EtcdError(const std::string& message, Code code = Code::unavailable)
      : std::runtime_error{message}, code_{code} {}

  Code code() const { return code_; }

 private:
  Code code_;
};

/// The most that one reply, or one message of a stream, may have.
inline constexpr std::size_t max_message_bytes = std::size_t{8} << 20;
inline constexpr std::size_t max_message_values = 100'000;

/// A message without its wrapping. Throws EtcdError if it is an error, or is not etcd's. Only
/// with `may_quote` does that show the text.
json::Json read_message(std::string_view text, bool may_quote = true);

/// Cuts a stream, which comes in pieces of any size, into messages. Throws EtcdError.
class MessageSplitter {
 public:
  void feed(std::string_view piece, const std::function<void(const json::Node&)>& receive);

  /// What has come since the last line end.
  const std::string& rest() const { return line_; }

 private:
  std::string line_;
};

}  // namespace dynpool::fleet
