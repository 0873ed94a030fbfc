// One scatter of the benchmarks: its inputs, its contenders, and the check of their results.
#pragma once

#include <atomspan/half.hpp>
#include <atomspan/scatter.hpp>

#include "benchmarks/scatter/inputs.hpp"
#include "benchmarks/timing.hpp"
#include "support/buffer.hpp"
#include "support/launch.hpp"

namespace bench {

using namespace atomspan;
using support::buffer;

// native.py mirrors these two.
struct request {
  int task;
  pattern keys;
  spread values;
  int is_brief;  // fewer runs, and no contender but the form with a log and the plain kernel
  int has_plain;
  index_t count;
  index_t bins;
  index_t columns;
  const int* given;
  index_t given_count;
};

struct reply {
  double asynchronous;
  double slowest;
  double checking;
  double plain;
  double reading;
  double cub;
  index_t scratch_bytes;
  const void* keys;
  const void* values;
  void* out;
};

struct any_problem {
  any_problem() = default;
  any_problem(const any_problem&) = delete;
  any_problem& operator=(const any_problem&) = delete;
  virtual ~any_problem() = default;

  virtual void reset() const = 0;
  /// Whether `out` is right: but for the last rounding, or for all of a sum's.
  virtual bool is_right(bool exactly) const = 0;
  virtual void scatter(const on_gpu& where) const = 0;
  /// A thread for each value: with `atomicAdd` where there is one, or else through an atomic view.
  virtual void run_plain() const = 0;
  virtual reply buffers() const = 0;
  virtual device_span<const char> inputs() const = 0;
};

inline constexpr unsigned block = 256;

template <class Op>
inline constexpr bool adds = !detail::one_of<Op, detail::maximum_op, detail::multiply_op>;

template <class Op, class T>
__device__ void update_plainly(T& element, T value) {
  const auto ref = make_relaxed_ref<thread_scope::device>(element);
  if constexpr (std::is_same_v<Op, detail::multiply_op>) {
    ref.store_mul(value);
  } else if constexpr (!adds<Op> && atomic_floating<T>) {
    ref.store_fmaximum(value);
  } else if constexpr (!adds<Op>) {
    ref.store_max(value);
  } else if constexpr (requires { atomicAdd(&element, value); }) {
    atomicAdd(&element, value);
  } else {
    ref.store_add(value);
  }
}

template <class Op, bool HasRows, class T>
__global__ void plain_kernel(T* out, const int* keys, const T* values, unsigned terms,
                             unsigned width) {
  const unsigned i = blockIdx.x * block + threadIdx.x;
  if (i >= terms) return;
  const index_t at = HasRows ? index_t{keys[i / width]} * width + i % width : keys[i];
  update_plainly<Op>(out[at], values[i]);
}

template <class T>
ATOMSPAN_HOST_DEVICE double as_double(T value) {
  return static_cast<std::conditional_t<sizeof(T) == 2, float, double>>(value);
}

template <class T>
ATOMSPAN_HOST_DEVICE T from_double(double value) {
  if constexpr (atomic_integer<T>) {
    return static_cast<T>(static_cast<long long>(value * 1.5));
  } else {
    return T(static_cast<std::conditional_t<sizeof(T) == 2, float, double>>(value));
  }
}

template <class T>
ATOMSPAN_HOST_DEVICE T from_whole(int value) {
  if constexpr (atomic_integer<T>) {
    return static_cast<T>(value);
  } else {
    return from_double<T>(value);
  }
}

/// What the updates of an element come to, in double.
struct expectation {
  double value;
  double size;  // of all its terms
  double terms;
};

/// The results of the timed runs are checked in one row of every `gap`.
inline constexpr int gap = 61;

template <class T, class Op>
class problem final : public any_problem {
 public:
  explicit problem(const request& asked)
      : asked_(asked),
        is_scalar_(asked.values == spread::one),
        key_bytes_((asked.count * 4 + 255) / 256 * 256),
        // One allocation, so that reading it is one kernel too.
        inputs_(key_bytes_ + (is_scalar_ ? 0 : terms() * index_t{sizeof(T)})),
        out_(asked.bins * asked.columns),
        expected_((asked.bins + gap - 1) / gap * asked.columns) {
    draw_keys();
    check_whole_numbers();
    draw_values();
  }

  void draw_keys() {
    const buffer<int> given(std::vector<int>(asked_.given, asked_.given + asked_.given_count));
    const key_source source{asked_.keys, asked_.count, asked_.bins, {given.data(), given.size()}};
    int* const key = keys();
    support::launch(asked_.count, BODY(index_t i) { key[i] = source(i); });
  }

  /// On small whole numbers every order gives one result, so all of it is compared, bit for bit.
  void check_whole_numbers() const {
    const buffer<int> totals(out_.size());
    int* const total = totals.data();
    const int* const key = keys();
    T* const value = is_scalar_ ? nullptr : values();
    const T* const out = out_.data();
    const index_t columns = asked_.columns;
    support::launch(totals.size(), BODY(index_t i) { total[i] = static_cast<int>(start); });
    support::launch(terms(), [=] __device__(index_t i) {
      const auto any = static_cast<int>(random_bits(i, 5) % 6);
      const int drawn = value == nullptr ? 1 : (start == 1 ? any % 2 * 2 - 1 : any - 3 + any / 3);
      if (value != nullptr) value[i] = from_whole<T>(drawn);
      int& element = total[key[i / columns] * columns + i % columns];
      // A product's swaps would crawl on a hot key.
      if (start == 1 && drawn < 0) make_relaxed_ref(element).store_xor(-2);
      if (start == 0) update_plainly<Op>(element, drawn);
    });
    const buffer<int> wrong(1);
    int* const count = wrong.data();
    static fault_log log;
    for (const on_gpu& where : {on_gpu{}, on_gpu{nullptr, log}}) {
      reset();
      scatter(where);
      support::launch(
          totals.size(), BODY(index_t i) {
            if (detail::to_word(out[i]) != detail::to_word(from_whole<T>(total[i]))) *count = 1;
          });
    }
    if (wrong.read()[0] != 0) throw std::runtime_error("wrong result on whole numbers");
  }

