"""Nim-values beside ogsolve, the slow published results, and memory."""

import json
import os
import random
import re
import statistics
from typing import Any

from harness import BOUTON, ROOT, Run, best, check, duration, measure, ogsolve, table, with_threads

# The race draws its games and sizes by this seed. Tune with another, as in `SEED=1 scripts/bench values`.
SEED = int(os.environ.get("SEED", "2"))
GAMES = 16
FEWEST_HEAPS, MOST_HEAPS = 40_000, 200_000
# A three-digit code is unsolved if no period shows by the size drawn, and it is none of these codes
# with a longer period. Several are cousins, with the same values as one that has been published.
SOLVED = "054|056|106|127|16|354|376|45[4-7]|47[4-7]|56[1-3]?"
# Game, preperiod and period, from Achim Flammenkamp's table of octal games.
LONG_PERIODS = [("0.054", 193_235_616, 10_015_179), ("0.454", 160_949_019, 60_620_715)]
METHODS = ["naive", "rc", "rcs", "rc2", "rc2s"]
# Game, last heap, largest value, and the first heap that has it.
RECORDS = [("officers", 1_300_000, 319, 1_274_955), ("grundy", 800_000, 231, 763_622)]


def period(game: str, *flags: str, runs: int = 1) -> tuple[Run, Any]:
    done = best([BOUTON, "period", game, "--json", *flags], runs=runs, statuses=(0, 1))
    return done, json.loads(done.stdout)


def draw(seed: int) -> list[tuple[str, int]]:
    """Unsolved three-digit codes, each with a size whose logarithm is uniform."""
    chance = random.Random(seed)
    games = []
    for code in chance.sample(range(1, 512), 511):
        digits = f"{code:03o}".rstrip("0")
        heap = int(round(FEWEST_HEAPS * (MOST_HEAPS / FEWEST_HEAPS) ** chance.random(), -3))
        if (
            not re.fullmatch(SOLVED, digits)
            and period(f"0.{digits}", "--max-heap", str(heap))[1]["period"] is None
        ):
            games.append((f"0.{digits}", heap))
        if len(games) == GAMES:
            break
    return games


def by_ogsolve(game: str, heap: int, method: str, *flags: str) -> Run:
    return measure([ogsolve(), game, "-n", str(heap), "-m", method, *flags])


def peer(game: str, heap: int) -> tuple[str, float]:
    """The method with which ogsolve is quickest, and its time. Its values must equal Bouton's."""
    # A method that is behind after a short run is not given the minutes it would need. The naive
    # one may lead there and fall behind later, so the best of the others always runs.
    trials = {method: by_ogsolve(game, FEWEST_HEAPS, method).seconds for method in METHODS}
    leaders = {min(methods, key=trials.__getitem__) for methods in (METHODS, METHODS[1:])}
    times = {method: by_ogsolve(game, heap, method).seconds for method in leaders}
    method = min(times, key=times.__getitem__)
    printing = by_ogsolve(game, heap, method, "-p")
    theirs = printing.stdout.split(b"nimbers:")[1].split(b"\n")[0].split()
    ours = measure([BOUTON, "values", game, "--to", str(heap)]).stdout.split()[1::2]
    check(ours == theirs, f"the values of {game} agree with ogsolve's")
    return method, min(times[method], printing.seconds)


def race(title: str, games: list[tuple[str, int]]) -> None:
    rows, ratios = [], []
    for game, heap in games:
        method, theirs = peer(game, heap)
        ours, _ = period(game, "--max-heap", str(heap), runs=3)
        ratios.append(theirs / ours.seconds)
        times = [f"{duration(theirs)} ({method})", duration(ours.seconds), f"{ratios[-1]:.1f}"]
        rows.append([game, f"{heap:,}", *times])
    rows.append(["geometric mean", "", "", "", f"{statistics.geometric_mean(ratios):.1f}"])
    table(title, ["Game", "Heaps", "ogsolve", "Bouton", "Times as fast"], rows)


def proofs() -> None:
    lines = (ROOT / "tests/data/periods.tsv").read_text().splitlines()
    rows = []
    for game, preperiod, length in (line.split("\t") for line in lines if not line.startswith("#")):
        done, found = period(game)
        published = (int(preperiod), int(length))
        check((found["preperiod"], found["period"]) == published, f"{game} has the period {published}")
        if int(preperiod) > 40_000:
            check(done.mib < 16 + 8 * found["heap"] / 2**20, f"{game} takes under 8 bytes a heap")
            figures = [f"{found[name]:,}" for name in ("preperiod", "period", "heap")]
            rows.append([game, *figures, duration(done.seconds), f"{done.mib:.0f} MiB"])
    for game, *expected in LONG_PERIODS:
        done, found = period(game, "--max-heap", "500000000")
        check([found["preperiod"], found["period"]] == expected, f"{game} has the period {expected}")
        figures = [f"{found[name]:,}" for name in ("preperiod", "period", "heap")]
        rows.append([game, *figures, duration(done.seconds), f"{done.mib:.0f} MiB"])
    table("Proofs of periods", ["Game", "Preperiod", "Period", "Heaps computed", "Time", "Memory"], rows)


def records() -> None:
    rows = []
    for game, heap, value, first in RECORDS:
        done, found = period(game, "--max-heap", str(heap))
        check((found["max"], found["max_at"]) == (value, first), f"{game} reaches {value} at heap {first}")
        rows.append([game, f"{heap:,}", f"{value} at heap {first:,}", duration(done.seconds)])
    table("Record values", ["Game", "Heaps", "Largest value", "Time"], rows)


def memory() -> None:
    rows = []
    for game, small, large in [("0.354", 4_000_000, 16_000_000), ("officers", 500_000, 3_000_000)]:
        low, high = (period(game, "--max-heap", str(heap))[0].mib for heap in (small, large))
        rows.append([game, f"{large:,}", f"{high:.0f} MiB", f"{(high - low) * 2**20 / (large - small):.1f}"])
    table("Memory of nim-values", ["Game", "Heaps", "Peak", "Bytes for each further heap"], rows)


def threads() -> None:
    rows = []
    sizes = {"0.6": 2_000_000, "0.007": 200_000, "0.14": 3_000_000, "0.454": 30_000_000}
    # The code was not tuned on these.
    sizes |= {"grundy": 2_000_000, "0.104": 30_000_000, "0.166": 8_000_000, "0.345": 120_000}
    for game, heap in sizes.items():
        one, two = with_threads([BOUTON, "period", game, "--json", "--max-heap", str(heap)], statuses=(0, 1))
        check(one.stdout == two.stdout, f"threads change nothing in {game}")
        rows.append([game, f"{heap:,}", duration(one.seconds), f"{one.seconds / two.seconds:.2f}"])
    table("Nim-values with threads", ["Game", "Heaps", "One thread", "Gain of two threads"], rows)


def run() -> None:
    race(f"Nim-values beside ogsolve, on one thread, drawn by seed {SEED}", draw(SEED))
    race("Officers beside ogsolve, on one thread", [("0.6", 500_000)])
    proofs()
    records()
    memory()
    threads()
