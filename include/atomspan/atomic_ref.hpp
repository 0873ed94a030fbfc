// Atomic operations on an ordinary object, with one meaning on NVIDIA, AMD and the CPU.
#pragma once

#include <atomspan/atomic/reference.hpp>

namespace ATOMSPAN_NAMESPACE {

template <thread_scope Scope = thread_scope::system>
ATOMSPAN_FUNCTION void atomic_fence(detail::update_order order) {
  detail::target::fence<Scope>(order.value);
}

}  // namespace ATOMSPAN_NAMESPACE
