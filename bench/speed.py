"""Verdicts of the CLI: on one command, with more rules, and on a large build."""

import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path

from figures import Figure, Goal
from setting import SYCLCHECK, Setting
from site_rules import signature, write_rules
from timing import NOTHING, Program, costs, milliseconds, run

FLAGS = ["-fsycl", "-fsycl-targets=nvptx64-nvidia-cuda"]
FAILING = ["icpx", *FLAGS, "kernel.cpp"]
FAULT = "^incompatible.*cuda-arch-removed"
DRY_RUN = Program([*FAILING, "-###"], prints="ptxas")


def verdict(setting: Setting) -> Iterator[Figure]:
    """icpx commands with 20 toolchains beside the compiler. More than 20 are hard-linked copies of those."""
    Path("kernel.cpp").touch()
    for_cuda_12 = [*FAILING, f"--cuda-path={setting.lab}/cuda-12.4.131"]
    cached = {
        "fails": Program([SYCLCHECK, "--", *FAILING], 1, FAULT),
        "passes": Program([SYCLCHECK, "--", "icpx", "-fsycl", "kernel.cpp"], 0, "^(compatible|validated)"),
        "passes with CUDA": Program([SYCLCHECK, "--", *for_cuda_12], 0, "^(compatible|validated|risky)"),
    }
    nothing, *times = milliseconds([NOTHING, *cached.values()], rounds=20, runs=20)
    for outcome, ours in zip(cached, times, strict=True):
        name = f"cached, {outcome}, {setting.toolchains} toolchains"
        yield Figure(name, ours, "ms", ("/bin/true", nothing), Goal(2, of_ratio=True))
    yield Figure(
        "cached, memory", run(cached["fails"]).megabytes, "MB", ("icpx -###", run(DRY_RUN).megabytes), Goal(30)
    )

    new_source = Program([SYCLCHECK, "--", "icpx", *FLAGS, "{n}.cpp"], 1, FAULT)
    no_cache = Program([SYCLCHECK, "--no-cache", "--", *FAILING], 1, FAULT)
    dry_run, warm, new, cold = milliseconds([DRY_RUN, cached["fails"], new_source, no_cache], rounds=20)
    yield Figure("cached, fails", warm, "ms", ("icpx -###", dry_run), Goal(1 / 8, of_ratio=True))
    yield Figure("a new source file, probes cached", new, "ms", ("icpx -###", dry_run))
    yield Figure("cold", cold, "ms", ("icpx -###", dry_run), Goal(3, of_ratio=True))


def rules(setting: Setting) -> Iterator[Figure]:
    """A verdict with 1,000 rules of a site, about as many as are built in. Two in five have a condition."""
    Path("kernel.cpp").touch()
    draw, count = random.Random(2), setting.times(1000)
    triggers = [
        f'when.all = ["target.kind == nvptx", "cuda.version >= 12", "flags.switches has -fsite-{number}"]'
        if number % 5 < 2
        else f"signatures = {[signature(draw)]}"
        for number in range(count - 1)
    ]
    site = write_rules([*triggers, 'when.all = ["target.kind == nvptx"]'])
    command = ["--", f"{setting.real_lab}/icpx-2025.3.2/bin/icpx", *FAILING[1:]]
    ways: dict[str, list[str]] = {"cached": [], "cold": ["--no-cache"]}
    for name, options in ways.items():
        plain = Program([SYCLCHECK, *options, *command], 1, FAULT)
        more = Program([SYCLCHECK, *options, *site, *command], 1, rf"site-{count - 1}\b")
        theirs, ours = milliseconds([plain, more], rounds=5, runs=1 if options else 10)
        yield Figure(f"{name}, {count:,} more rules", ours, "ms", ("without them", theirs))


def write_build(folder: Path, count: int) -> None:
    """A Ninja build of libraries with 50 sources each, in 8 configurations, with command lines of about 900 bytes."""
    folder.mkdir()
    entries = []
    edges = [f"rule CXX_LINKER\n  command = icpx {' '.join(FLAGS)} -shared $in -o $out\n"]
    for target in range(count // 50):
        includes = " ".join(f"-I/home/user/project/modules/module{target + n}/include" for n in range(12))
        defines = " ".join(f"-DPROJECT_OPTION_{n}={target}" for n in range(8))
        flags = f"{' '.join(FLAGS)} -O{target % 4} -std=c++{17 + 3 * (target // 4 % 2)} -Wall -Wextra -fPIC"
        objects = [f"CMakeFiles/module{target}.dir/source{n}.cpp.o" for n in range(50)]
        for n, output in enumerate(objects):
            source = f"/home/user/project/modules/module{target}/source{n}.cpp"
            command = f"icpx {defines} {includes} {flags} -o {output} -c {source}"
            entries.append({"directory": str(folder), "command": command, "file": source})
            edges.append(f"build {output}: CXX_COMPILER {source}\n  DEFINES = {defines}\n  INCLUDES = {includes}\n")
        edges.append(f"build libmodule{target}.so: CXX_LINKER {' '.join(objects)}\n")
    (folder / "compile_commands.json").write_text(json.dumps(entries, indent=2))
    (folder / "build.ninja").write_text("\n".join(edges))


def build(setting: Setting) -> Iterator[Figure]:
    """-p on a Ninja build of 50,000 commands, without the cache. The peer reads only compile_commands.json."""
    count = 400 * setting.times(125)
    write_build(Path("build").resolve(), count)
    each_configuration = rf'(.*?"count": {count // 8}\b){{8}}'
    right = rf'(?=.*"status": "incompatible")(?=.*cuda-arch-removed){each_configuration}'
    check = Program([SYCLCHECK, "--no-cache", "--format=json", "-p", "build"], 1, f"^{right}")
    load = "import json; print(len(json.load(open('build/compile_commands.json'))))"
    ours, theirs = costs([check, Program([sys.executable, "-c", load], 0, f"^{count}$")], setting.repeats)
    name, peer = f"{count:,} commands", "Python's json.load"
    yield Figure(name, ours.seconds, "s", (peer, theirs.seconds), Goal(2 * setting.growth))
    yield Figure(f"{name}, memory", ours.megabytes, "MB", (peer, theirs.megabytes), Goal(300 * setting.growth))
