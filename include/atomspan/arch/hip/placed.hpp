// On AMD the space is not enough to choose an instruction: the kind of memory matters too.
#pragma once

#include <atomspan/core/memory_model.hpp>

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

template <thread_scope Scope, class Word>
using placed_access = void;

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
