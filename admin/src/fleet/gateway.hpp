#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>

#include "fleet/config.hpp"
#include "json/node.hpp"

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

/// Carries requests to etcd's JSON gateway. It keeps to one member until that fails, and logs in
/// whenever it has to. Thread-safe. Every call throws EtcdError.
class Gateway {
 public:
  /// The most that one reply, or one message of a stream, may have.
  static constexpr std::size_t max_message_bytes = std::size_t{8} << 20;

  explicit Gateway(Connection connection);

  /// Asks each member in turn until one answers, so a request may take effect more than once.
  json::Json call(std::string_view method, const json::Json& request, const std::stop_token& stop);

  /// Hands `receive` each message for as long as `length`. It fails as soon as any call gives up
  /// on its member, because a member that is cut off may keep a stream open and say nothing.
  void stream(std::string_view method, const json::Json& request, Duration length,
              const std::function<void(const json::Node&)>& receive, const std::stop_token& stop);

 private:
  http::ClientRequest request_to(std::size_t member, std::string_view method,
                                 const json::Json& body, const std::string& token) const;
  json::Json ask(std::size_t member, std::string_view method, const json::Json& request,
                 const std::stop_token& stop);
  std::string log_in(std::size_t member, const std::stop_token& stop);
  void give_up_on(std::size_t member);

  const Connection connection_;

  std::mutex mutex_;
  std::size_t member_;
  /// Stopped when `member_` moves on.
  std::stop_source tenure_;
  /// None until a user has logged in.
  std::optional<std::string> token_;
};

}  // namespace dynpool::fleet
