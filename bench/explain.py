"""`explain` on long build logs."""

import random
from collections.abc import Iterator
from pathlib import Path

from figures import Figure, Goal
from setting import SYCLCHECK, Setting
from site_rules import signature, word, write_rules
from timing import Program, costs

FAILURE = "ptxas fatal   : Value 'sm_50' is not defined for option 'gpu-name'"
WARNING = """In file included from /opt/intel/oneapi/compiler/2025.3/include/sycl/sycl.hpp:25:
In file included from /usr/lib/gcc/x86_64-linux-gnu/13/../../../../include/c++/13/vector:66:
{source}:{line}:9: {warning} unused variable 'error_code' [-Wunused-variable]
  {line} |     int error_code = sycl::ext::oneapi::group_ballot(group, found);
      |         ^~~~~~~~~~
1 warning generated.
"""


def one_compile(draw: random.Random, in_ci: bool) -> str:
    """What a verbose build prints for one source; one in five has a warning. CI adds timestamps and colours."""
    source = f"/home/user/project/src/{word(draw)}/{word(draw)}.cpp"
    includes = " ".join(f"-I/home/user/project/{word(draw)}/include" for _ in range(draw.randint(2, 8)))
    text = (
        f"[{draw.randint(1, 99):3}%] Building CXX object CMakeFiles/app.dir{source}.o\n"
        f"/opt/intel/oneapi/compiler/2025.3/bin/icpx -DNDEBUG {includes} -O3 -Wall -Werror=return-type -fsycl "
        f"-fsycl-targets=nvptx64-nvidia-cuda -MD -MT {source}.o -o {source}.o -c {source}\n"
    )
    if draw.random() < 1 / 5:
        warning = "\x1b[0;1;35mwarning:\x1b[0m" if in_ci else "warning:"
        text += WARNING.format(source=source, line=draw.randint(100, 999), warning=warning)
    return "".join(f"2026-07-18T16:39:29.1638475Z {line}\n" for line in text.splitlines()) if in_ci else text


def write_log(size: int, in_ci: bool, failure: str) -> int:
    """Returns the number of the failure's line, which is the last but one."""
    draw = random.Random(1)
    block = "".join(one_compile(draw, in_ci) for _ in range(20000)).encode()
    blocks = max(1, round(size / len(block)))
    with Path("build.log").open("wb") as log:
        log.writelines([block] * blocks)
        log.write(f"{failure}\nmake: *** [all] Error 2\n".encode())
    return blocks * block.count(b"\n") + 1


def measure(name: str, options: list[str], answer: str, repeats: int, megabytes: float = 64) -> Iterator[Figure]:
    grep = Program(["grep", "-cE", "error|fatal|not found", "build.log"], 0, "^[1-9]")
    ours, theirs = costs(
        [Program([SYCLCHECK, "explain", "--no-probe", *options, "build.log"], 1, answer), grep], repeats
    )
    yield Figure(name, ours.seconds, "s", ("grep -cE", theirs.seconds), Goal(3, of_ratio=True))
    yield Figure(f"{name}, memory", ours.megabytes, "MB", ("grep -cE", theirs.megabytes), Goal(megabytes))


def explain(setting: Setting) -> Iterator[Figure]:
    """A verbose build log of 1 GB, plain and as CI writes it; then 2,000 more signatures, on at most 1 GB."""
    size = setting.times(10**9)
    for kind in ("plain", "CI"):
        line = write_log(size, kind == "CI", FAILURE)
        yield from measure(f"{size / 1e9:g} GB, {kind}", [], rf"cuda-arch-removed.*\b{line}\b", setting.repeats)

    draw, size = random.Random(2), min(size, 10**9)
    groups = [[signature(draw) for _ in range(20)] for _ in range(setting.times(100))]
    site = write_rules([f"{signatures = }" for signatures in groups])
    line = write_log(size, False, groups[-1][-1].replace(".*", "and"))
    name = f"{size / 1e9:g} GB, {20 * len(groups):,} more signatures"
    yield from measure(name, site, rf"site-{len(groups) - 1}\b.*\b{line}\b", setting.repeats, 64 * setting.growth)
