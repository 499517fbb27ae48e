"""`fix`: which changes it finds, in which order, and that they build."""

import shlex

import pytest
from sandbox import CUDA_12, LAB, NVPTX, rules_of, settle, validate

BUILD = f"icpx {NVPTX} a.cpp"
NEW_ARCH = "-Xsycl-target-backend=nvptx64-nvidia-cuda --cuda-gpu-arch"


def fixes(box, command, options="", **env):
    return box.verdict(f"fix {options} -- {command}", **env)["fixes"]


def described(box, assumptions, command):
    return box.verdict(f"fix --no-probe {' '.join(f'--assume {word}' for word in assumptions.split())} -- {command}")


def test_what_is_to_be_installed_follows_the_changes_before_it(box):
    """With -fsycl added, the compiler to install is no longer a GCC."""
    offered = described(box, "", "g++ -fsycl-targets=spir64 a.cpp")["fixes"]
    assert offered and not any("GCC" in need for fix in offered for need in fix["needs"])


def test_an_installed_toolkit_comes_first_and_nothing_is_to_be_installed(box):
    box.nvptx_machine()
    box.cuda("usr/local/cuda-12.2", "12.2.140")
    good = box.cuda("opt/cuda 12.4", "12.4.131")
    [fix] = fixes(box, f"A=1 ccache {BUILD} -o app")
    assert fix["argv"] == ["ccache", "icpx", *NVPTX.split(), f"--cuda-path={good}", "a.cpp", "-o", "app"]
    assert (fix["env"], fix["needs"], fix["gives_up"], fix["build"]) == ({"A": "1"}, [], [], "ok")
    assert fix["changes"] == [f"CUDA 12.4 is installed: pass '--cuda-path={good}' (compile and link)."]
    assert fix["cmake"] == [f"-DCMAKE_CXX_FLAGS='--cuda-path={good}'"]
    assert box.verdict(f"-- {shlex.join(fix['argv'])}")["status"] == "compatible"
    assert f"$ A=1 ccache icpx {NVPTX} '--cuda-path={good}' a.cpp" in box.run(f"fix -- A=1 ccache {BUILD}").stdout


def test_a_newer_architecture_is_no_fix_where_the_toolkit_fails_next(box):
    box.nvptx_machine()
    box.write(box.root / "etc/os-release", 'ID=ubuntu\nVERSION_ID="24.04"\n')
    offered = fixes(box, BUILD)
    assert offered
    assert all(fix["needs"] for fix in offered)
    assert offered[0]["needs"][0].startswith("Install CUDA 11.6 to 12.9: `sudo apt install cuda-toolkit-12-9`")
    assert "adapter for CUDA" in offered[1]["needs"][1]


@pytest.mark.parametrize(
    ("assumptions", "command", "fixed", "lost"),
    [
        ("compiler=icpx@2025.3", "icpx -fsycl -std=c++14 -ffreestanding a.cpp", "icpx -fsycl -std=c++17 a.cpp", ""),
        (
            "compiler=icpx@2025.3",
            "icpx -fsycl -m32 -stdlib=libstdc++ a.cpp",
            "icpx -fsycl -stdlib=libstdc++ a.cpp",
            "32-bit",
        ),
        ("compiler=icpx@2025.3", "icpx -fsycl-targets=spir64 a.cpp", "icpx -fsycl-targets=spir64 -fsycl a.cpp", ""),
        (
            "compiler=icpx@2025.3 cuda=12.4",
            "icpx -fsycl -fsycl-targets=spir64,nvidia_gpu_sm80 a.cpp",
            "icpx -fsycl -fsycl-targets=spir64,nvidia_gpu_sm_80 a.cpp",
            "",
        ),
        (
            "compiler=icpx@2025.3 cuda=12.4",
            f"icpx {NVPTX},spir64 {NEW_ARCH}=sm_120 a.cpp",
            f"icpx {NVPTX},spir64 {NEW_ARCH}=sm_90 a.cpp",
            "sm_120",
        ),
        (
            "compiler=icpx@2025.3 cuda=12.4 device=intel_gpu_pvc",
            "icpx -fsycl -fsycl-targets=nvidia_gpu_sm_80 a.cpp",
            "icpx -fsycl -fsycl-targets=nvidia_gpu_sm_80,spir64 a.cpp",
            "",
        ),
        ("compiler=nvcc@12.4", "nvcc --std c++23 -c a.cu", "nvcc -std=c++20 -c a.cu", "after C++20"),
        (
            "compiler=nvcc@12.4 device=sm_75 nvidia-driver=550.54",
            "nvcc -gencode arch=compute_80,code=sm_80 a.cu",
            "nvcc -gencode=arch=compute_80,code=[sm_80,compute_80] "
            "-gencode=arch=compute_75,code=[sm_75,compute_75] a.cu",
            "",
        ),
        (
            "compiler=nvcc@13.0 device=sm_90 nvidia-driver=580.65",
            "nvcc -arch sm_60 a.cu",
            "nvcc -arch=sm_75 a.cu",
            "sm_60",
        ),
        (
            "compiler=clang@18 cuda=12.2 gcc=11",
            "clang++ -std=c++17 --offload-arch=sm_80,sm_120 a.cu",
            "clang++ -std=c++17 --offload-arch=sm_80 --offload-arch=sm_90 --cuda-include-ptx=all a.cu",
            "sm_120",
        ),
        (
            "compiler=icpx@2025.3 rocm=6.4 device=gfx90a",
            "icpx -fsycl -fsycl-targets=amdgcn-amd-amdhsa a.cpp",
            "icpx -fsycl -fsycl-targets=amdgcn-amd-amdhsa "
            "-Xsycl-target-backend=amdgcn-amd-amdhsa --offload-arch=gfx90a a.cpp",
            "",
        ),
    ],
)
def test_flags_are_changed_in_the_compilers_own_spelling(box, assumptions, command, fixed, lost):
    fix = described(box, assumptions, command)["fixes"][0]
    assert (fix["argv"], fix["needs"]) == (fixed.split(), [])
    assert [lost in text for text in fix["gives_up"]] == ([True] if lost else [])
    assert rules_of(box.what_if(assumptions, fixed), "error") == []


