#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "http/client.hpp"
#include "http/message.hpp"
#include "http/problem.hpp"
#include "http/request_reader.hpp"

// cpp-httplib speaks HTTP here, over bytes that others carry. No other file knows the library or
// its version, and it never holds a socket or a thread. All of this is thread-safe.
namespace dynpool::http {

/// Decodes `request`, has it answered, and returns the bytes to send back.
std::string respond(RawRequest request, const std::function<Response(const Request&)>& answer);

/// The bytes of a refusal.
std::string refuse(const Problem& problem);

/// The two directions of a connection. Either may throw.
struct Wire {
  /// Returns how much it read: at least one byte, or none at the end.
  std::function<std::size_t(std::span<char>)> read;
  std::function<void(std::string_view)> write;
};

/// Writes `request` and reads its response. Throws ClientError.
Response exchange(const ClientRequest& request, const Wire& wire);

}  // namespace dynpool::http
