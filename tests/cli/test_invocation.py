"""syclcheck's own options, and the program file itself."""

import re
import subprocess

import pytest
from sandbox import SYCLCHECK, needs_static_libstdcxx, rules_of


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--asume cuda=12", ["'--asume'", "'--assume'"]),
        ("--no-prob", ["'--no-prob'", "'--no-probe'"]),
        ("probe --outptu x", ["'--outptu'", "'--output'"]),
        ("porbe", ["'porbe'", "'probe'"]),
        ("icpx -fsycl a.cpp", ["'icpx'", "syclcheck -- icpx"]),
        ("--format jsno", ["'jsno'", "'json'"]),
        ("--assume cdua=12", ["'cdua'", "'cuda'"]),
        ("--assume nvidia_driver=550", ["'nvidia-driver'"]),
        ("--assume cuda", ["cuda=VALUE"]),
        ("--assume cuda=12.x", ["'12.x' is not a version"]),
        ("--assume compiler=icxp@2025", ["'icxp'", "'icpx'"]),
        ("--assume compiler=icpx@", ["is not a version"]),
        ("--assume compiler=dpcpp@2022-13-01", ["'2022-13-01' is not a date"]),
        ("--assume device=sm86", ["'sm_86'"]),
        ("--assume device=toaster", ["'toaster'", "gfx90a"]),
        ("--assume", ["--assume"]),
        ("--for onedn@3.2", ["'onedn'", "'onednn'"]),
        ("--for onednn", ["onednn@3.9"]),
        ("--for onednn@three", ["'three'"]),
        ("--snapshot gone.json", ["gone.json", "No such file"]),
        ("--snapshot ''", ["--snapshot", "empty"]),
        ("--run-on gone.json", ["gone.json"]),
        ("-p gone", ["gone", "No such file"]),
        ("-p .", ["compile_commands.json", "CMAKE_EXPORT_COMPILE_COMMANDS"]),
        ("--rules gone", ["gone"]),
        ("--search gone", ["gone"]),
        ("--timeout 0", ["--timeout"]),
        ("--", ["no command"]),
        ("-- ccache", ["no compiler"]),
        ("-p . -- icpx", ["not both"]),
        ("probe --no-probe", ["--no-probe"]),
        ("probe -o gone/x.json", ["gone/x.json"]),
        ("rules cuda-arch-remvoed", ["'cuda-arch-removed'"]),
    ],
)
def test_a_mistake_is_named_with_the_nearest_valid_value(box, arguments, words):
    message = box.refusal(arguments)
    assert all(word in message for word in words), message


def test_values_may_be_typed_loosely(box):
    loose = box.verdict("--no-probe --assume 'Compiler = ICPX@2025.3.2' --assume=CUDA=V13.0 --assume device=SM_80")
    assert loose == box.what_if("compiler=icpx@2025.3.2 cuda=13.0 device=sm_80")


def test_everything_after_the_separator_is_the_compilers(box):
    verdict = box.what_if("compiler=icpx@2025.3", "icpx -fsycl --help --strict --no-such-flag -- a.cpp")
    assert verdict["status"] == "compatible"


def test_a_command_may_come_as_one_word(box):
    assert rules_of(box.what_if("compiler=icpx@2025.3", "'ccache icpx -fsycl -std=c++14'")) == ["sycl-needs-cxx17"]


def test_help_and_version(box):
    assert "--assume KEY=VALUE" in box.run("--help").stdout
    assert "--output" in box.run("probe --help").stdout
    assert re.fullmatch(r"syclcheck \d+\.\d+\.\d+\n", box.run("--version").stdout)


def test_an_answer_that_cannot_be_written_is_an_error():
    with open("/dev/full", "w") as full:
        result = subprocess.run([SYCLCHECK, "--no-probe"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, "No space left" in result.stderr) == (2, True)


@needs_static_libstdcxx
def test_only_glibc_is_linked_dynamically():
    needed = re.findall(r"NEEDED.*\[(.*)\]", subprocess.check_output(["readelf", "-d", SYCLCHECK], text=True))
    assert "libc.so.6" in needed
    assert [name for name in needed if not re.match(r"(libc|libm|libdl|libpthread|ld-linux.*)\.so", name)] == []


@needs_static_libstdcxx
def test_other_vendors_libraries_on_the_path_do_no_harm(box):
    for name in (
        "libstdc++.so.6",
        "libgcc_s.so.1",
        "libz.so.1",
        "libsqlite3.so.0",
        "libcuda.so.1",
        "libze_loader.so.1",
    ):
        box.write(f"lib/{name}", "not a library")
    assert box.verdict(LD_LIBRARY_PATH=str(box.work / "lib"))["status"] == "unknown"


def test_an_output_of_a_dash_is_standard_output_and_none_is_ignored(box):
    box.write("log", "all is well\n")
    for step in ("explain log", "probe", "configure --no-probe --assume device=sm_80"):
        assert box.run(f"{step} -o -").stdout == box.run(step).stdout != ""
    assert "rules bundle" in box.refusal("rules -o list.txt")
    assert [path.name for path in box.work.iterdir()] == ["log"]
