"""What is native where. The code tests check it, and docs/native.md is made of it."""

from dataclasses import dataclass

NVIDIA = ["sm_75", "sm_80", "sm_90", "sm_100"]
AMD = ["gfx908", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1200"]
SAME_AS = {
    "gfx950": "gfx942",
    "gfx9-4-generic": "gfx942",
    "gfx1036": "gfx1030",
    "gfx10-3-generic": "gfx1030",
    "gfx1151": "gfx1100",
    "gfx11-generic": "gfx1100",
    "gfx1201": "gfx1200",
    "gfx12-generic": "gfx1200",
}
HOPPER_ON = ["sm_90", "sm_100"]
# The others silently drop what PCIe cannot carry.
NEVER_DROPS = ["gfx942", "gfx1200"]

SCOPES = ["thread", "warp", "block", "cluster", "device", "system"]
ORDERS = ["relaxed", "acquire", "release", "acq_rel", "seq_cst"]


@dataclass(frozen=True)
class Row:
    """An operation on a type. Its instructions are patterns; None means a loop."""

    type: str
    op: str
    sass: str | None = None
    gcn: str | None = None
    targets: tuple = (*NVIDIA, *AMD)
    intrinsic: str | None = None
    # "word": on the enclosing word. "top": only for the word's top lane. "bits": the integer
    # instruction, on a float's bits. "pair": with the neighbour in the view.
    form: str = ""


def word_rows(name, signed):
    wide = name.endswith("64")
    size = r"\.64" if wide else ""
    ordered = (r"\.S64" if wide else r"\.S32") if signed else size
    suffix = "(_x2|_.64)" if wide else "(_.32)?"
    sign = "s" if signed else "u"
    kind = "i" if signed else "u"
    for op in ("min", "max"):
        gcn = f"({sign}{op}{'_x2' if wide else ''}|{op}_{kind}{name[1:]})"
        yield Row(name, op, op.upper() + ordered, gcn, intrinsic="atomic" + op.title())
    if not signed:
        for op in ("inc", "dec"):
            sass, intrinsic = (None, None) if wide else (op.upper(), "atomic" + op.title())
            yield Row(name, op, sass, op + suffix, intrinsic=intrinsic)
    if signed != wide:
        yield Row(name, "add", "ADD" + size, "add" + suffix, intrinsic="atomicAdd")
        yield Row(name, "sub", "ADD" + size, "add" + suffix)
        for op in ("and", "or", "xor"):
            yield Row(name, op, op.upper() + size, op + suffix, intrinsic="atomic" + op.title())
        yield Row(name, "exchange", "EXCH" + size, "swap" + suffix, intrinsic="atomicExch")
        yield Row(name, "mul")


F32_ADD = (*NVIDIA, "gfx908", "gfx90a", "gfx942", "gfx1100", "gfx1200")
F16_ADD = (*NVIDIA, "gfx908", "gfx90a", "gfx942", "gfx1200")
BF16_ADD = (*HOPPER_ON, "gfx942", "gfx1200")
F32_EXTREME = (*NVIDIA, "gfx1030", "gfx1100", "gfx1200")
F64_EXTREME = (*NVIDIA, "gfx90a", "gfx942", "gfx1030")

ROWS = [
    *word_rows("i32", True),
    *word_rows("u32", False),
    *word_rows("i64", True),
    *word_rows("u64", False),
    Row("pointer", "add", r"ADD\.64", "add(_x2|_u64)"),
    Row("i8", "add", "ADD", "add(_u32)?", form="top"),
    Row("i8", "or", "OR", "or(_b32)?", form="word"),
    Row("i8", "max"),
    Row("u16", "and", "AND", "and(_b32)?", form="word"),
    Row("u16", "xor", "XOR", "xor(_b32)?", form="word"),
    Row("u16", "exchange"),
    Row("u128", "exchange", r"EXCH\.128", targets=tuple(HOPPER_ON)),
    Row("u128", "add", targets=tuple(HOPPER_ON)),
    Row("f32", "add", r"ADD\.F32\.FTZ\.RN", "add_f32", F32_ADD, "atomicAdd"),
    Row("f32", "min", r"(MIN\.S32|MAX)", "(fmin|min_f32|min_num_f32)", F32_EXTREME, form="bits"),
    Row("f32", "max", r"(MAX\.S32|MIN)", "(fmax|max_f32|max_num_f32)", F32_EXTREME, form="bits"),
    Row("f32", "fmaximum"),
    Row("f32", "mul"),
    Row("f64", "add", r"ADD\.F64\.RN", "add_f64", (*NVIDIA, "gfx90a", "gfx942"), "atomicAdd"),
    Row("f64", "min", r"(MIN\.S64|MAX\.64)", "(fmin_x2|min_f64)", F64_EXTREME, form="bits"),
    Row("f64", "max", r"(MAX\.S64|MIN\.64)", "(fmax_x2|max_f64)", F64_EXTREME, form="bits"),
    Row("f16", "add", r"ADD\.F16x2\.RN", "pk_add_f16", F16_ADD, form="pair"),
    Row("f16", "max"),
    Row("bf16", "add", r"ADD\.BF16x2\.RN", "pk_add_bf16", BF16_ADD, form="pair"),
    Row("half2", "add", r"ADD\.F16x2\.RN", "pk_add_f16", F16_ADD),
    Row("bfloat162", "add", r"ADD\.BF16x2\.RN", "pk_add_bf16", BF16_ADD),
    Row("float2", "add", r"ADD\.F32x2\.FTZ\.RN", None, tuple(HOPPER_ON)),
    Row("float4", "add", r"ADD\.F32x4\.FTZ\.RN", None, tuple(HOPPER_ON)),
]
VECTORS = ["half2", "bfloat162", "float2", "float4"]
F32_ROW = next(row for row in ROWS if (row.type, row.op) == ("f32", "add"))


def exists(row, target):
    return row.type != "u128" or target in HOPPER_ON


def instruction(row, target):
    """The pattern of the target's own instruction for the row, if it has one."""
    if target not in row.targets:
        return None
    return row.sass if target in NVIDIA else row.gcn


def is_floating(row):
    return row.type[0] in "fbh"


def crosses_pcie(row):
    return not is_floating(row) and row.op in ("add", "sub", "exchange")
