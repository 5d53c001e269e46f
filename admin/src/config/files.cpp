#include "config/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <stdexcept>
#include <system_error>

namespace dynpool::config {
namespace {

template <class Result>
Result checked(Result result, const char* action) {
  if (result < 0) throw std::system_error{errno, std::generic_category(), action};
  return result;
}

void write_durably(const std::filesystem::path& path, std::string_view content) {
  const auto file = open_file(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW);
  while (!content.empty()) {
    const ssize_t written = ::write(file.get(), content.data(), content.size());
    content.remove_prefix(static_cast<std::size_t>(checked(written, "cannot write")));
  }
  checked(::fsync(file.get()), "cannot write");
}

}  // namespace

support::Descriptor open_file(const std::filesystem::path& path, int flags) {
  // Without O_NONBLOCK, a named pipe in the file's place would hang the caller.
  const int fd = ::open(path.c_str(), flags | O_CLOEXEC | O_NONBLOCK, S_IRUSR | S_IWUSR);
  return support::Descriptor{checked(fd, "cannot open")};
}

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const auto file = open_file(path, O_RDONLY);
  struct stat status{};
  checked(::fstat(file.get(), &status), "cannot read");
  if (!S_ISREG(status.st_mode)) throw std::runtime_error{"not a regular file"};

  std::string content;
  std::array<char, 16384> chunk{};
  while (const ssize_t size =
             checked(::read(file.get(), chunk.data(), chunk.size()), "cannot read")) {
    content.append(chunk.data(), static_cast<std::size_t>(size));
    if (content.size() > max_bytes) {
      throw std::runtime_error{"larger than " + std::to_string(max_bytes) + " bytes"};
    }
  }
  return content;
}

void replace_file(const std::filesystem::path& path, std::string_view content) {
  const std::filesystem::path draft = path.string() + ".tmp";
  try {
    write_durably(draft, content);
    checked(::rename(draft.c_str(), path.c_str()), "cannot rename");
  } catch (const std::system_error&) {
    ::unlink(draft.c_str());
    throw;
  }
  const auto directory = open_file(std::filesystem::absolute(path).parent_path(), O_RDONLY);
  checked(::fsync(directory.get()), "cannot write");
}

}  // namespace dynpool::config
