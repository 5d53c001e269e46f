#include "fleet/messages.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "support/text.hpp"

namespace dynpool::fleet {
namespace {

std::string excerpt(std::string_view text) {
  return support::printable(support::shorten(support::trim(text), 200));
}

EtcdError not_etcds(std::string_view text, bool may_quote) {
  return EtcdError{"the reply is not etcd's" + (may_quote ? ": " + excerpt(text) : "")};
}

/// A call's error has its parts at the top, and a stream's has them under "error". Since etcd 3.6
/// the first has no "error" beside them, and the second says "code" for "grpc_code".
[[noreturn]] void throw_error_in(const json::Node& message) {
  using enum EtcdError::Code;
  constexpr std::array final_codes{invalid_argument,    not_found,    permission_denied,
                                   failed_precondition, out_of_range, unauthenticated};
  const auto inner = message.find("error");
  const json::Node error = inner && inner->value().is_object() ? *inner : message;
  const auto code = static_cast<EtcdError::Code>(
      error.at(error.find("grpc_code") ? "grpc_code" : "code").integer(0, 255));
  throw EtcdError{excerpt(error.at("message").text()),
                  std::ranges::count(final_codes, code) > 0 ? code : unavailable};
}

}  // namespace

json::Json read_message(std::string_view text, bool may_quote) {
  try {
    json::Json document = json::parse(text, max_message_bytes, max_message_values);
    const json::Node message{document};
    if (message.find("error") || message.find("code")) throw_error_in(message);
    // etcd leaves out whatever is empty, so only its header tells "no keys" from a stranger's "{}".
    const auto result = message.find("result");
    result.value_or(message).at("header");
    return result ? std::move(document["result"]) : std::move(document);
  } catch (const json::Unreadable&) {
    throw not_etcds(text, may_quote);
  } catch (const json::Invalid&) {
    throw not_etcds(text, may_quote);
  }
}

void MessageSplitter::feed(std::string_view piece,
                           const std::function<void(const json::Node&)>& receive) {
  for (const char byte : piece) {
    if (byte == '\n') {
      const json::Json message = read_message(std::exchange(line_, {}));
      receive(json::Node{message});
    } else if (line_.size() < max_message_bytes) {
      line_ += byte;
    } else {
      throw EtcdError{"a message is too long"};
    }
  }
}

}  // namespace dynpool::fleet
