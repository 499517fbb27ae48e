"""Compilers are told apart by what they print, and may misbehave."""

import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from sandbox import NVPTX, SYCLCHECK, outcome_of, rules_of, selected, values

ACPP = """acpp [AdaptiveCpp compilation driver], Copyright (C) 2018-2024
  AdaptiveCpp version: 24.06.0+git.49544a48
  Installation root: /opt/acpp
  Plugin LLVM version: 17, can accelerate CPU: True
Full configuration:
    default-targets: cuda:sm_50
    default-cuda-path: {cuda}
"""


def is_running(pid_file):
    status = Path(f"/proc/{pid_file.read_text()}/status")
    time.sleep(0.05)
    return status.exists() and "State:\tZ" not in status.read_text()


@pytest.mark.parametrize(
    ("banner", "label"),
    [
        ("Intel(R) oneAPI DPC++/C++ Compiler 2024.0.0 (2024.x.0.YYYYMMDD)", "icpx 2024.0.0"),
        ("Intel(R) oneAPI DPC++ Compiler 2021.2.0 (2021.2.0.20210317)", "icpx 2021.2.0"),
        ("clang version 14.0.0 (https://github.com/intel/llvm.git c89a9148355b2e30d685)", "DPC++ (LLVM 14.0.0)"),
        ("Intel SYCL compiler Nightly 2025-12-01 build based on:\nclang version 22.0.0git", "DPC++ of 2025-12-01"),
        ("Intel SYCL compiler 6.3.0 release build based on:\nclang version 21.0.0git", "DPC++ 6.3.0"),
        ("DPC++ compiler 7.0.0 build based on:\nclang version 22.1.0", "DPC++ 7.0.0"),
        ("DPC++ compiler 7.1.0 (pre-release) build based on:\nclang version 23.0.0git", "DPC++ (LLVM 23.0.0)"),
        ("clang version 21.0.0dpcpp6", "DPC++ (LLVM 21.0.0)"),
        ("Ubuntu clang version 18.1.3 (1ubuntu1)", "clang 18.1.3"),
        ("HIP version: 6.2.41133-dd7f95766\nAMD clang version 18.0.0git", "hipcc 6.2"),
        ("nvcc: NVIDIA (R) Cuda compiler driver\nCuda compilation tools, release 12.4, V12.4.131", "nvcc 12.4.131"),
        ("gcc version 13.2.0 (GCC)", "GCC 13.2.0"),
        ("x86_64-linux-gnu-g++ (GCC) 8.5.0 20210514\nCopyright (C) 2018 Free Software Foundation, Inc.", "GCC 8.5.0"),
        (ACPP, "AdaptiveCpp 24.06.0"),
    ],
)
@pytest.mark.parametrize("name", ["CC", "nvcc"])
def test_a_compiler_is_known_by_its_banner_whatever_its_name(box, name, banner, label):
    box.tool(box.bin / name, banner + "\n")
    assert selected(box.verdict(f"-- {name} a.cpp"))["compiler.label"] == label


def test_a_fork_of_dpcpp_is_known_by_its_tools_and_dated_by_its_llvm(box):
    banner = f"clang version 15.0.0 (ssh://example/fork.git 7ecb566e)\nInstalledDir: {box.bin}\n"
    box.tool(box.bin / "clang++", banner)
    box.cuda("usr/local/cuda", "11.7.99")
    assert rules_of(box.verdict(f"-- clang++ {NVPTX} -g a.cpp")) == ["upstream-clang-has-no-sycl"]
    box.write(box.bin / "sycl-post-link")
    box.write(box.root / "usr/include/sycl/version.hpp", "#define __SYCL_COMPILER_VERSION 20220630\n")
    assert rules_of(box.verdict(f"-- clang++ {NVPTX} -g a.cpp")) == [
        "ptxas-crashes-on-debug-build",
        "std-math-missing-on-cuda",
    ]


def test_the_real_gcc_is_found_behind_a_wrapper_and_refuses_fsycl(box):
    box.script(box.bin / "mpicxx", f'exec {shutil.which("g++")} "$@"')
    verdict = box.verdict("-- mpicxx -fsycl a.cpp")
    version = subprocess.check_output(["g++", "-dumpfullversion"], text=True).strip()
    assert (selected(verdict)["compiler.label"], rules_of(verdict)) == (f"GCC {version}", ["not-a-sycl-compiler"])


