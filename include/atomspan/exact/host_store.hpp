// A grid of exact sums in host memory.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <memory>

#include <atomspan/core/errors.hpp>
#include <atomspan/exact/store.hpp>
#include <atomspan/runtime/host/shares.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Format, int Rank, class T = typename Format::number>
class host_store final : public exact_store<T, Rank> {
 public:
  /// With calloc, a large plane that is never used takes no memory.
  explicit host_store(index_t cells)
      : cells_(cells), grid_(first_cell<Format>(allocate(cells), cells)) {}
  ~host_store() override { std::free(grid_.address); }

  lib::int64_t* words() const override { return grid_.address; }
  void clear() const override {
    run(clearing{});
    std::fill_n(grid_.marks, mark_count<Format>(cells_), 0);
  }
  void settle() const override { run(settling{}); }
  void round(const rounding_into<T, Rank>& pass) const override { run(pass); }

 private:
  static lib::int64_t* allocate(index_t cells) {
    void* const words =
        std::calloc(static_cast<std::size_t>(word_count<Format>(cells)), sizeof(lib::int64_t));
    if (words == nullptr) {
      raise<no_room>(("atomspan: out of host memory; " + advice_on_size<Format>(cells)).c_str());
    }
    return static_cast<lib::int64_t*>(words);
  }

  template <class Pass>
  void run(const Pass& pass) const {
    const index_t worthwhile = cells_ >> 15;
    const index_t threads = worthwhile < 2 ? 1 : std::clamp<index_t>(host_cores(), 1, worthwhile);
    in_shares(cells_, threads, [&](index_t /*part*/, index_t first, index_t last) {
      detail::pass_over<Format>(grid_, pass, first, last, 1);
    });
  }

  index_t cells_;
  cell_words grid_;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
