#include "support/paths.hpp"

namespace dynpool::test {

std::string source_path(std::string_view relative) {
  return std::string{DYNPOOL_SOURCE_DIR "/"}.append(relative);
}

std::string program_path(std::string_view name) {
  return std::string{DYNPOOL_PROGRAM_DIR "/"}.append(name);
}

}  // namespace dynpool::test