def test_targets_that_a_wrapper_adds_are_read_from_the_dry_run(box):
    job = ' "clang" "-cc1" "-triple" "nvptx64-nvidia-cuda" "-fsycl-is-device" "-target-cpu" "sm_50"\n'
    box.script(box.bin / "CC", f'exec {box.icpx(more=job)} {NVPTX} "$@"')
    box.cuda("usr/local/cuda", "13.0.88")
    assert rules_of(box.verdict("-- CC a.cpp")) == ["cuda-arch-removed"]


def test_the_flags_of_a_configuration_file_count_and_the_commands_win(box):
    config = box.write("site.cfg", "# for all users\r\n-std=c++14\r\n")
    box.icpx(more=f"Configuration file: {config}\n")
    assert rules_of(box.verdict("-- icpx -fsycl a.cpp")) == ["sycl-needs-cxx17"]
    assert rules_of(box.verdict("-- icpx -fsycl -std=c++20 a.cpp")) == []


def test_adaptivecpp_brings_its_own_targets_and_toolkit(box):
    box.cuda("usr/local/cuda", "12.4.131")
    box.tool(box.bin / "acpp", ACPP.format(cuda=box.cuda("opt/other", "13.0.88")))
    assert "cuda-arch-removed" in rules_of(box.verdict("-- acpp a.cpp"))
    assert rules_of(box.verdict("-- acpp a.cpp", ACPP_TARGETS="generic")) == []


def test_a_ccache_link_is_looked_through(box):
    box.icpx()
    links = box.script("links/ccache", "exit 1").parent
    (links / "icpx").symlink_to("ccache")
    verdict = box.verdict("-- icpx -fsycl a.cpp", PATH=f"{links}:{box.bin}")
    assert selected(verdict)["compiler.path"] == str(box.bin / "icpx")


def test_the_compiler_sees_no_source_output_or_plugin_of_the_users(box):
    icpx = box.icpx()
    box.verdict("-- icpx -fsycl -O2 -fplugin=x.so -Xclang -load -B/tmp mine.cpp -o mine")
    [call] = box.calls(icpx)
    assert call.split()[:-1] == ["-###", "-v", "-fsycl", "-O2"]
    assert "mine" not in call
    assert list((box.folder / "tmp").iterdir()) == []


def test_an_error_that_no_rule_explains_is_passed_on(box):
    box.icpx(more="icpx: error: invalid value '1' in '-sycl-std=1'\n")
    [finding] = box.verdict("-- icpx -fsycl -sycl-std=1 a.cpp")["findings"]
    assert finding["cause"] == "icpx 2025.3.2 refuses this command: invalid value '1' in '-sycl-std=1'"


def test_a_dry_run_that_passes_overrules_the_tables(box):
    box.icpx(more=' "clang" "-cc1" "-triple" "nvptx64-nvidia-cuda" "-fsycl-is-device" "-target-cpu" "sm_120"\n')
    command = "icpx -fsycl -fsycl-targets=nvidia_gpu_sm_120 a.cpp"
    assert box.verdict(f"--assume cuda=12.8 -- {command}")["build"] == "ok"
    assert box.what_if("compiler=icpx@2025.3.2 cuda=12.8", command)["build"] == "fails"


def test_a_missing_compiler_is_a_finding(box):
    verdict = box.verdict("-- icpx -fsycl a.cpp")
    assert (rules_of(verdict), outcome_of(verdict, "compiler")) == (["compiler-not-found"], "absent")


@pytest.mark.parametrize(
    ("answer", "outcome"), [("hang", "timed-out"), ("crash", "failed"), ("flood", "failed"), ("?", "failed")]
)
def test_a_compiler_that_misbehaves_gives_unknown(box, answer, outcome):
    box.tool(box.bin / "icpx", answer)
    verdict = box.verdict("--timeout 1 -- icpx -fsycl a.cpp")
    assert (verdict["status"], outcome_of(verdict, "compiler")) == ("unknown", outcome)
    assert rules_of(verdict, "note") == ["compiler-not-identified"]


@pytest.mark.parametrize("answer", ["hang", "leave a child\ngcc version 12.2.0\n"])
def test_nothing_that_a_compiler_starts_is_left_running(box, answer):
    box.tool(box.bin / "g++", answer)
    verdict = box.verdict("--timeout 1 -- g++ a.cpp")
    assert outcome_of(verdict, "compiler") == ("timed-out" if answer == "hang" else "found")
    assert not is_running(box.bin / "g++.child")


def test_an_interrupt_leaves_no_process_and_no_file(box):
    box.tool(box.bin / "icpx", "hang")
    process = subprocess.Popen([SYCLCHECK, "--timeout", "60", "--", "icpx"], env=box.env, stdout=subprocess.PIPE)
    while not (box.bin / "icpx.child").exists() or not (box.bin / "icpx.child").read_text():
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(signal.SIGTERM)
    assert (process.wait(30), process.stdout.read()) == (-signal.SIGTERM, b"")
    assert not is_running(box.bin / "icpx.child")
    assert list((box.folder / "tmp").iterdir()) == []


