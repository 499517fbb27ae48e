"""Times programs in turn, so that drift falls on all alike, and checks what they answer."""

import json
import os
import re
import shlex
import statistics
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from figures import WrongAnswer, expect


class Program(NamedTuple):
    """In `argv`, {n} stands for a number that is new each time. A right output matches the pattern `prints`."""

    argv: list[str]
    status: int = 0
    prints: str = ""

    def words(self) -> list[str]:
        return [word.replace("{n}", str(time.monotonic_ns())) for word in self.argv]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


NOTHING = Program(["/bin/true"])


def run(program: Program) -> Cost:
    """The memory is of the process or its largest child. GNU time starts it, since Python's child has Python's peak."""
    began = time.monotonic()
    result = subprocess.run(["/usr/bin/time", "-q", "-f", "\n%M", *program.words()], capture_output=True, text=True)
    seconds = time.monotonic() - began
    errors, _, kilobytes = result.stderr.rstrip().rpartition("\n")
    if result.returncode in (126, 127):
        raise OSError(errors.strip())
    if result.returncode != program.status or not re.search(program.prints, result.stdout + errors, re.DOTALL):
        raise WrongAnswer(
            f"{shlex.join(program.argv)} should exit with {program.status} and print `{program.prints}`. "
            f"It exited with {result.returncode}:\n{result.stdout + errors:.2000}"
        )
    return Cost(seconds, int(kilobytes) / 1024)


def costs(programs: list[Program], repeats: int) -> list[Cost]:
    """For programs that take seconds: the median time and the peak memory of each."""
    os.sync()  # Or writing their input back would take a share.
    rounds = [[run(program) for program in programs] for _ in range(repeats)]
    return [
        Cost(statistics.median(cost.seconds for cost in some), max(cost.megabytes for cost in some))
        for some in zip(*rounds, strict=True)
    ]


def milliseconds(programs: list[Program], rounds: int, runs: int = 1) -> list[float]:
    """For quick ones: medians by hyperfine. It shows each run's exit status; the output is checked before and after."""
    for program in programs:
        run(program)
    turns = [shlex.join(program.words()) for _ in range(rounds) for program in programs]
    options = ["--shell=none", "--ignore-failure", f"--runs={runs}", "--export-json=times.json"]
    subprocess.run(["hyperfine", *options, *turns], check=True, capture_output=True, text=True)
    results = json.loads(Path("times.json").read_text())["results"]
    medians = []
    for index, program in enumerate(programs):
        own = results[index :: len(programs)]
        statuses = {status for result in own for status in result["exit_codes"]}
        expect(f"the exit statuses of {shlex.join(program.argv)}", statuses, {program.status})
        run(program)
        medians.append(1000 * statistics.median(seconds for result in own for seconds in result["times"]))
    return medians
