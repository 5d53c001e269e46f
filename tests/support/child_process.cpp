#include "support/child_process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>

#include "support/check_call.hpp"

namespace dynpool::test {
namespace {

/// env(1) does the look-up, the environment and the directory, and explains its own failures.
/// It also undoes any signal that whatever started the tests had ignored.
Command through_env(const Command& command, const ProcessOptions& options) {
  Command words{"/usr/bin/env", "--default-signal"};
  if (!options.directory.empty()) words.push_back("--chdir=" + options.directory);
  words.insert(words.end(), options.environment.begin(), options.environment.end());
  words.insert(words.end(), command.begin(), command.end());
  return words;
}

void redirect(int stream, const std::filesystem::path& file, int mode) {
  ::dup2(::open(file.c_str(), mode | O_CLOEXEC), stream);
}

}  // namespace

ChildProcess::ChildProcess(const Command& command, const ProcessOptions& options) {
  Command words = through_env(command, options);
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  const auto in_file = streams_.write("in", options.input);
  const auto out_file = streams_.write("out", "");
  const auto err_file = streams_.write("err", "");
  const pid_t parent = ::getpid();

  pid_ = check_call(::fork(), "fork");
  if (pid_ != 0) return;

  // Other threads may have held locks at the fork, so nothing below allocates.
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  redirect(STDIN_FILENO, in_file, O_RDONLY);
  redirect(STDOUT_FILENO, out_file, O_WRONLY);
  redirect(STDERR_FILENO, err_file, O_WRONLY);
  if (::getppid() == parent) ::execv(arguments.front(), arguments.data());
  ::_exit(127);
}

ChildProcess::~ChildProcess() {
  if (status_) return;
  signal(SIGKILL);
  ::waitpid(pid_, nullptr, 0);
}

std::string ChildProcess::out() const { return read_file(streams_.path() / "out"); }
std::string ChildProcess::err() const { return read_file(streams_.path() / "err"); }

bool ChildProcess::prints(std::string_view text, std::chrono::nanoseconds timeout) const {
  return eventually([&] { return (out() + err()).find(text) != std::string::npos; }, timeout);
}

void ChildProcess::signal(int number) const {
  if (!status_) ::kill(pid_, number);
}

std::optional<int> ChildProcess::wait(std::chrono::nanoseconds timeout) {
  int raw = 0;
  const auto ended = [&] { return check_call(::waitpid(pid_, &raw, WNOHANG), "waitpid") == pid_; };
  if (!status_ && eventually(ended, timeout)) {
    status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
  }
  return status_;
}

Finished run(const Command& command, const ProcessOptions& options,
             std::chrono::nanoseconds timeout) {
  ChildProcess child{command, options};
  const std::optional<int> status = child.wait(timeout);
  if (!status) throw std::runtime_error{command.front() + " did not end in time\n" + child.err()};
  return {.status = *status, .out = child.out(), .err = child.err()};
}

}  // namespace dynpool::test
