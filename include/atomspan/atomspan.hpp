// Atomic references, spans and atomic views. Light, and usable under NVRTC and hipRTC.
#pragma once

#include <atomspan/core/language.hpp>
#if ATOMSPAN_HAS_CXX20

#include <atomspan/atomic_ref.hpp>
#include <atomspan/atomic_span.hpp>
#include <atomspan/span.hpp>
#include <atomspan/version.hpp>

#endif
