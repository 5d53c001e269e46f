#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "fleet/config.hpp"
#include "fleet/messages.hpp"

namespace dynpool::fleet {

/// Carries requests to etcd's JSON gateway. It keeps to one member until that fails, and logs in
/// whenever it has to. Thread-safe. Every call throws EtcdError.
class Gateway {
 public:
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
