"""The PyTorch example builds and passes in a copy of the project."""

import os
import sys

from tests.adoption.common import copy_project
from tests.support.tools import SCRATCH, need_gpu, need_module, run

need_gpu()
need_module("torch")
example = copy_project() / "examples/pytorch/embedding.py"
os.environ["TORCH_EXTENSIONS_DIR"] = str(SCRATCH / "extensions")
for allocator in ("backend:native", "expandable_segments:True", "backend:cudaMallocAsync"):
    print(run(sys.executable, example, env={**os.environ, "PYTORCH_CUDA_ALLOC_CONF": allocator}))
