"""The browser page, in headless Chromium: how soon it is ready, how soon a click shows, and its weight."""

import json
import os
import statistics
import subprocess

import harness


def run() -> None:
    folder = harness.ROOT / "tests" / "browser"
    npm, node = (harness.tool(name, "install Node.js") for name in ("npm", "node"))
    subprocess.run([npm, "ci", "--silent", "--no-audit", "--no-fund"], cwd=folder, check=True)
    variables = {**os.environ, "NIM": str(harness.BINARIES.resolve() / "nim")}
    figures = json.loads(subprocess.check_output([node, "measure.js"], cwd=folder, env=variables))
    harness.check(not figures["faults"], "the page logs no error")

    def times(milliseconds: list[float]) -> list[str]:
        return [
            harness.duration(pick / 1000) for pick in (statistics.median(milliseconds), max(milliseconds))
        ]

    harness.table(
        "The browser page",
        ["Measure", "Median", "Worst", "Target"],
        [
            ["navigation to a painted board, with nothing cached", *times(figures["ready"]), "300 ms"],
            ["a click in Nim to the painted move", *times(figures["click"]), "50 ms"],
            ["all that the page loads", f"{figures['bytes'] / 1024:.0f} KiB", "", "150 KiB"],
        ],
    )
