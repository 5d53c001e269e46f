#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "http/message.hpp"

namespace dynpool::http {

inline constexpr std::size_t max_head_bytes = std::size_t{16} << 10U;
inline constexpr std::size_t max_body_bytes = std::size_t{64} << 10U;
inline constexpr std::size_t max_target_bytes = 4096;
inline constexpr std::size_t max_path_bytes = 256;
inline constexpr std::size_t max_headers = 100;

/// A whole request, within the limits, whose target is yet to be decoded.
struct RawRequest {
  std::string method = "GET";
  std::string target = "/";
  Fields headers{};
  std::string body{};
};

/// Collects one request from bytes as they arrive, in linear time and bounded memory.
///
/// cpp-httplib cannot be given this job. It holds a thread for as long as a client dawdles, and
/// older versions bound neither headers nor chunked or compressed bodies, and overflow their stack
/// on a long Range header before any handler has seen it.
class RequestReader {
 public:
  /// Returns whether the request is now whole; bytes after its end are ignored. Throws a Problem.
  bool feed(std::string_view bytes);

  /// True, once, if the client waits to be told "100 Continue".
  bool take_expectation() { return std::exchange(expects_continue_, false); }

  RawRequest take_request() { return std::move(request_); }

 private:
  enum class Part : std::uint8_t {
    request_line,
    header,
    body,
    chunk_size,
    chunk,
    chunk_end,
    trailer,
    done,
  };

  std::size_t take_content(std::string_view bytes);
  std::size_t take_line(std::string_view bytes);
  Part after_line(std::string_view line);
  Part after_request_line(std::string_view line);
  Part after_header(std::string_view line);
  Part after_head();
  /// Sets how much content comes next, and returns whether that is any.
  bool expect_content(std::string_view size, int base);

  RawRequest request_;
  Part part_ = Part::request_line;
  std::string line_;
  /// What is left for all lines: the head's, and then those that frame chunks.
  std::size_t line_budget_ = max_head_bytes;
  std::size_t header_count_ = 0;
  std::size_t content_left_ = 0;
  bool expects_continue_ = false;
};

}  // namespace dynpool::http
