"""The cache saves time, and never changes an answer."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from sandbox import NVPTX, STANDINS, rules_of, selected, settle

BUILD = f"-- icpx {NVPTX} a.cpp"


@pytest.fixture
def icpx(box):
    """A machine whose verdict on BUILD is in the cache."""
    tool = box.icpx(more=f"Configuration file: {box.write('icpx.cfg')}\n")
    box.cuda("usr/local/cuda-13.0", "13.0.88")
    (box.root / "usr/local/cuda").symlink_to("cuda-13.0")
    box.env["LD_LIBRARY_PATH"] = str(box.work / "lib")
    settle()
    assert box.verdict(BUILD) == box.verdict(BUILD)
    assert len(box.calls(tool)) == 1
    return tool


def test_another_source_file_or_an_idle_variable_needs_no_new_probe(box, icpx):
    assert box.verdict(f"-- icpx {NVPTX} -Iinclude -DX -c b.cpp -o b.o", CI_JOB_ID="7")["build"] == "risky"
    assert box.run(BUILD).stdout.startswith("incompatible")
    assert len(box.calls(icpx)) == 1
    box.verdict(f"--no-cache {BUILD}")
    assert len(box.calls(icpx)) == 2


def test_a_verdict_that_is_kept_for_other_files_is_the_one_they_would_get(box, icpx):
    box.tool(
        box.bin / "nvcc", "nvcc: NVIDIA (R) Cuda compiler driver\nCuda compilation tools, release 13.0, V13.0.88\n"
    )
    settle()
    commands = [
        f"icpx {NVPTX} {files}"
        for files in (
            "-c a.cpp -o a.o",
            "-c c++/b.cpp -o b.o -MF x/c++/b.d",
            "a.cpp -o app",
            "b.cpp -o other",
            "a.o -o app",
            "-c a.cu -o a.o",
            "-x cuda -c a.cpp",
            "-x cuda -c --offload-arch=sm_80 a.cpp",
        )
    ] + [f"nvcc -x cu -arch {arch} a.cpp" for arch in ("sm_50", "sm_80")]
    options = "--verbose --assume cuda=13.0"
    kept = [box.run(f"{options} -- {command}") for command in commands]
    fresh = [box.run(f"{options} --no-cache -- {command}") for command in commands]
    assert [(one.returncode, one.stdout) for one in kept] == [(one.returncode, one.stdout) for one in fresh]
    assert len({one.stdout for one in fresh}) > 4
    box.run(BUILD)
    retarget_toolkit(box)
    assert box.run(BUILD.replace("a.cpp", "b.cpp")).stdout.startswith("compatible")


def retarget_toolkit(box):
    (box.root / "usr/local/cuda").unlink()
    (box.root / "usr/local/cuda").symlink_to(box.cuda("elsewhere", "12.4.131"))


def rewrite_header_keeping_size_and_time(box):
    header = box.root / "usr/local/cuda/include/cuda.h"
    before = header.stat()
    header.write_text("#define CUDA_VERSION 12040\n")
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))


def install_driver(box):
    for name in ("libcuda.so.1", "libnvidia-ml.so.1"):
        shutil.copy(STANDINS / "libstandin-nvidia.so", box.write(f"lib/{name}"))


CHANGES = {
    "compiler replaced": lambda box: box.icpx("2026.1.0"),
    "compiler removed": lambda box: (box.bin / "icpx").unlink(),
    "compiler no longer executable": lambda box: (box.bin / "icpx").chmod(0o644),
    "configuration edited": lambda box: box.write("icpx.cfg", "-ffreestanding"),
    "toolkit link retargeted": retarget_toolkit,
    "toolkit header rewritten": rewrite_header_keeping_size_and_time,
    "toolkit installed beside it": lambda box: box.cuda("usr/local/cuda-12.4", "12.4.131"),
    "ptxas appears on PATH": lambda box: (box.bin / "ptxas").symlink_to(box.cuda("x", "12.8.93") / "bin/ptxas"),
    "PATH changed": lambda box: box.env.update(PATH=f"{box.cuda('x', '12.8.93')}/bin:{box.bin}"),
    "driver installed": install_driver,
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_seen_at_once(box, icpx, change):
    before = box.verdict(BUILD)
    CHANGES[change](box)
    after = box.verdict(BUILD)
    assert after != before
    assert after == box.verdict(f"--no-cache {BUILD}")


def test_a_toolkit_in_a_neighbouring_conda_environment_is_read_only_for_advice(box):
    box.env["PATH"] = f"{box.icpx(place='envs/sycl').parent}:{box.bin}"
    box.cuda("usr/local/cuda", "13.0.88")
    (box.root / "envs/sycl/conda-meta").mkdir()
    settle()
    assert "is installed" not in box.verdict(BUILD)["findings"][0]["fix"]
    neighbour = box.cuda("envs/cuda", "12.4.131")
    (neighbour / "conda-meta").mkdir()
    settle()
    assert f"--cuda-path={neighbour}" in box.verdict(BUILD)["findings"][0]["fix"]
    box.write("log", f"icpx {NVPTX} a.cpp\nptxas fatal   : Value 'sm_50' is not defined for option 'gpu-name'\n")
    assert f"--cuda-path={neighbour}" in box.verdict("explain log")["findings"][0]["fix"]
    works = box.verdict(f"-- icpx {NVPTX} --cuda-path={box.cuda('other', '12.8.93')} a.cpp")
    assert works["build"] == "ok" and str(neighbour) not in str(works)


def test_a_link_whose_target_appears_is_seen_at_once(box, icpx):
    (box.root / "usr/local/cuda-12.4").symlink_to(box.root / "later")
    settle()
    before = box.verdict(BUILD)
    box.cuda("later", "12.4.131")
    assert before != box.verdict(BUILD) == box.verdict(f"--no-cache {BUILD}")


def test_no_secret_is_written_into_the_cache(box, icpx):
    box.verdict(BUILD, SYCLCHECK_TOKEN="open-sesame")
    entries = [entry.read_bytes() for entry in (box.folder / "home/.cache/syclcheck").iterdir()]
    assert any(b"SYCLCHECK_TOKEN" in entry for entry in entries)
    assert not any(b"open-sesame" in entry for entry in entries)


def test_changed_input_files_are_seen_at_once(box, icpx):
    arguments = "--rules site -- icpx @flags"
    box.write("flags", "-fsycl")
    (box.work / "site").mkdir()
    settle()
    assert rules_of(box.verdict(arguments)) == []
    box.write("flags", "-fsycl -m32")
    settle()
    assert rules_of(box.verdict(arguments)) == ["sycl-needs-64-bit"]
    box.write("site/bad.toml", "?")
    assert "bad.toml" in box.refusal(["--format", "json", *arguments.split()])


def test_a_wrapper_script_is_never_cached(box, icpx):
    box.tool(box.root / "other/g++", "gcc version 12.2.0\n")
    box.script(box.bin / "CC", 'exec "$CHOICE" "$@"')
    settle()
    assert selected(box.verdict("-- CC a.cpp", CHOICE=str(icpx)))["compiler.family"] == "icpx"
    assert selected(box.verdict("-- CC a.cpp", CHOICE=str(box.root / "other/g++")))["compiler.family"] == "gcc"


def test_a_timeout_is_never_cached(box):
    box.icpx()
    answer = box.bin / "icpx.answer"
    banner = answer.read_text()
    answer.write_text("hang")
    settle()
    assert box.verdict("--timeout 1 -- icpx -fsycl a.cpp")["status"] == "unknown"
    answer.write_text(banner)
    assert box.verdict("--timeout 1 -- icpx -fsycl a.cpp")["status"] == "compatible"


def test_a_damaged_cache_only_costs_time(box, icpx):
    expected = box.verdict(BUILD)
    for entry in (box.folder / "home/.cache/syclcheck").iterdir():
        entry.write_bytes(entry.read_bytes().replace(b"incompatible", b"  compatible").replace(b"13.0", b"12.4"))
    assert box.verdict(BUILD) == expected
    assert len(box.calls(icpx)) == 2


@pytest.mark.parametrize("home", [None, "/proc/self", "/dev/null"])
def test_a_missing_or_unwritable_cache_only_costs_time(box, icpx, home):
    assert box.verdict(BUILD, HOME=home) == box.verdict(BUILD)


def test_a_hundred_runs_at_once_agree(box, icpx):
    expected = box.run(f"--no-cache {BUILD}").stdout
    shutil.rmtree(box.folder / "home/.cache")
    with ThreadPoolExecutor(100) as pool:
        results = list(pool.map(lambda _: box.run(f"--timeout 50 {BUILD}"), range(100)))
    assert {(result.returncode, result.stdout, result.stderr) for result in results} == {(1, expected, "")}
    assert all(entry.name.isdigit() for entry in (box.folder / "home/.cache/syclcheck").iterdir())
