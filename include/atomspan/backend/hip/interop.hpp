// HIP has no span or memory order types of its own.
#pragma once