  void draw_values() {
    const int* const key = keys();
    T* const value = is_scalar_ ? nullptr : values();
    expectation* const expected = expected_.data();
    const index_t columns = asked_.columns;
    const spread kind = asked_.values;
    support::copy_bytes(&phase_, key + asked_.count / 2, sizeof phase_);
    const int phase = phase_ %= gap;
    support::launch(expected_.size(), BODY(index_t i) { expected[i].value = start; });
    support::launch(terms(), [=] __device__(index_t i) {
      const T drawn = from_double<T>(value_at(kind, i));
      if (value != nullptr) value[i] = drawn;
      if (key[i / columns] % gap != phase) return;
      expectation& sum = expected[key[i / columns] / gap * columns + i % columns];
      const auto add = [](double& to, double term) { make_relaxed_ref(to).store_add(term); };
      if (!adds<Op>) return update_plainly<Op>(sum.value, as_double(drawn));
      add(sum.value, as_double(drawn));
      add(sum.size, fabs(as_double(drawn)));
      add(sum.terms, 1);
    });
  }

  void reset() const override {
    if (start == 0) return support::zero_bytes(out_.data(), out_.bytes());
    fill_with_ones();
  }
  void fill_with_ones() const {
    T* const out = out_.data();
    support::launch(out_.size(), BODY(index_t i) { out[i] = from_double<T>(1); });
  }

  bool is_right(bool exactly) const override { return count_wrong(exactly) == 0; }
  int count_wrong(bool exactly) const {
    const buffer<int> wrong(1);
    int* const count = wrong.data();
    const device_span<const T, 2> out(out_.data(), asked_.bins, asked_.columns);
    const expectation* const expected = expected_.data();
    const int phase = phase_;
    support::launch(expected_.size(), [=] __device__(index_t i) {
      const index_t row = i / out.extent(1) * gap + phase;
      if (row >= out.extent(0)) return;
      const T got = out(row, i % out.extent(1));
      if (!is_close(got, expected[i], exactly)) *count = 1;
    });
    return wrong.read()[0];
  }

  void scatter(const on_gpu& where) const override {
    with_arguments([&](const auto&... arguments) { scatter_reduce(where, arguments..., Op{}); });
  }

  void run_plain() const override {
    const auto blocks = static_cast<unsigned>((terms() + block - 1) / block);
    const auto kernel = asked_.columns > 1 ? plain_kernel<Op, true, T> : plain_kernel<Op, false, T>;
    kernel<<<blocks, block>>>(out_.data(), keys(), values(), static_cast<unsigned>(terms()),
                              static_cast<unsigned>(asked_.columns));
  }

  reply buffers() const override {
    reply made{0, 0, 0, 0, 0, 0, 0, keys(), values(), out_.data()};
    with_arguments([&](const auto&... arguments) {
      made.scratch_bytes = scatter_scratch_bytes(arguments..., Op{});
    });
    return made;
  }
  device_span<const char> inputs() const override { return {inputs_.data(), inputs_.size()}; }

  __device__ static bool is_close(T got, expectation wanted, bool exactly) {
    if constexpr (atomic_integer<T>) {
      return got == static_cast<T>(static_cast<long long>(wanted.value));
    } else {
      const double unit = exp2(-1.0 - detail::fraction_bits<detail::number_t<T>>);
      const bool once = exactly && std::is_same_v<Op, detail::add_op>;
      const double error = (once ? 0x1p-52 : 2 * unit) * wanted.terms * wanted.size;
      return fabs(as_double(got) - wanted.value) <=
             error + unit * fabs(wanted.value) + 0x1p-25 * (unit == 0x1p-11);
    }
  }

 private:
  static constexpr double start = std::is_same_v<Op, detail::multiply_op> ? 1 : 0;

  index_t terms() const { return asked_.count * asked_.columns; }
  int* keys() const { return reinterpret_cast<int*>(inputs_.data()); }
  T* values() const { return reinterpret_cast<T*>(inputs_.data() + key_bytes_); }

  template <class Call>
  void with_arguments(const Call& call) const {
    const device_span<const int> indices(keys(), asked_.count);
    const device_span out(out_.data(), asked_.bins, asked_.columns);
    const device_span<const T, 2> in(values(), asked_.count, asked_.columns);
    if (is_scalar_) {
      call(out.ravel(), indices, from_double<T>(1));
    } else if (asked_.columns > 1) {
      call(out, indices, in);
    } else {
      call(out.ravel(), indices, in.ravel());
    }
  }

  request asked_;
  bool is_scalar_;
  index_t key_bytes_;
  buffer<char> inputs_;
  buffer<T> out_;
  buffer<expectation> expected_;
  int phase_ = 0;
};

// Two files share the tasks, which take long to compile. Each gives null for the other's.
any_problem* pose_exact_sum(const request& asked);
any_problem* pose_other(const request& asked);

}  // namespace bench
