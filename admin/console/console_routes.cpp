#include "console_routes.hpp"

#include <array>
#include <string>
#include <string_view>

namespace dynpool::console {
namespace {

struct WebFile {
  std::string_view name;
  std::string_view media_type;
  std::string_view text;
};

constexpr std::array web_files{
#include "web_files.inc"
};

/// Only our own files and API, and no frame around the page. With Trusted Types required and no
/// policy allowed, the browser refuses to turn any string into markup.
constexpr const char* security_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

http::Response respond_with(const WebFile& file) {
  return {.body = std::string{file.text},
          .content_type = std::string{file.media_type} + "; charset=utf-8",
          .headers = {{"Content-Security-Policy", security_policy}}};
}

}  // namespace

void add_routes(http::Router& router) {
  for (const WebFile& file : web_files) {
    router.add({.method = "GET",
                .pattern = file.name == "index.html" ? "/" : "/console/" + std::string{file.name},
                .needs = http::Permission::open,
                .handler = [&file](const http::Call&) { return respond_with(file); }});
  }
}

}  // namespace dynpool::console
