// What a shared library with GPU code offers to a program that a host compiler builds.
#pragma once

#include <atomspan/fault_log.hpp>

using watched_cells = decltype(atomspan::fault_log().watch(atomspan::atomic_span<int>()));

struct plugin {
  /// Four zeroed cells on the GPU.
  int* (*allocate)();
  /// Adds one to a cell in a kernel, and waits.
  void (*add_one)(watched_cells cells, int index);
  /// The same, but the library does the watching.
  void (*watch_and_add_one)(atomspan::fault_log& log, int* cells, int index);
  int (*read)(const int* cell);
  void (*reset)();
};

extern "C" [[gnu::visibility("default")]] const plugin* get_plugin();
