// The release, for #if. A test holds it equal to the version in meson.build.
#pragma once

#define ATOMSPAN_VERSION_MAJOR 0
#define ATOMSPAN_VERSION_MINOR 1
#define ATOMSPAN_VERSION_PATCH 0
#define ATOMSPAN_VERSION \
  (ATOMSPAN_VERSION_MAJOR * 10000 + ATOMSPAN_VERSION_MINOR * 100 + ATOMSPAN_VERSION_PATCH)
