#include "tests/executor/memory.hpp"

#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <new>

namespace executor {
namespace {

constexpr std::align_val_t alignment{256};

struct aligned_delete {
  void operator()(void* data) const { ::operator delete(data, alignment); }
};

struct entry {
  allocation facts;
  std::unique_ptr<void, aligned_delete> owned;
};

std::mutex guard;
std::map<const char*, entry, std::greater<>> by_base;
unsigned allocated = 0;

allocation* holding(const void* address) {
  const auto* const byte = static_cast<const char*>(address);
  const auto below = by_base.lower_bound(byte);
  if (below == by_base.end() || byte >= below->first + below->second.facts.size) return nullptr;
  return &below->second.facts;
}

}  // namespace

int& current_device() {
  thread_local int device = 0;
  return device;
}

void* allocate(std::size_t bytes, allocation kind) {
  entry made{kind, nullptr};
  if (kind.base == nullptr) {
    made.owned.reset(::operator new(bytes, alignment));
    made.facts.base = static_cast<char*>(std::memset(made.owned.get(), 0xa5, bytes));
  }
  made.facts.size = bytes;
  made.facts.reported_device = current_device();
  const std::lock_guard lock(guard);
  made.facts.id = ++allocated;
  char* const base = made.facts.base;
  by_base.emplace(base, std::move(made));
  return base;
}

bool release(void* base) {
  const std::lock_guard lock(guard);
  return by_base.erase(static_cast<const char*>(base)) != 0;
}

void release_all() {
  const std::lock_guard lock(guard);
  by_base.clear();
}

std::optional<allocation> find(const void* address) {
  const std::lock_guard lock(guard);
  const allocation* const found = holding(address);
  return found == nullptr ? std::nullopt : std::optional(*found);
}

bool change(const void* address, const std::function<void(allocation&)>& edit) {
  const std::lock_guard lock(guard);
  allocation* const found = holding(address);
  if (found != nullptr) edit(*found);
  return found != nullptr;
}

bool is_beyond_cache(const void* address) {
  const auto found = find(address);
  return !found || found->fine_grained || found->home != 0;
}

}  // namespace executor
