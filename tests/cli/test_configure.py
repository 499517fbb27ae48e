"""`configure` and `matrix`."""

import json
import os
import shlex
import shutil

import pytest
from sandbox import CUDA_12, ICPX, validate

ODD = """it's a $HOME "x" ${y}"""


def document(box, arguments, name):
    result = box.run(f"{arguments} --format json")
    answer = json.loads(result.stdout)
    validate(answer, name)
    assert result.returncode == bool(answer.get("conflict") or answer.get("needs"))
    return answer


def configure(box, options=""):
    return document(box, f"configure {options}", "configuration")


def test_without_gpus_the_newest_compiler_builds_for_the_cpu(box):
    box.icpx("2024.2.1")
    newest = box.icpx(place="opt/intel/oneapi/compiler/2025.3")
    answer = configure(box)
    assert (answer["devices"], answer["program"]) == (["cpu"], str(newest))
    assert answer["cmake"]["CMAKE_CXX_FLAGS"] == "-fsycl -fsycl-targets=spir64"
    assert answer["cmake"]["CMAKE_C_COMPILER"] == str(newest.with_name("icx"))


def test_one_program_for_the_machines_of_a_cluster(nvidia):
    nvidia.nvptx_machine()
    good = nvidia.cuda("usr/local/cuda-12.4", "12.4.131")
    node = nvidia.snapshot()
    nvidia.write("first.json", json.dumps(node))
    arch = node["devices"][0]["device.arch"]["value"]
    nvidia.write("second.json", json.dumps(node).replace(arch, "sm_75"))
    nvidia.write(good / "bin/ptxas.answer", (good / "bin/ptxas.answer").read_text().replace("sm_80", arch))
    answer = configure(nvidia, "--run-on first.json --run-on second.json")
    assert answer["flags"] == ["-fsycl", f"-fsycl-targets=nvidia_gpu_sm_75,nvidia_gpu_{arch}", f"--cuda-path={good}"]
    assert "only configure" in nvidia.refusal("--run-on first.json --run-on second.json")


def test_a_toolkit_beside_the_conda_environment_on_path_needs_no_installing(box):
    compiler = box.icpx(place="envs/sycl").parent
    good = box.cuda("envs/cuda", "12.4.131")
    for prefix in (compiler.parent, good):
        (prefix / "conda-meta").mkdir()
    box.env["PATH"] = str(compiler)
    assert f"--cuda-path={good}" in configure(box, "--assume device=sm_80")["flags"]
    assert results(document(box, "matrix", "matrix")) == {("icpx 2025.3.2", "CUDA 12.4"): "ok"}


def test_the_text_says_where_the_runtime_library_is(box):
    box.icpx(place="opt/intel/oneapi/compiler/2025.3")
    folder = box.write(box.root / "opt/intel/oneapi/compiler/2025.3/lib/libsycl.so").parent
    assert f"put {folder} on LD_LIBRARY_PATH" in box.run("configure").stdout


def test_several_vendors_and_what_is_still_to_be_installed(box):
    box.nvptx_machine("12.4.131")
    answer = configure(box, "--assume device=sm_80 --assume device=gfx90a --assume device=intel_gpu_pvc")
    assert answer["flags"][1] == "-fsycl-targets=spir64,nvptx64-nvidia-cuda,amd_gpu_gfx90a"
    assert [need.split()[1] for need in answer["needs"]] == ["ROCm"]


def test_a_project_gets_its_own_switches_and_its_validated_compiler(box):
    box.nvptx_machine("12.4.131")
    validated = box.icpx("2025.1.1", place="opt/intel/oneapi/compiler/2025.1")
    intel = configure(box, "--for onednn@3.9 --assume device=intel_gpu_pvc")
    assert (intel["program"], intel["cmake"]["DNNL_GPU_RUNTIME"]) == (str(validated), "SYCL")
    assert intel["cmake"]["OPENCLROOT"] == str(validated.parents[1])
    assert "CMAKE_CXX_FLAGS" not in intel["cmake"]
    assert configure(box, "--for onednn@3.9 --assume device=sm_80")["cmake"]["DNNL_GPU_VENDOR"] == "NVIDIA"
    assert "one vendor" in box.refusal("configure --for onednn@3.9 --assume device=sm_80 --assume device=gfx90a")


