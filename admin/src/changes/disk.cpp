#include "changes/disk.hpp"

#include <memory>
#include <system_error>

#include "support/service_thread.hpp"

namespace dynpool::changes {

void Disk::replace(const std::filesystem::path& path, std::string content) {
  const auto await = [this](Duration length) {
    if (unfinished_.wait_for(length) == std::future_status::ready) return;
    throw std::system_error{std::make_error_code(std::errc::device_or_resource_busy),
                            "a write has not ended within " + format_duration(patience_)};
  };
  if (unfinished_.valid()) await(Duration::zero());

  // As a value, the error leaves the future. Were it thrown through it, the two threads would share
  // its count, which is in the standard library and so invisible to ThreadSanitizer.
  const auto write = std::make_shared<std::packaged_task<std::exception_ptr()>>(
      [replace = replace_, path, content = std::move(content)]() -> std::exception_ptr {
        try {
          replace(path, content);
          return nullptr;
        } catch (...) {
          return std::current_exception();
        }
      });
  unfinished_ = write->get_future();
  support::start_detached("dynpool-disk", [write] { (*write)(); });
  await(patience_);
  if (const std::exception_ptr error = unfinished_.get()) std::rethrow_exception(error);
}

}  // namespace dynpool::changes
