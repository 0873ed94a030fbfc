// The runtime is handed over in the same way for both vendors.
#pragma once

#include <atomspan/backend/gpu/runtime.hpp>
