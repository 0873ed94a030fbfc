"""A folder of include/atomspan includes only itself and the layers under it."""

import re

from tests.support.tools import INCLUDE, finish

LAYERS = [
    "core",
    "arch",
    "atomic",
    "span",
    "views",
    "reduce",
    "runtime",
    "exact",
    "scatter",
    "interop",
]
ENTRY_POINTS = len(LAYERS)
# These stay apart although their order would allow it.
UNKNOWN_TO = {"span": {"atomic"}}
VENDORS = {"cuda", "hip"}


def height(parts):
    if parts == ("version.hpp",):
        return 0
    return LAYERS.index(parts[0]) if len(parts) > 1 else ENTRY_POINTS


def included(text):
    for path in re.findall(r"^#include <atomspan/(.*)>", text, re.M):
        yield tuple(path.split("/"))
    for layer, file in re.findall(
        r"^#include ATOMSPAN_(?:TARGET|PLATFORM)_(\w+)\((.*)\)", text, re.M
    ):
        yield layer.lower(), "chosen", file


def problems(parts, text):
    for other in included(text):
        if height(other) > height(parts) or other[0] in UNKNOWN_TO.get(parts[0], ()):
            yield f"includes {'/'.join(other)}, of a layer that it must not know"
        # The host takes CUDA's halves on request, and hipRTC has no traits but ours.
        chosen_by_macro = parts[-1] in ("half.hpp", "traits.hpp")
        if VENDORS.intersection(other) - set(parts) and not chosen_by_macro:
            yield f"names a vendor's {'/'.join(other)}"
    if len(parts) > 1 and not re.search(r"^(namespace|#define) ", text, re.M):
        yield "only forwards"


assert list(problems(("core", "a.hpp"), "#include <atomspan/span/view.hpp>\nnamespace a {}"))
assert list(problems(("span", "a.hpp"), "#include <atomspan/atomic/cell.hpp>\nnamespace a {}"))
root = INCLUDE / "atomspan"
headers = {path.relative_to(root): path.read_text() for path in sorted(root.rglob("*.hpp"))}
finish(
    len(headers),
    [f"{name} {wrong}" for name, text in headers.items() for wrong in problems(name.parts, text)],
)
