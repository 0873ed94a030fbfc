"""Tells report/ of each comparison with a peer, as cases.hpp does."""

import os
import sys


def record_case(name: str, ours: float, peers: dict[str, float]) -> None:
    if "ATOMSPAN_RECORD_CASES" in os.environ:
        for peer, theirs in peers.items():
            print("case", name, ours, peer, theirs, sep="\t", file=sys.stderr)
