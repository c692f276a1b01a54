"""What the benchmark suites share: the binaries, timing and tables."""

import functools
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARIES = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release"
BOUTON = str(BINARIES / "bouton")
NIM = str(BINARIES / "nim")
RELEASED_COMMIT = "946ed36"


@dataclass(frozen=True)
class Run:
    """One run of a command: wall and CPU time, peak resident memory, and what it printed."""

    seconds: float
    cpu_seconds: float
    mib: float
    stdout: bytes


def tool(name: str, install: str) -> str:
    """The path of a program that the benchmark cannot do without."""
    return shutil.which(name) or sys.exit(f"the benchmark needs {name}: {install}")


def ogsolve() -> str:
    return tool("ogsolve", "cargo install ogsolve --version 0.0.7")


def measure(command: Sequence[str], stdin: bytes = b"", statuses: Sequence[int] = (0,)) -> Run:
    """Runs a command once. Its input and output are files, so no pipe holds it up."""
    # A child of Python starts with Python's peak memory to its name; a child of GNU time does not.
    timer = tool("time", "install GNU time")
    with tempfile.TemporaryDirectory() as folder:
        source, sink, usage = (Path(folder, name) for name in ("in", "out", "usage"))
        source.write_bytes(stdin)
        with source.open("rb") as given, sink.open("wb") as printed:
            timed = [timer, "-q", "-f", "%U %S %M", "-o", str(usage), *command]
            start = time.perf_counter()
            done = subprocess.run(timed, stdin=given, stdout=printed, stderr=subprocess.PIPE, check=False)
            seconds = time.perf_counter() - start
        if done.returncode not in statuses:
            sys.exit(f"{' '.join(command)} exited with {done.returncode}: {done.stderr.decode()}")
        user, system, kib = map(float, usage.read_text().split())
        return Run(seconds, user + system, kib / 1024, sink.read_bytes())


def best(command: Sequence[str], stdin: bytes = b"", runs: int = 3, statuses: Sequence[int] = (0,)) -> Run:
    """The quickest of several runs, which is the one least disturbed."""
    return min((measure(command, stdin, statuses) for _ in range(runs)), key=lambda run: run.seconds)


def with_threads(
    command: Sequence[str], stdin: bytes = b"", statuses: Sequence[int] = (0,)
) -> tuple[Run, Run]:
    """The quickest runs with one thread and with two. They take turns, so a busy spell slows both."""
    runs = [measure([*command, "--threads", count], stdin, statuses) for count in "12" * 7]
    one, two = (min(runs[first::2], key=lambda run: run.seconds) for first in (0, 1))
    return one, two


@functools.cache
def released(name: str) -> str:
    """The path of a program of version 0.1.0, built from git unless RELEASED names its folder.

    Peers that cannot be installed were timed once beside that version, and their ratios carry over.
    """
    if "RELEASED" in os.environ:
        return str(Path(os.environ["RELEASED"], name))
    source = BINARIES.parent / "0.1.0"
    source.mkdir(exist_ok=True)
    archive = subprocess.check_output(["git", "archive", RELEASED_COMMIT], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=source, check=True)
    build = ["cargo", "build", "--release", "--locked", "--quiet", "--target-dir", "target"]
    subprocess.run(build, cwd=source, check=True)
    return str(source / "target" / "release" / name)


def check(holds: bool, claim: str) -> None:
    """Ends the benchmark if a result is wrong: a time counts only for a right answer."""
    if not holds:
        sys.exit(f"wrong result: expected that {claim}")


def machine() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    return f"{names[0] if names else platform.machine()}, {os.cpu_count()} cores"


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print(f"\n## {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |", flush=True)
