"""Misère games with no known solution, with the tablebase and by plain search, and play without a proof."""

import json
import random

import harness

# Game, largest heap, and the largest that plain search solves in some seconds.
ROWS = [("0.07", 200, 90), ("grundy", 200, 90), ("0.6", 150, 70)]
HASH = 1024


def recorded(game: str) -> tuple[int, list[int]]:
    """How far the losing heaps are on record, and which they are."""
    table = (harness.ROOT / "tests/data/misere-single-heaps.tsv").read_text().splitlines()
    _, largest, losing = next(line.split("\t") for line in table if line.startswith(f"{game}\t"))
    return int(largest), [int(heap) for heap in losing.split()]


def solve(game: str, largest: int, *flags: str) -> tuple[list[str], bytes]:
    """The command and the input that solve each heap up to `largest`."""
    command = [harness.BOUTON, "solve", "--game", game, "--hash", str(HASH), *flags, "--json", "--file", "-"]
    return command, "".join(f"{heap}\n" for heap in range(1, largest + 1)).encode()


def losing_heaps(run: harness.Run) -> list[int]:
    answers = map(json.loads, run.stdout.splitlines())
    return [answer["heaps"][0] for answer in answers if answer["outcome"] == "loss"]


def single_heaps() -> None:
    rows = []
    for game, largest, plain_largest in ROWS:
        one, two = harness.with_threads(*solve(game, largest))
        plain = harness.best(*solve(game, plain_largest, "--eval", "none"))
        losing, also_losing, plainly_losing = map(losing_heaps, (one, two, plain))
        covered, expected = recorded(game)
        harness.check([heap for heap in losing if heap <= covered] == expected, f"{game} loses as recorded")
        harness.check(losing == also_losing, f"threads change no outcome of {game}")
        harness.check(
            [heap for heap in losing if heap <= plain_largest] == plainly_losing,
            f"plain search agrees on {game}",
        )
        rows.append(
            [
                f"{game} to {largest}",
                harness.duration(one.seconds),
                harness.duration(two.seconds),
                f"{max(one.mib, two.mib):.0f} MiB",
                f"to {plain_largest} in {harness.duration(plain.seconds)}",
            ]
        )
    header = ["Each single heap of", "One thread", "Two threads", "Memory", "With --eval none"]
    harness.table(f"Misère search, with --hash {HASH}", header, rows)


def without_a_proof() -> None:
    """Two heaps of 120 to 200 are far beyond what 10 ms can prove."""
    openings = "".join(f"{120 + n * 37 % 81} {120 + n * 59 % 79}\n" for n in range(50))
    engines = ["--engine", "name=exact", "--engine", "name=none", "option.Eval=none", "--each", "st=0.01"]
    rules = ["--game", "dawson-chess", "--openings", "/dev/stdin", "--games", "100", "--concurrency", "2"]
    report = harness.measure([harness.NIM, "match", *engines, *rules], openings.encode()).stdout.decode()
    print(f"\n## Play without a proof: misère Dawson's Chess, 10 ms a move\n\n```text\n{report.strip()}\n```")


def general_board() -> None:
    """Nim written as `moore:1` has no tuned board. The first position was tuned on, and a seed draws the others."""
    chance = random.Random(1)
    rows = []
    for heaps in [[9, 13, 17, 21, 25], *(sorted(chance.sample(range(5, 28), 5)) for _ in range(12))]:
        command = [harness.BOUTON, "solve", "--eval", "none", "--play", "normal", "--json", *map(str, heaps)]
        general, tuned = harness.best([*command, "--game", "moore:1"]), harness.best(command)
        outcomes = {json.loads(run.stdout)["outcome"] for run in (general, tuned)}
        harness.check(len(outcomes) == 1, f"both boards agree on {heaps}")
        rows.append([str(heaps), harness.duration(general.seconds), harness.duration(tuned.seconds)])
    harness.table("Pure search on the general board", ["Heaps", "As moore:1", "As nim"], rows)


def run() -> None:
    general_board()
    single_heaps()
    without_a_proof()
