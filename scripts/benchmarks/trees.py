"""`bouton strategy` on a deep game and on a wide one, as JSON."""

import functools
import json
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from harness import BOUTON, best, check, duration, table


@dataclass(frozen=True)
class Job:
    """A position that wins in normal play, and the rule by which a position there is lost."""

    game: str
    heaps: Sequence[int]
    is_lost: Callable[[Sequence[int]], bool]


SHALLOW = Job("one-or-two", [10_000], lambda heaps: heaps[0] % 3 == 0)
DEEP = Job("one-or-two", [100_000], SHALLOW.is_lost)
WIDE = Job("nim", [20, 30, 40], lambda heaps: functools.reduce(operator.xor, heaps) == 0)


def run() -> None:
    rows, seconds = [], []
    for job in (SHALLOW, DEEP, WIDE):
        heaps = [str(size) for size in job.heaps]
        ours = best([BOUTON, "strategy", "--json", "--play", "normal", "--game", job.game, *heaps], runs=9)
        nodes = json.loads(ours.stdout)["nodes"]
        sound = all(job.is_lost(node["heaps"]) == (node["kind"] == "and") for node in nodes)
        check(sound, f"the strategy for {job.game} leaves only lost positions")
        seconds.append(ours.seconds)
        name = f"{job.game} {' '.join(heaps)}"
        rows.append([name, f"{len(nodes):,}", duration(ours.seconds), f"{ours.mib:.1f} MiB"])
    rows.append(["ten times the sticks in one-or-two", "", f"{seconds[1] / seconds[0]:.1f}x", ""])
    table("Strategies in normal play, as JSON", ["Position", "Nodes", "Time", "Memory"], rows)
