#include "http/url.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <stdexcept>

#include "http/socket.hpp"
#include "support/text.hpp"

namespace dynpool::http {
namespace {

bool is_unreserved(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
         std::string_view{"-._~"}.find(c) != std::string_view::npos;
}

std::string percent_encode(std::string_view text) {
  std::string result;
  for (const char c : text) {
    result +=
        is_unreserved(c) ? std::string{c} : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return result;
}

/// Whether all of `text` is a number that fits.
template <class Number>
bool read_number(std::string_view text, Number& number, int base) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  return error == std::errc{} && end == text.end();
}

std::string percent_decode(std::string_view text) {
  std::string result;
  for (; !text.empty(); text.remove_prefix(1)) {
    auto byte = static_cast<unsigned char>(text.front());
    if (byte == '%') {
      if (text.size() < 3 || !read_number(text.substr(1, 2), byte, 16)) {
        throw std::invalid_argument{"the address has a % that is not written as %25"};
      }
      text.remove_prefix(2);
    }
    result += static_cast<char>(byte);
  }
  return result;
}

void read_authority(std::string_view text, Url& url) {
  if (const std::size_t at = text.rfind('@'); at != std::string_view::npos) {
    url.credentials = percent_decode(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  if (const std::size_t colon = text.rfind(':');
      colon != std::string_view::npos && !text.ends_with(']')) {
    std::uint16_t port = 0;
    if (!read_number(text.substr(colon + 1), port, 10) || port == 0) {
      throw std::invalid_argument{"the address's port must be from 1 to 65535"};
    }
    url.port = port;
    text = text.substr(0, colon);
  }
  const bool bracketed = text.starts_with('[') && text.ends_with(']');
  url.host = support::lowercase(bracketed ? text.substr(1, text.size() - 2) : text);
  const bool valid = bracketed ? is_ip_address(url.host) : std::ranges::all_of(text, is_unreserved);
  if (text.empty() || !valid) throw std::invalid_argument{"the address has no valid host"};
}

}  // namespace

Url Url::parse(std::string_view text) {
  if (std::ranges::any_of(text, [](unsigned char c) { return c <= ' ' || c >= 0x7f; })) {
    throw std::invalid_argument{
        "the address has a space or another character that must be percent-encoded"};
  }
  constexpr std::string_view separator = "://";
  const std::string scheme = support::lowercase(text.substr(0, text.find(separator)));
  if (scheme.size() == text.size() || (scheme != "http" && scheme != "https")) {
    throw std::invalid_argument{"the address must start with http:// or https://"};
  }
  text = text.substr(0, text.find('#')).substr(scheme.size() + separator.size());
  const std::string_view authority = text.substr(0, text.find_first_of("/?"));
  const bool tls = scheme == "https";
  Url url{.tls = tls, .port = tls ? 443 : 80, .target = std::string{text.substr(authority.size())}};
  read_authority(authority, url);
  return url;
}

Url Url::operator/(std::string_view path) const {
  const std::size_t end = std::min(target.find('?'), target.size());
  const std::size_t slash = end > 0 && target[end - 1] == '/' ? 1 : 0;
  Url url = *this;
  url.target.replace(end - slash, slash, path);
  return url;
}

Url Url::with_query(std::string_view name, std::string_view value) const {
  Url url = *this;
  url.target += target.find('?') == std::string::npos ? '?' : '&';
  url.target += percent_encode(name) + '=' + percent_encode(value);
  return url;
}

std::string Url::authority() const {
  return (host.find(':') == std::string::npos ? host : '[' + host + ']') + ':' +
         std::to_string(port);
}

}  // namespace dynpool::http
