"""Runs each benchmark beside its peer, checks the answers that it timed, and prints one table.

Exits with 1 if a goal is missed, and with 2 if a benchmark cannot run or gets a wrong answer.
Goals for a ratio or for bounded memory hold at any scale. The others grow with a scale above 1.
"""

import argparse
import contextlib
import inspect
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import durability
import explain
import fix
import fleet
import running
import service
import speed
from figures import HEADING, Figure, WrongAnswer
from setting import Setting

Benchmark = Callable[[Setting], Iterator[Figure]]
BENCHMARKS: dict[str, Benchmark] = {
    "verdict": speed.verdict,
    "rules": speed.rules,
    "build": speed.build,
    "fix": fix.fix,
    "machine": running.machine,
    "inspect": running.inspect,
    "explain": explain.explain,
    "daemon": service.daemon,
    "what-if": service.what_if,
    "fleet": fleet.fleet,
    "durability": durability.durability,
}


def parse_arguments() -> argparse.Namespace:
    listed = "\n\n".join(f"{name}: {inspect.getdoc(benchmark)}" for name, benchmark in BENCHMARKS.items())
    parser = argparse.ArgumentParser(
        "scripts/bench", description=__doc__, epilog=listed, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="the benchmarks to run; by default all")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the sizes below")
    parser.add_argument(
        "--folder",
        type=Path,
        default=Path.home() / ".cache/syclcheck-bench",
        help="on a local disk: keeps 10 GB of toolchains, and holds inputs of 1 GB times the scale (%(default)s)",
    )
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in BENCHMARKS]:
        parser.error(f"{unknown[0]} is none of {', '.join(BENCHMARKS)}")
    if not 0 < arguments.scale < 1000:
        parser.error("the scale must be above 0 and below 1000")
    return arguments


def report(name: str, setting: Setting) -> int:
    """Prints each figure as it comes, and returns the exit status."""
    status = 0
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=setting.folder) as scratch, contextlib.chdir(scratch):
        # The user's own cache, knowledge and conda environments stay out of it.
        os.mkdir("home")
        homes = ("HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME")
        os.environ.update(dict.fromkeys(homes, f"{scratch}/home"))
        try:
            for figure in BENCHMARKS[name](setting):
                print(figure.row(name), flush=True)
                status = max(status, int(figure.missed))
        except WrongAnswer as error:
            print(f"{name:11}WRONG ANSWER: {error}", flush=True)
            return 2
        except (OSError, subprocess.CalledProcessError) as error:
            print(f"{name:11}CANNOT RUN: {error} {getattr(error, 'stderr', None) or ''}", flush=True)
            return 2
    return status


def main() -> int:
    arguments = parse_arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    setting = Setting(arguments.scale, arguments.folder.resolve())
    setting.install()
    path = f"{setting.icpx}/bin:{setting.cuda}/bin:{os.environ['PATH']}:/usr/sbin"
    os.environ.update(PATH=path, LC_ALL="C")
    print(f"Scale {setting.scale:g}, {len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f}\n\n{HEADING}")
    statuses, durations = [], []
    for name in arguments.names or BENCHMARKS:
        began = time.monotonic()
        statuses.append(report(name, setting))
        durations.append(f"{name} {time.monotonic() - began:.0f}")
    print(f"\nSeconds taken: {', '.join(durations)}")
    return max(statuses)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
