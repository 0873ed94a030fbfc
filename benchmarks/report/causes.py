"""Why atomspan loses where it does. A case belongs to the first entry that it matches."""

from typing import NamedTuple


class Cause(NamedTuple):
    benchmark: str
    pattern: str  # for the names of its cases
    cases: str
    why: str


CAUSES = [
    Cause(
        "cliffs",
        "tiny",
        "`float` operands below 2^-101",
        "`atomicAdd` would flush a subnormal sum, so they take a load and a swap. "
        "`assume::no_subnormals` removes it",
    ),
    Cause(
        "cliffs",
        "float4",
        "A vector add with zero components, beside one with none",
        "A zero must not flush a stored subnormal, and +0 must turn a stored -0 into +0, so it "
        "becomes a load",
    ),
    Cause(
        "cliffs",
        "half zeros, default",
        "`float` add with many zero operands, at the default order",
        "A zero is a load, as above, and each update has two system fences",
    ),
    Cause(
        "atomics",
        "half zeros",
        "Relaxed `float` add with many zero operands",
        "A zero is a load, which slows the adds to its line where that is hot",
    ),
    Cause(
        "sweep",
        "default",
        "The default order and scope, beside a relaxed intrinsic or loop",
        "Each update has two system fences. libcu++ pays the same",
    ),
    Cause(
        "sweep",
        "",
        "The relaxed cases of the [sweep](#sweep): the losses are mostly launches of 4,096 "
        "updates, or keys in order",
        "The update itself is cheap, so the bounds check and the search for repeats show. A small"
        " launch loses about a microsecond",
    ),
    Cause(
        "combining",
        "sequential|shared",
        "`store_add` on sequential keys, or in shared memory",
        "The update is cheap, and the warp compares its addresses first",
    ),
    Cause(
        "atomics",
        "u16 add, acq_rel",
        "16-bit integer add at `acq_rel`",
        "Lanes that lose a race share a swap and back off, which gains on few bins but only "
        "delays them on many",
    ),
    Cause(
        "atomics",
        "f16 add, view.*shared",
        "Adding halves in shared memory through a view",
        "The check and the choice of a pair",
    ),
    Cause(
        "atomics",
        "release, checked view",
        "A release through a checked view",
        "The fence cannot start until the index has arrived, which shows on hot lines",
    ),
    Cause(
        "spans",
        "stencil|strided copy",
        "A checked span in a stencil or a strided copy",
        "The checks can double the instructions. Each is also a branch that later loads cannot "
        "start ahead of",
    ),
    Cause(
        "applications",
        "search|paths|group-by",
        "Graph search and group-by",
        "Every array's indices are checked",
    ),
    Cause(
        "debug",
        "",
        "A checked view under `-G`",
        "Nothing is folded, so every layer is paid for",
    ),
    Cause(
        "exact",
        "(, 1|, 256) uniform$|skewed$",
        "Exact sums on hot keys with no accumulator, beside CUB's sort and reduce",
        "Adds to one word wait for each other, as those of `atomicAdd` do. A `block_accumulator` "
        "removes most of it",
    ),
    Cause(
        "exact",
        r"2\^23|f32, 60 binades, 2\^20",
        "Exact sums whose words exceed the cache",
        "A cell has 8 bytes in use for each band of magnitudes that terms reach",
    ),
    Cause(
        "exact",
        "sequential",
        "Exact sums on sequential keys",
        "`atomicAdd` is at memory speed, and a term must be taken apart",
    ),
    Cause(
        "exact",
        r"(f32, .*|f64, fixed, normal|f64, half zeros), 2\^20 uniform, accumulator",
        "Exact sums through an accumulator, on random keys over 2^20 cells",
        "Few keys repeat, so its table is searched in vain",
    ),
    Cause(
        "exact",
        "f64.*(uniform|unsorted)",
        "Other exact sums of doubles on random keys",
        "A term is two or three 64-bit adds. A `fixed_range` that leaves it 42 bits makes it one",
    ),
    Cause(
        "accumulator",
        "never flushed",
        "`block_accumulator` with no flush, beside the view alone",
        "Each warp that leaves reads the table",
    ),
    Cause(
        "accumulator",
        "sequential|sorted|runs",
        "`block_accumulator` beside the view alone, on keys in runs or in order",
        "The view is already at memory speed. The storage leaves room for fewer warps, and the "
        "block meets at barriers",
    ),
    Cause(
        "scatter-grid",
        r"f\d+ add: 1e\+0[1-5]",
        "An exact scatter of up to 100,000 updates",
        "It takes scratch, and three to six launches: about 20 microseconds",
    ),
    Cause(
        "scatter",
        "1,000 updates|100,000 updates|16 rows",
        "Small exact scatters, timed by the default call too",
        "The launches, as above. The default call also waits for its check of the indices",
    ),
    Cause(
        "scatter-grid",
        r"f\d+ add: .*(sorted|sequential|strided)",
        "A larger exact scatter of sorted, sequential or strided keys",
        "`atomicAdd` is at memory speed. Single elements are still sorted and rows listed, and "
        "each element is rounded and swapped. It is worst where most of the output is not named",
    ),
    Cause(
        "scatter-grid",
        r"f\d+ add: ",
        "A larger exact scatter of random keys",
        "Where few updates share an element, nothing is saved by gathering them. Over a very "
        "large output a bucket takes many passes",
    ),
    Cause(
        "scatter",
        "8192 rows",
        "An exact scatter of 8,192 rows into a large table",
        "Few updates share a row, so nothing is saved by grouping them",
    ),
    Cause(
        "embedding",
        "2048 into",
        "The PyTorch example on 2,048 tokens, beside `index_add_`",
        "Few updates share a row, so nothing is saved by grouping them",
    ),
    Cause(
        "scatter-models",
        "^(batch|mean|last axis).*width (3|16);",
        "An exact scatter or a mean of rows of 3 or 16, beside PyTorch",
        "Sorting or grouping them takes most of what PyTorch's whole call does",
    ),
    Cause(
        "scatter-models",
        "each element.*( sorted|width 3;)",
        "An exact scatter with an index for each element, sorted or in rows of 3",
        "Each term is sorted by bucket, and a hot key's bucket ends last",
    ),
    Cause(
        "scatter-models",
        "assignment.* sorted",
        "Assignment of rows in order",
        "It finds each bin's last update first, which shows on narrow rows",
    ),
    Cause(
        "scatter-grid",
        r"multiply: 1e\+0[1-5]",
        "A product of up to 100,000 updates",
        "It clears a table or groups the rows, which guards against hot bins. A 16-bit product is"
        " gathered in scratch",
    ),
    Cause(
        "scatter-grid",
        r": 1e\+0[1-5]",
        "Any other scatter of up to 100,000 updates",
        "It checks its arguments, and guards against hot bins: 2 or 3 microseconds, or more for "
        "rows that are updated by a loop",
    ),
    Cause(
        "scatter-grid",
        "unordered",
        "A larger `unordered_add`",
        "A zero is a load, as above, the table is searched in vain, and a thread takes a whole "
        "narrow row",
    ),
    Cause(
        "scatter",
        "unordered",
        "`unordered_add` of rows with many zeros, of an odd width, or narrow and in order",
        "As for a larger `unordered_add`",
    ),
    Cause(
        "scatter-grid",
        "multiply",
        "A larger product",
        "Narrow rows, and rows in order, are hashed or grouped like any others",
    ),
    Cause(
        "scatter-grid",
        "sorted|sequential|strided",
        "Any other large scatter of sorted, sequential or strided keys",
        "The table is searched in vain, or a sample takes strided keys for random ones",
    ),
    Cause(
        "scatter-host",
        "one core",
        "An exact scatter on one host core, beside a plain loop",
        "Each term is taken apart and added to a wide integer",
    ),
]
