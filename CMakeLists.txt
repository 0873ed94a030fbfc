# The library alone, for add_subdirectory and FetchContent. Meson builds all else, and installs.
cmake_minimum_required(VERSION 3.25)

file(STRINGS include/atomspan/version.hpp version REGEX "^#define ATOMSPAN_VERSION_[A-Z]+ [0-9]+$")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)
project(atomspan VERSION ${version} LANGUAGES CXX)

# src/meson.build says why it is static.
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(atomspan STATIC ${sources})
target_include_directories(atomspan PUBLIC include)
target_compile_features(atomspan PRIVATE cxx_std_20)
target_compile_options(atomspan PRIVATE -fexceptions)
set_target_properties(atomspan PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_SCAN_FOR_MODULES OFF)

include(packaging/atomspan-usage.cmake)
_atomspan_set_usage(atomspan)
add_library(atomspan::atomspan ALIAS atomspan)