def test_installing_comes_before_giving_up_devices(box):
    offered = described(box, "compiler=nvcc@13.0", "nvcc -arch=sm_60 a.cu")["fixes"]
    assert [(bool(fix["needs"]), fix["gives_up"]) for fix in offered] == [
        (True, []),
        (False, ["GPUs older than sm_75, such as sm_60."]),
    ]
    assert offered[1]["cmake"] == ["-DCMAKE_CUDA_ARCHITECTURES=75"]


def test_a_toolkit_to_install_suits_the_driver_too(box):
    offered = described(box, "compiler=nvcc@12.4 nvidia-driver=470.82 device=sm_80", "nvcc -arch=sm_80 a.cu")["fixes"]
    assert [fix["needs"][0].split(":")[0] for fix in offered] == [
        "Install CUDA 11.7 to 11.8",
        "Install NVIDIA driver 535 or newer",
    ]


def test_a_newer_default_architecture_is_something_given_up(box):
    offered = described(box, "compiler=nvcc@12.2 gcc=15", "nvcc a.cu")["fixes"]
    assert [(fix["needs"][0].split()[1], [lost[:21] for lost in fix["gives_up"]]) for fix in offered] == [
        ("GCC", []),
        ("CUDA", ["GPUs older than sm_75"]),
    ]


def test_no_driver_is_proposed_that_has_dropped_the_gpu(box):
    offered = described(box, "compiler=nvcc@12.8 nvidia-driver=470.82 device=sm_35", "nvcc -arch=sm_120 a.cu")["fixes"]
    assert {need.split(":")[0] for fix in offered for need in fix["needs"]} == {"Install CUDA 11.8"}


def test_a_fix_that_leaves_a_warning_is_followed_by_one_that_leaves_none(box):
    offered = described(box, "compiler=dpcpp@2022-06-30 cuda=11.4", f"clang++ {NVPTX} -O2 a.cpp")["fixes"]
    assert [(len(fix["needs"]), len(fix["findings"])) for fix in offered] == [(1, 1), (1, 1), (2, 0)]


def test_where_nothing_works_the_conflict_is_named(box):
    answer = described(box, "compiler=icpx@2025.3 rocm=6.4", "icpx -fsycl -fsycl-targets=amdgcn-amd-amdhsa a.cpp")
    assert answer["fixes"] == []
    assert answer["conflict"] == [answer["findings"][0]["cause"]]


def test_a_command_that_works_is_its_own_fix(box):
    box.icpx()
    [fix] = fixes(box, "icpx -fsycl a.cpp")
    assert (fix["argv"], fix["changes"]) == (["icpx", "-fsycl", "a.cpp"], [])
    assert "needs a build command" in box.refusal("fix")
    assert "syclcheck -p BUILD_DIR" in box.refusal("fix -p build")


@pytest.mark.parametrize(
    ("program", "advice"), [("make", "It is a build tool."), ("site-cc", "--assume compiler=NAME")]
)
def test_what_is_no_compiler_gets_advice_that_suits_it(box, program, advice):
    box.tool(box.bin / program, "Something 4.3\n")
    assert advice in box.run(f"fix -- {program}").stdout


