#include <atomspan/runtime/interface.hpp>

#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <string>
#include <vector>

#define ATOMSPAN_QUOTE(name) #name
#define ATOMSPAN_EXPAND_AND_QUOTE(name) ATOMSPAN_QUOTE(name)

namespace ATOMSPAN_NAMESPACE::detail {
namespace {

using runtime_getter = const gpu_runtime* (*)();

/// How many libraries the process has ever loaded.
unsigned long long libraries_loaded() {
  unsigned long long count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* out) {
        *static_cast<unsigned long long*>(out) = library->dlpi_adds;
        return 1;
      },
      &count);
  return count;
}

/// The linker does not show a program the symbols of a library that it opens later.
runtime_getter search_libraries() {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* out) {
        static_cast<decltype(paths)*>(out)->emplace_back(library->dlpi_name);
        return 0;
      },
      &paths);
  for (const std::string& path : paths) {
    void* const library = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    void* const symbol = dlsym(library, ATOMSPAN_EXPAND_AND_QUOTE(ATOMSPAN_RUNTIME_SYMBOL));
    if (symbol != nullptr) return reinterpret_cast<runtime_getter>(symbol);
    dlclose(library);
  }
  return nullptr;
}

/// A log may outlive the user's dlclose.
void keep_loaded(const gpu_runtime* runtime) {
  Dl_info owner{};
  if (dladdr(runtime, &owner) != 0) dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

}  // namespace

// No lock is held: a library's initialiser may get here while it holds the loader's.
const gpu_runtime* find_gpu_runtime() {
  static std::atomic<const gpu_runtime*> found = nullptr;
  static std::atomic<unsigned long long> searched_in_vain = 0;
  if (found != nullptr) return found;
  const unsigned long long loaded = libraries_loaded();
  if (loaded == searched_in_vain) return nullptr;

  const runtime_getter linked = &ATOMSPAN_RUNTIME_SYMBOL;
  if (const runtime_getter get = linked != nullptr ? linked : search_libraries()) {
    keep_loaded(get());
    found = get();
  } else {
    searched_in_vain = loaded;
  }
  dlerror();  // or the user would take the search's failures for their own
  return found;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
