// NVIDIA's core: load, store, compare-and-swap, fences, and what to do while waiting.
#pragma once

#include <atomspan/backend/cuda/access.hpp>
#include <atomspan/backend/cuda/contention.hpp>
#include <atomspan/backend/cuda/fence.hpp>
#include <atomspan/backend/cuda/own.hpp>
