// A page is assembled from five calls that run side by side under one deadline. A part that fails
// or is late is left out, and the visitor still gets a page.

#include <chrono>
#include <condition_variable>
#include <iostream>
#include <mutex>
#include <stdexcept>
#include <stop_token>
#include <string>

#include <dynpool/compose.hpp>

using namespace std::chrono_literals;

namespace {

/// Stands for a request to another service. Like a good client, it gives up when asked to.
auto call(const char* reply, std::chrono::milliseconds latency) {
  return [=](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock{mutex};
    std::condition_variable_any{}.wait_for(lock, stop, latency, [] { return false; });
    return std::string{reply};
  };
}

std::string broken_call() { throw std::runtime_error{"connection refused"}; }

void render(const char* title, dynpool::Future<std::string>& part) {
  try {
    const std::string text = part.get();
    std::cout << title << ": " << text << '\n';
  } catch (const std::exception& error) {
    std::cout << title << " left out: " << error.what() << '\n';
  }
}

}  // namespace

int main() {
  const dynpool::Pool calls{"calls", {.max_pool_size = 16, .queue_capacity = 100}};

  // The reviews would take ten minutes. At the deadline they are cancelled, which frees a thread.
  auto [product, price, stock, reviews, related] =
      dynpool::fan_out(calls, 1s, call("Copper kettle", 20ms), call("49.00", 10ms),
                       call("3 left", 30ms), call("4.5 of 5", 10min), broken_call);

  render("Product", product);
  render("Price", price);
  render("Stock", stock);
  render("Reviews", reviews);
  render("Related", related);
}
