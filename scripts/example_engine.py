#!/usr/bin/env python3
"""A Nim engine to copy and improve. docs/engine-authors.md walks through it."""

import sys


def choose(heaps: list[int]) -> str:
    """A move as HEAP:TAKE. This is Bouton's rule for normal play, so it spoils misère endings."""
    total = 0
    for size in heaps:
        total ^= size
    for number, size in enumerate(heaps, 1):
        if size ^ total < size:
            return f"{number}:{size - (size ^ total)}"
    return f"{heaps.index(max(heaps)) + 1}:1" if any(heaps) else "(none)"


def main() -> None:
    heaps: list[int] = []
    owed = ""  # The move of an infinite search, which must wait for stop.
    for line in sys.stdin:
        match line.split():
            case ["ugi"]:
                print("id name example\nugiok", flush=True)
            case ["isready"]:
                print("readyok", flush=True)
            case ["position", "heaps", *words]:
                heaps = [int(word) for word in words if word.isdigit()]
                for heap, take in (word.split(":") for word in words if ":" in word):
                    heaps[int(heap) - 1] -= int(take)
            case ["go", *limits] if "infinite" in limits:
                owed = choose(heaps)
            case ["go", *_]:
                print("bestmove", choose(heaps), flush=True)
            case ["stop"] if owed:
                print("bestmove", owed, flush=True)
                owed = ""
            case ["quit"]:
                break


if __name__ == "__main__":
    main()
