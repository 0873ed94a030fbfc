// Atomic references, spans and atomic views. Light, and usable under NVRTC and hipRTC.
#pragma once

#include <atomspan/atomic_ref.hpp>
#include <atomspan/atomic_span.hpp>
#include <atomspan/span.hpp>
#include <atomspan/version.hpp>
