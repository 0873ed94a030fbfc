// Runs every operation of a type on every pair of samples, against the model.
#pragma once

#include <doctest/doctest.h>

#include "tests/atomic/model.hpp"
#include "tests/support/places.hpp"

namespace testing {

enum class form { relaxed_fetch, relaxed_store, default_fetch };

/// Thread `id` updates cell `id`, so its neighbours are being updated meanwhile. The address space
/// is chosen at run time; the contention tests cover one that the compiler knows.
template <class T>
struct one_update {
  ATOMSPAN_HOST_DEVICE void operator()(index_t id) const {
    if constexpr (reaches<T>) {
      using namespace atomspan;
      alignas(16) T own[1] = {cells[id]};
      device_span<T> span = where == place::local ? device_span(own) : cells;
      index_t at = where == place::local ? 0 : id;
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
      __shared__ __attribute__((aligned(16))) unsigned char staging[256 * sizeof(T)];
      if (where == place::shared) {
        span = device_span(reinterpret_cast<T*>(staging), 256);
        at = threadIdx.x;
        span[at] = own[0];
      }
#endif
      const auto view = relaxed_view<thread_scope::device>(span);
      const index_t from_end = at - span.size();
      if (how == form::relaxed_fetch) {
        previous[id] = fetch(which, view[from_end], operands[id]);
      } else if (how == form::relaxed_store) {
        previous[id] = view[from_end].load();
        store(which, view[from_end], operands[id]);
      } else {
        previous[id] = fetch(which, make_ref(span[at]), operands[id]);
      }
      if (where == place::local || where == place::shared) cells[id] = span[at];
    }
  }

  operation which;
  form how;
  place where;
  atomspan::device_span<T> cells;
  const T* operands;
  T* previous;
};

template <class T>
void check_pairs(const std::vector<T>& values, std::size_t offset,
                 const std::vector<place>& wheres) {
  std::vector<T> stored(offset, values[0]);
  std::vector<T> operands = stored;
  for (const T a : values) {
    stored.insert(stored.end(), values.size(), a);
    operands.insert(operands.end(), values.begin(), values.end());
  }
  stored.resize((stored.size() + 3) / 4 * 4, values[0]);
  operands.resize(stored.size(), values[0]);
  const support::buffer<T> given(operands);
  const support::buffer<T> previous(given.size());
  const support::buffer<T> cells(given.size());
  for (const operation which : operations_of<T>()) {
    std::vector<bits_t> expected;
    for (std::size_t i = 0; i < stored.size(); ++i) {
      expected.push_back(identity_of(model(which, stored[i], operands[i])));
    }
    for (const place where : wheres) {
      for (const form how : {form::relaxed_fetch, form::relaxed_store, form::default_fetch}) {
        support::copy_bytes(cells.data(), stored.data(), cells.bytes());
        support::launch(
            cells.size(),
            one_update<T>{
                which, how, where, {cells.data(), cells.size()}, given.data(), previous.data()});
        const std::vector<T> after = cells.read();
        const std::vector<T> before = previous.read();
        std::size_t right = 0;
        while (right < after.size() && identity_of(after[right]) == expected[right] &&
               identity_of(before[right]) == identity_of(stored[right])) {
          ++right;
        }
        INFO("operation ", which, ", form ", how, ", place ", where);
        CHECK(right == after.size());
      }
    }
  }
}

template <class T>
void check_against_model() {
  std::vector<place> wheres = {place::global, place::local};
  if (GPU_BUILD) wheres.push_back(place::shared);
  if constexpr (sizeof(T) == 1) {
    std::vector<T> all;
    for (int value = 0; value < 256; ++value) all.push_back(static_cast<T>(value));
    for (std::size_t offset = 0; offset < 4; ++offset) check_pairs(all, offset, {place::global});
  }
  check_pairs(samples<T>(), 0, wheres);
  if (sizeof(T) == 2) check_pairs(samples<T>(), 1, wheres);
}

}  // namespace testing
