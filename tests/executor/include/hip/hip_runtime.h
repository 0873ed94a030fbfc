#pragma once

#include "tests/executor/language.hpp"
