// What it costs a user's source file to include a pool's header.

#include "harness/case.hpp"
#include "support/child_process.hpp"
#include "support/paths.hpp"

namespace dynpool::bench {
namespace {

Figures compile(const std::vector<std::string>& headers) {
  std::string source;
  for (const std::string& header : headers) source += "#include <" + header + ">\n";
  const test::Command command{"c++",   "-std=c++20", "-fsyntax-only",
                              "-xc++", "-",          "-I" + test::source_path("core/include")};
  Figures figures = per_operation(1, [&] {
    const test::Finished compiler = test::run(command, {.input = source});
    if (compiler.status != 0) throw std::runtime_error{compiler.err};
  });
  figures.erase("cpu");  // Ours, not the compiler's.
  return figures;
}

}  // namespace

std::vector<Case> cases() {
  const auto including = [](std::string contender, const std::vector<std::string>& headers) {
    return Case{"compile/include",
                std::move(contender),
                [=] { return compile(headers); },
                {times_faster(1, "mutex")}};
  };
  return {
      including("dynpool", {"dynpool/pool.hpp"}),
      including("mutex",
                {test::source_path("tests/benchmarks/executors/mutex_pool.hpp"), "future"}),
#if __has_include(<oneapi/tbb/task_arena.h>)
      including("tbb", {"oneapi/tbb/task_arena.h", "future"}),
#endif
#if __has_include(<boost/asio/thread_pool.hpp>)
      including("asio", {"boost/asio/post.hpp", "boost/asio/thread_pool.hpp", "future"}),
#endif
  };
}

}  // namespace dynpool::bench