def test_nothing_is_overwritten_unasked(box):
    box.icpx()
    file = box.write("CMakeUserPresets.json", "mine")
    assert "--force" in box.refusal(f"configure --emit preset -o {file}")
    assert file.read_text() == "mine"
    assert box.run(f"configure --emit Preset -o {file} --force").returncode == 0
    assert json.loads(file.read_text())["configurePresets"][0]["name"] == "sycl"


def test_odd_paths_survive_the_shell(box):
    box.icpx()
    root = box.cuda(f"opt/cuda {ODD}", "12.4.131")
    box.write("flags", box.run("configure --assume device=sm_80 --emit flags").stdout)
    box.run("configure --assume device=sm_80 --emit shell -o env.sh")
    assert shlex.split((box.work / "flags").read_text())[-1] == f"--cuda-path={root}"
    box.script(box.bin / "icpx", 'printf "%s\\n" "$@"')
    assert box.execute("/bin/sh -c '. ./env.sh; sycl_cxx a.cpp'").stdout.splitlines()[-2:] == [
        f"--cuda-path={root}",
        "a.cpp",
    ]


@pytest.mark.parametrize(
    ("form", "file", "options"),
    [
        ("preset", "CMakePresets.json", "--preset sycl"),
        ("toolchain", "sycl.cmake", "-B build-sycl -DCMAKE_TOOLCHAIN_FILE=sycl.cmake"),
    ],
)
def test_cmake_builds_with_what_was_written(real, form, file, options):
    root = real.root / "opt" / "it's $cuda 12"
    for name in ("bin", "nvvm", "include"):
        shutil.copytree(CUDA_12 / name, root / name, copy_function=os.symlink)
    real.write(
        "CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p CXX)\nadd_executable(p squares.cpp)\n"
    )
    snapshot = real.snapshot(shlex.join(["--search", str(root)]))
    snapshot["cuda"] = [cuda for cuda in snapshot["cuda"] if cuda["cuda.path"]["value"] == str(root)]
    real.write("machine.json", json.dumps(snapshot))
    # conda's icpx builds for NVIDIA GPUs, but lacks the adapter to run on them.
    machine = "--snapshot machine.json --assume device=sm_80 --ignore sycl-backend-missing"
    result = real.run(f"configure {machine} --emit {form} -o {file}")
    assert result.returncode == 0, result.stderr
    assert str(ICPX) in (real.work / file).read_text()
    for command in (f"cmake {options}", "cmake --build build-sycl"):
        built = real.execute(command)
        assert built.returncode == 0, built.stdout + built.stderr


def results(answer):
    return {(pair["compiler"], pair["part"]): pair["result"] for pair in answer["pairs"]}


def test_the_matrix_of_what_is_installed(box):
    box.nvptx_machine()
    good = box.cuda("usr/local/cuda-12.4", "12.4.131")
    answer = document(box, "matrix", "matrix")
    assert results(answer) == {("icpx 2025.3.2", "CUDA 12.4"): "ok", ("icpx 2025.3.2", "CUDA 13.0"): "fails"}
    [job] = answer["matrix"]["include"]
    assert f"--cuda-path={good}" in job["flags"]
    assert box.verdict(f"-- {job['program']} {job['flags']} a.cpp")["status"] == "compatible"
    assert box.run("matrix --format markdown").stdout.splitlines() == [
        "|  | CUDA 12.4 | CUDA 13.0 |",
        "|---|---|---|",
        "| icpx 2025.3.2 | yes | no |",
    ]


@pytest.mark.parametrize(
    ("against", "compiler", "works", "fails"),
    [
        ("cuda", "clang 18", "CUDA 12.2", "CUDA 13.0"),
        ("gcc", "nvcc 12.4", "GCC 13", "GCC 14"),
        ("nvidia-driver", "nvcc 13.0", "NVIDIA driver 580", "NVIDIA driver 570"),
    ],
)
def test_the_matrix_of_all_known_releases(box, against, compiler, works, fails):
    table = results(document(box, f"matrix --all --against {against}", "matrix"))
    assert (table[compiler, works], table[compiler, fails]) == ("ok", "fails")