def test_no_probe_runs_nothing_and_writes_nothing(box):
    icpx = box.icpx()
    assert box.what_if("", "icpx -fsycl a.cpp")["status"] == "unknown"
    assert (box.calls(icpx), list((box.folder / "home").iterdir())) == ([], [])


def test_the_machines_verdict_lists_every_pair_and_goes_by_the_best(box):
    box.icpx()
    box.tool(box.root / "elsewhere/llvm/bin/clang++", "clang version 22.1.0\n")
    box.cuda("usr/local/cuda", "13.0.88")
    box.cuda("opt/cuda-12.4", "12.4.131")
    verdict = box.verdict(f"--search {box.root / 'elsewhere'} --assume device=sm_80")
    pairs = {
        (values(p["facts"])["compiler.family"], values(p["facts"]).get("cuda.version")): p["build"]
        for p in verdict["pairs"]
    }
    assert pairs == {
        ("icpx", None): "ok",
        ("icpx", "13.0.88"): "fails",
        ("icpx", "12.4.131"): "ok",
        ("clang", "13.0.88"): "ok",
        ("clang", "12.4.131"): "ok",
    }
    assert (verdict["status"], selected(verdict)["cuda.version"]) == ("compatible", "12.4.131")
    assert "cannot use CUDA 13.0 for any architecture" in box.run("").stdout


@pytest.mark.parametrize(
    ("target", "device", "answer", "rules"),
    [
        ("intel_gpu_bmg_g21", "bmg_g21", "Unknown acronym bmg-g21.", ["ocloc-lacks-device"]),
        ("intel_gpu_bmg_g21", "bmg_g21", "Matched ids:\n20.1.0", []),
        ("intel_gpu_bmg_g21", "bmg_g21", "Error: Invalid command line", []),
        ("spir64_gen -Xs '-device dg2'", "dg2", "Unknown acronym dg2.", []),
    ],
)
def test_ocloc_is_asked_whether_it_knows_the_gpu(box, target, device, answer, rules):
    ocloc = box.tool(box.bin / "ocloc", answer)
    box.icpx(more=f' "{ocloc}" "-file" "a.spv" "-device" "{device}"\n')
    assert rules_of(box.verdict(f"-- icpx -fsycl -fsycl-targets={target} a.cpp")) == rules
    assert box.calls(ocloc)[-1] == f"ids {device.replace('_', '-')} "


def test_oclocs_version_is_read_from_the_file_that_it_writes(box):
    ocloc = box.script(box.bin / "ocloc", '[ "$1" != query ] || printf 22.43.24595 > "$2"')
    box.icpx(more=f' "{ocloc}" "-device" "acm_g10"\n')
    assert rules_of(box.verdict("-- icpx -fsycl -fsycl-targets=intel_gpu_acm_g10 a.cpp")) == ["ocloc-too-old"]
    assert list(box.work.iterdir()) == []


@pytest.mark.parametrize(("llvm", "rules"), [(0, ["acpp-lacks-plugin"]), (18, [])])
def test_a_library_only_adaptivecpp_serves_only_the_cpu(box, llvm, rules):
    box.tool(box.bin / "acpp", ACPP.format(cuda="") + f"    plugin-llvm-version-major: {llvm}\n")
    assert rules_of(box.verdict("-- acpp --acpp-targets=generic a.cpp")) == rules
    assert rules_of(box.verdict("-- acpp --acpp-targets=omp a.cpp")) == []


@pytest.mark.parametrize(
    "answer", ["sh: 1: /usr/local/cuda/bin/nvcc: not found", "nvcc fatal   : Unknown option '-###'"]
)
def test_a_hipcc_that_turns_to_nvcc_cannot_build_for_amd(box, answer):
    box.script(box.bin / "hipcc", f'echo "{answer}"; exit 1')
    assert rules_of(box.verdict("-- hipcc --offload-arch=gfx90a -c a.hip"), "error") == ["hip-takes-nvidia-platform"]
    assert box.verdict("-- hipcc -c a.cu")["build"] != "fails"


def test_a_compiler_that_crashes_is_not_said_to_be_missing(box):
    assert "No SYCL compiler was found" in box.run("").stdout
    box.tool(box.bin / "icpx", "crash")
    assert "No SYCL compiler was found" not in box.run("").stdout
