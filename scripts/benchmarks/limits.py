"""Tries the limits of docs/limits.md at full size and just past it, under caps on memory and time."""

import json
import os
import resource
import shlex
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import harness

CAP_MIB = 2048
CAP_SECONDS = 120
TRIALS = Path(__file__).with_name("limits.txt")
RECORD = (harness.ROOT / "tests/data/records-v1.jsonl").read_bytes().splitlines(keepends=True)[0]


def try_command(row: str, status: int, shown: str, command: str) -> list[str]:
    """Runs a line of shell in an empty folder. Only the ends of what it prints are searched."""
    with tempfile.TemporaryDirectory() as folder:
        script = f"""ulimit -d {CAP_MIB << 10}; cd {shlex.quote(folder)}
            PATH={shlex.quote(str(harness.BINARIES))}:$PATH
            repeat() {{ yes -- "$2" | head -n "$1" | tr -d '\\n'; }}
            {{ {command}; }} >printed 2>&1; echo $?; head -c 99999 printed; tail -c 99999 printed"""
        done = harness.measure(["timeout", str(CAP_SECONDS), "sh", "-c", script])
    ended, _, printed = done.stdout.decode(errors="replace").partition("\n")
    claim = f"`{command}` ends with {status} and shows {shown!r}, not {ended} and {printed[-500:]!r}"
    harness.check(int(ended) == status and shown in printed, claim)
    return [row, shown, harness.duration(done.seconds), f"{done.mib:.0f}"]


def commands() -> Iterator[list[str]]:
    for paragraph in TRIALS.read_text().strip().split("\n\n")[1:]:
        head, *lines = paragraph.splitlines()
        row, status, shown = head.split(" | ")
        yield try_command(row, int(status), shown, "\n".join(lines))


@contextmanager
def page(arguments: str) -> Iterator[str]:
    """The address of a new server."""

    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (CAP_MIB << 20, CAP_MIB << 20))

    command = [harness.NIM, *arguments.split(), "--gui", "--no-open"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, preexec_fn=cap)  # noqa: PLW1509
    try:
        yield os.read(server.stdout.fileno(), 1000).decode().strip() if server.stdout else ""
    finally:
        server.terminate()
        server.wait()


def ask(address: str, action: str, body: bytes = b"{}") -> dict[str, object]:
    """The answer to a request, or its status if it is refused."""
    try:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{address}api/{action}", body, CAP_SECONDS) as answer:
            return dict(json.load(answer))
    except urllib.error.HTTPError as error:
        return {"status": error.code}


def try_request(row: str, arguments: str, action: str, body: bytes, shown: str) -> list[str]:
    """Makes a request, and waits for any work that it starts."""
    with page(arguments) as address:
        start = time.perf_counter()
        answer = ask(address, action, body)
        while (answer.get("busy") or answer.get("analysing")) and time.perf_counter() < start + CAP_SECONDS:
            answer = ask(address, "watch", json.dumps({"viewId": answer["viewId"]}).encode())
        seconds = time.perf_counter() - start
    text = json.dumps(answer)
    harness.check(shown in text, f"{row} shows {shown!r}, not {text[-500:]!r}")
    return [row, shown, harness.duration(seconds), ""]


def long_game() -> bytes:
    """A forfeited game of 100 moves, in which no position can be proved."""
    moves = [{"move": "1:1"}] * 100
    hard = {"game": "officers", "play": "misere", "heaps": [500, 400], "moves": moves, "termination": "time"}
    return json.dumps(json.loads(RECORD) | hard).encode()


def requests() -> Iterator[list[str]]:
    hard, full = "h 4 500 400 --game officers", RECORD.ljust(4 << 20)
    for trial in [
        ("Browser: 100,000 heaps", "h 4" + " 9" * 100_000, "view", b"{}", "99900 more heaps"),
        ("Browser: a hint with no proof", hard, "hint", b'{"everyMove": true}', "Too hard to tell"),
        ("Browser: a live search with no end", hard, "analyse", b"{}", '"analysing": false'),
        ("Browser: a tree past 25,000 nodes", "h 4 9 9 9", "tree", b'{"depth": "9"}', "more than 25000"),
        ("Browser: a tree of 33 heaps", "h 4" + " 1" * 33, "tree", b"{}", "at most 32 heaps"),
        ("Browser: a request of 4 MiB", "", "replay-open", full, '"phase": "replay"'),
        ("Browser: one byte more", "", "replay-open", full + b" ", '"status": 413'),
        ("Browser: a file of 1,001 games", "", "replay-open", RECORD * 1001, "first 1000 games"),
        ("Browser: a replay with no proofs", "", "replay-open", long_game(), "100 moves could not be judged"),
    ]:
        yield try_request(*trial)


def run() -> None:
    title = f"Limits, under caps of {CAP_MIB} MiB a process and {CAP_SECONDS} s"
    harness.table(title, ["Trial", "Shows", "Time", "MiB"], [*commands(), *requests()])
