#include <dynpool/pool.hpp>

int main() {
  dynpool::Pool pool{"core-user", {.core_pool_size = 1}};
  pool.reconfigure({.max_pool_size = 2});
  const int answer = pool.submit([] { return 42; }).get();
  return answer == 42 && pool.settings().max_pool_size == 2 ? 0 : 1;
}
