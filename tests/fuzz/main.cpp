#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "targets.hpp"

namespace {

using Target = void (*)(std::string_view);

constexpr std::array<std::pair<std::string_view, Target>, 7> targets_by_option{{
    {"--config", dynpool::fuzz::config_target},
    {"--duration", dynpool::fuzz::duration_target},
    {"--etcd", dynpool::fuzz::etcd_target},
    {"--request", dynpool::fuzz::request_target},
    {"--settings", dynpool::fuzz::settings_target},
    {"--state", dynpool::fuzz::state_target},
    {"--url", dynpool::fuzz::url_target},
}};

Target chosen_target = nullptr;

}  // namespace

// libFuzzer leaves options with two dashes to the program.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  for (const char* argument : std::span{*argv, static_cast<std::size_t>(*argc)}) {
    for (const auto& [option, target] : targets_by_option) {
      if (option == argument) chosen_target = target;
    }
  }
  dynpool::fuzz::require(chosen_target != nullptr, "an option names a target, as --config does");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen_target({reinterpret_cast<const char*>(data), size});
  return 0;
}
