#pragma once

#include "tests/executor/halves.hpp"
