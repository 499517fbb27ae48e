"""`fix` with the probes of every installed toolchain cached."""

from collections.abc import Iterator
from pathlib import Path

from figures import Figure, Goal
from setting import SYCLCHECK, Setting
from speed import DRY_RUN, FLAGS
from timing import Program, milliseconds


def fix(setting: Setting) -> Iterator[Figure]:
    """Two failing commands among the same 20 toolchains. A new source file keeps the answer from being replayed."""
    Path("kernel.cpp").touch()
    clang = [f"{setting.lab}/clang-16/bin/clang++", "--offload-arch=sm_110", "-x", "cuda"]
    commands = {
        "another toolkit": ([f"{setting.icpx}/bin/icpx", *FLAGS], r"icpx [^\n]*--cuda-path=\S*/cuda-12\."),
        "three changes": (clang, r"clang\+\+ (?![^\n]*sm_110)[^\n]*--cuda-path=\S*/cuda-12\."),
    }
    for name, (command, fixed) in commands.items():
        argv = [SYCLCHECK, "fix", "--search", str(setting.lab), "--", *command, f"--cuda-path={setting.cuda}", "-c"]
        programs = [
            Program([*argv, source], 0, rf"Fix 1\n(?:  [^$][^\n]*\n)+  \$ \S*{fixed}")
            for source in ("a.cpp", "{n}.cpp")
        ]
        dry_run, *times = milliseconds([DRY_RUN, *programs], rounds=5 * setting.repeats)
        for way, ours in zip(("replayed", "searched"), times, strict=True):
            figure = f"{name}, {way}, {setting.toolchains} toolchains"
            yield Figure(figure, ours, "ms", ("icpx -###", dry_run), Goal(50 * setting.growth))
