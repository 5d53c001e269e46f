#include "http/request_reader.hpp"

#include <algorithm>
#include <charconv>

#include "http/problem.hpp"
#include "support/text.hpp"

namespace dynpool::http {
namespace {

Problem over_limit(int status, const std::string& what, std::size_t limit) {
  return {status, what + " is longer than " + std::to_string(limit) + " bytes"};
}

bool is_control(unsigned char c) { return (c < 0x20 && c != '\t') || c == 0x7f; }

bool has_blank(std::string_view text) {
  return text.find_first_of(" \t") != std::string_view::npos;
}

}  // namespace

bool RequestReader::feed(std::string_view bytes) {
  while (!bytes.empty() && part_ != Part::done) {
    const bool in_content = part_ == Part::body || part_ == Part::chunk;
    bytes.remove_prefix(in_content ? take_content(bytes) : take_line(bytes));
  }
  return part_ == Part::done;
}

std::size_t RequestReader::take_content(std::string_view bytes) {
  const std::string_view piece = bytes.substr(0, content_left_);
  request_.body += piece;
  content_left_ -= piece.size();
  if (content_left_ == 0) part_ = part_ == Part::body ? Part::done : Part::chunk_end;
  return piece.size();
}

std::size_t RequestReader::take_line(std::string_view bytes) {
  const std::size_t size = std::min(bytes.find('\n'), bytes.size() - 1) + 1;
  if (size > line_budget_) {
    if (part_ == Part::request_line) throw over_limit(414, "the address", max_target_bytes);
    if (part_ == Part::header) throw over_limit(431, "the request's head", max_head_bytes);
    throw over_limit(413, "the framing of the chunks", max_body_bytes);
  }
  line_budget_ -= size;
  line_ += bytes.substr(0, size);
  if (line_.starts_with('\x16')) throw Problem{400, "this port speaks plain HTTP, not TLS"};
  if (line_.ends_with('\n')) {
    line_.resize(line_.size() - (line_.ends_with("\r\n") ? 2 : 1));
    if (std::ranges::any_of(line_, is_control)) {
      throw Problem{400, "the request has a control character outside its body"};
    }
    part_ = after_line(line_);
    line_.clear();
  }
  return size;
}

RequestReader::Part RequestReader::after_line(std::string_view line) {
  switch (part_) {
    case Part::request_line:
      return line.empty() ? Part::request_line : after_request_line(line);
    case Part::header:
      return line.empty() ? after_head() : after_header(line);
    case Part::chunk_size:
      return expect_content(line.substr(0, line.find(';')), 16) ? Part::chunk : Part::trailer;
    case Part::chunk_end:
      if (!line.empty()) throw Problem{400, "a chunk is longer than it says"};
      return Part::chunk_size;
    default:
      return line.empty() ? Part::done : Part::trailer;
  }
}

RequestReader::Part RequestReader::after_request_line(std::string_view line) {
  const std::size_t first_space = line.find(' ');
  const std::size_t last_space = line.rfind(' ');
  if (first_space == last_space || !(line.ends_with(" HTTP/1.1") || line.ends_with(" HTTP/1.0"))) {
    throw Problem{400, "this is not an HTTP/1.1 request"};
  }
  const std::string_view target = line.substr(first_space + 1, last_space - first_space - 1);
  if (target.size() > max_target_bytes) throw over_limit(414, "the address", max_target_bytes);
  if (target.substr(0, target.find('?')).size() > max_path_bytes) {
    throw over_limit(414, "the path", max_path_bytes);
  }
  if (has_blank(target)) throw Problem{400, "the address has a space in it: write that as %20"};
  request_.method = line.substr(0, first_space);
  request_.target = target;
  return Part::header;
}

RequestReader::Part RequestReader::after_header(std::string_view line) {
  if (++header_count_ > max_headers) {
    throw Problem{431, "the request has more than " + std::to_string(max_headers) + " headers"};
  }
  const std::string_view name = line.substr(0, line.find(':'));
  if (name.empty() || name.size() == line.size() || has_blank(name)) {
    throw Problem{400, "a header is not of the form \"Name: value\""};
  }
  const std::string_view value = support::trim(line.substr(name.size() + 1));
  // Joining repeats, as HTTP allows, makes a second length, host or token invalid.
  const auto [header, is_new] = request_.headers.try_emplace(support::lowercase(name), value);
  if (!is_new) header->second.append(", ").append(value);
  return Part::header;
}

RequestReader::Part RequestReader::after_head() {
  Fields& headers = request_.headers;
  headers.try_emplace("host");  // Access trusts only a request made in this process to have none.
  const auto header = [&](std::string_view name) {
    return support::lowercase(value_of(headers, name));
  };
  if (headers.contains("content-encoding") && header("content-encoding") != "identity") {
    throw Problem{415, "a compressed body is not accepted"};
  }
  expects_continue_ = header("expect") == "100-continue";
  const bool has_length = headers.contains("content-length");
  if (headers.contains("transfer-encoding")) {
    if (has_length || header("transfer-encoding") != "chunked") {
      throw Problem{400, "a body has either a Content-Length or the Transfer-Encoding chunked"};
    }
    line_budget_ = max_body_bytes;
    return Part::chunk_size;
  }
  return has_length && expect_content(header("content-length"), 10) ? Part::body : Part::done;
}

bool RequestReader::expect_content(std::string_view size, int base) {
  const auto [end, error] = std::from_chars(size.begin(), size.end(), content_left_, base);
  if (error == std::errc::invalid_argument || end != size.end()) {
    throw Problem{400, "the length of the body is not a number"};
  }
  if (error != std::errc{} || content_left_ > max_body_bytes - request_.body.size()) {
    throw over_limit(413, "the body", max_body_bytes);
  }
  return content_left_ > 0;
}

}  // namespace dynpool::http
