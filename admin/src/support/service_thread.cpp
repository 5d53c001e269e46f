#include "support/service_thread.hpp"

#include <exception>
#include <thread>
#include <utility>

#include "dynpool/detail/new_thread.hpp"
#include "support/log.hpp"

namespace dynpool::support {
namespace {

std::jthread start_thread(std::string name, std::function<void(std::stop_token)> body) {
  auto run = [name = std::move(name), body = std::move(body)](std::stop_token stop) {
    detail::set_thread_name(name);
    try {
      body(std::move(stop));
    } catch (const std::exception& error) {
      log_error("thread {} has ended: {}", name, error.what());
    }
  };
  const detail::AsyncSignalsBlocked blocked;
  return std::jthread{std::move(run)};
}

}  // namespace

class ServiceThread::Running {
 public:
  explicit Running(std::jthread thread) : thread_{std::move(thread)} {}
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() {
    // A user's callback may call exit(), and so destroy a global that owns this very thread.
    if (thread_.get_id() == std::this_thread::get_id()) thread_.detach();
  }

 private:
  std::jthread thread_;
};

ServiceThread::ServiceThread(std::string name, std::function<void(std::stop_token)> body)
    : running_{make_process_local<Running>(start_thread(std::move(name), std::move(body)))} {}

ServiceThread::ServiceThread() = default;
ServiceThread::ServiceThread(ServiceThread&& other) noexcept = default;
ServiceThread& ServiceThread::operator=(ServiceThread&& other) noexcept = default;
ServiceThread::~ServiceThread() = default;

void start_detached(std::string name, std::function<void()> body) {
  start_thread(std::move(name), [body = std::move(body)](const std::stop_token&) {
    body();
  }).detach();
}

}  // namespace dynpool::support