def test_an_mpi_wrapper_is_kept_and_steered(box):
    old, new = box.icpx("2022.1.0", place="lab/old"), box.icpx(place="lab/new")
    box.cuda("usr/local/cuda", "12.4.131")
    box.script(box.bin / "mpiicpx", f'exec "${{I_MPI_CXX:-{old}}}" "$@"')
    fix = fixes(box, f"mpiicpx {NVPTX} a.cpp", f"--search {box.root}/lab")[0]
    assert (fix["argv"][0], fix["env"], fix["needs"]) == ("mpiicpx", {"I_MPI_CXX": str(new)}, [])


def test_what_the_compiler_says_of_a_candidate_overrules_the_tables(box):
    box.icpx("2022.1.0")
    box.icpx("2025.3.2", "icpx: error: this installation is damaged\n", place="lab/newest")
    sound = box.icpx("2024.2.1", place="lab/sound")
    box.cuda("usr/local/cuda", "12.4.131")
    assert fixes(box, BUILD, f"--search {box.root}/lab")[0]["argv"][0] == str(sound)


@pytest.mark.parametrize(
    ("place", "file", "text", "modules"),
    [
        ("apps/12.4", "modules/cuda/12.4.lua", 'local root = "{root}"\n', ["cuda/12.4"]),
        ("apps/12.4", "modules/CUDA/12.4", "#%Module\r\nprepend-path PATH {root}/bin\r\n", ["CUDA/12.4"]),
        ("envs/gpu", "../home/.conda/environments.txt", "/gone\n{root}\n", []),
        (f"spack/opt/spack/linux-zen2/cuda-12.4.1-{'a' * 32}", "unused", "", []),
        (f"spack/opt/spack/linux-rhel8-zen2/gcc-8.5.0/cuda-12.4.1-{'a' * 32}", "unused", "", []),
    ],
)
def test_modules_conda_and_spack_are_searched(box, place, file, text, modules):
    box.nvptx_machine()
    root = box.cuda(place, "12.4.131")
    box.write(file, text.format(root=root))
    fix = fixes(box, BUILD, MODULEPATH=f"{box.work}/modules", SPACK_ROOT=f"{box.root}/spack")[0]
    assert (fix["argv"][-2], fix["modules"]) == (f"--cuda-path={root}", modules)


def test_a_cached_fix_sees_a_new_toolkit(box):
    box.nvptx_machine()
    assert fixes(box, BUILD)[0]["needs"]
    box.cuda("usr/local/cuda-12.4", "12.4.131")
    assert fixes(box, BUILD)[0]["needs"] == []


def test_the_daemon_finds_the_same_fixes(box, daemon):
    box.nvptx_machine()
    box.icpx("2026.1.0", place="opt/intel/oneapi/compiler/2026.1")
    settle()
    command = "icpx -fsycl -fsycl-targets=nvidia_gpu_sm_80 a.cpp"
    local = fixes(box, command)
    assert local[0]["argv"][0].endswith("2026.1/bin/icpx")
    assert "fixes" not in daemon.verdict(command)
    answer = daemon.ask("/v1/fix", {"argv": command.split()}).json
    validate(answer, "verdict")
    assert answer["fixes"] == local == fixes(box, command, f"--server {daemon.url}")
    assert daemon.ask("/v1/fix", {}).problem(400)["field"] == "argv"


@pytest.mark.parametrize(
    "command",
    [
        f"icpx {NVPTX} -std=c++14 squares.cpp",
        "icpx -fsycl -fsycl-targets=nvidia_gpu_sm_121 -stdlib=libc++ squares.cpp",
        "nvcc -arch=sm_70 -std=c++23 -c squares.cu",
    ],
)
def test_the_first_fix_that_needs_nothing_really_builds(real, command):
    offered = fixes(real, command, f"--search {CUDA_12}")
    fix = next(fix for fix in offered if not fix["needs"])
    assert str(LAB) in " ".join(fix["argv"])
    assert real.execute(shlex.join(fix["argv"])).returncode == 0


def test_a_fault_that_a_change_only_hides_is_not_cured(real):
    real.run("probe -o machine.json -- icpx -fsycl -stdlib=libc++ a.cpp")
    if rules_of(real.verdict("-- icpx -fsycl -stdlib=libc++ a.cpp")) != ["libcxx-headers-missing"]:
        pytest.skip("needs a machine without libc++")
    offered = fixes(real, "icpx -fsycl -stdlib=libc++ a.cpp", "--snapshot machine.json")
    assert [fix["argv"] for fix in offered] == [["icpx", "-fsycl", "a.cpp"]]
