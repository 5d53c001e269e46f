#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>

// Each target hands its input to one parser and checks a property of the result. An exception that
// the parser does not promise ends the program too. No target touches a file or a socket.
namespace dynpool::fuzz {

void duration_target(std::string_view input);
void settings_target(std::string_view input);
void config_target(std::string_view input);
void state_target(std::string_view input);
void request_target(std::string_view input);
void url_target(std::string_view input);
void etcd_target(std::string_view input);

inline void require(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "This does not hold: %s\n", property);
  std::abort();
}

/// Calls `take` with `input` in pieces of 1 to 8 bytes, which the input itself chooses.
void in_pieces(std::string_view input, auto take) {
  while (!input.empty()) {
    const std::string_view piece = input.substr(0, 1 + static_cast<unsigned char>(input[0]) % 8);
    take(piece);
    input.remove_prefix(piece.size());
  }
}

}  // namespace dynpool::fuzz
