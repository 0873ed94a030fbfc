// The program of plugins.py. It owns the log, and has no GPU code: plugin_user LIBRARY [sealed]
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

#include <atomspan/memory.hpp>

#include "tests/programs/plugin.hpp"

using namespace atomspan;

#define REQUIRE(...) require(__VA_ARGS__, #__VA_ARGS__)

static void require(bool held, const char* claim) {
  if (held) return;
  std::printf("false: %s\n", claim);
  std::exit(EXIT_FAILURE);
}

int main(int argc, char** argv) {
  // A library that exports nothing of ours cannot be found, so it must be the first to watch.
  const bool sealed = argc > 2;
  fault_log log;
  void* const library = dlopen(argv[1], RTLD_NOW);
  REQUIRE(library != nullptr);
  const plugin& gpu = *reinterpret_cast<decltype(&get_plugin)>(dlsym(library, "get_plugin"))();

  for (int round = 0; round < 2; ++round) {
    gpu.reset();
    int* const cells = gpu.allocate();
    if (sealed) gpu.watch_and_add_one(log, cells, 0);
    REQUIRE(sealed || inspect_memory(cells).kind == memory_kind::device);
    for (const int index : {1, 98}) gpu.add_one(log.watch(atomic_span<int>(cells, 4)), index);
    for (const int index : {1, 99}) gpu.watch_and_add_one(log, cells, index);
    REQUIRE(gpu.read(cells + 1) == 2 && gpu.read(cells + 2) == 0);
    REQUIRE(log.count() == 2);
  }

  dlclose(library);
  try {
    log.check();
  } catch (const index_error& error) {
    std::puts(error.what());
  }
}
