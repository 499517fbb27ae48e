"""The check of a machine, and `inspect` of a large library."""

import shutil
import struct
import subprocess
from collections.abc import Iterator
from pathlib import Path

from figures import Figure, Goal
from setting import ROOT, SYCLCHECK, Setting
from timing import Program, costs, milliseconds


def machine(setting: Setting) -> Iterator[Figure]:
    """The plain check without the cache, of icpx, CUDA and the system's compilers; then of the 20 toolchains too."""
    peer = "nvidia-smi" if shutil.which("nvidia-smi") else "sycl-ls"
    theirs, ours = milliseconds([Program([peer]), Program([SYCLCHECK, "--no-cache"], 0, r"CUDA +\d")], rounds=15)
    yield Figure("cold check", ours, "ms", (peer, theirs), Goal(2, of_ratio=True))

    names = ("icpx", "clang++", "nvcc", "*-linux-gnu-g++")
    compilers = [str(path) for name in names for path in setting.lab.glob(f"*/bin/{name}")]
    versions = Program(["sh", "-ec", 'for each; do "$each" --version; done', "sh", *compilers])
    search = Program([SYCLCHECK, "--no-cache", "--search", str(setting.lab)], 0, r"^(?=.*clang +16)(?=.*CUDA +13\.2)")
    searched, asked = costs([search, versions], setting.repeats)
    name = f"cold check of {setting.toolchains} toolchains"
    yield Figure(name, searched.seconds, "s", ("--version of each", asked.seconds))


def write_library(size: int, symbols: int) -> int:
    """A library whose bulk is copies of one real fatbin, with cubins and PTX of a few kilobytes. Returns how many."""
    subprocess.run(["nvcc", "-arch=all-major", "-fatbin", ROOT / "tests/kernels/squares.cu", "-o", "one"], check=True)
    functions = "".join(f".globl function{n}\nfunction{n}: ret\n" for n in range(symbols))
    Path("large.s").write_text(f'{functions}.section .nv_fatbin,"a"\n.incbin "one"\n.section .note.GNU-stack\n')
    subprocess.run(["gcc", "-shared", "large.s", "-o", "large.so"], check=True)
    # The linker stops at 2 GB, so the copies are appended, and the section's offset and size are set to them.
    small, one = Path("large.so").read_bytes(), Path("one").read_bytes()
    start, copies = len(small) + -len(small) % 8, max(1, size // len(one))
    section = small.rindex(struct.pack("<QQ", small.index(one), len(one)))
    with Path("large.so").open("r+b", buffering=2**22) as library:
        library.seek(section)
        library.write(struct.pack("<QQ", start, copies * len(one)))
        library.seek(start)
        library.writelines([one] * copies)
    return copies


def inspect(setting: Setting) -> Iterator[Figure]:
    """A library with 1 GB of device code and 200,000 symbols."""
    size = setting.times(10**9)
    copies = write_library(size, setting.times(200_000))
    options = ["--no-cache", "--no-probe", "--format=json", "--assume=device=sm_90"]
    program = Program([SYCLCHECK, "inspect", *options, "large.so"], 0, rf'"arch": "sm_90"[^}}]*"count": {copies}\b')
    ours, theirs = costs([program, Program(["cksum", "large.so"])], setting.repeats)
    name = f"{size / 1e9:g} GB"
    yield Figure(name, ours.seconds, "s", ("cksum", theirs.seconds), Goal(setting.growth))
    yield Figure(f"{name}, memory", ours.megabytes, "MB", ("cksum", theirs.megabytes), Goal(200))
