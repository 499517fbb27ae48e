"""Why a GPU is missing, on skeleton /sys and /dev trees."""

import os
import shutil

import pytest
from sandbox import STANDINS, needs_loader, needs_static_libstdcxx, outcome_of, rules_of, values

RTX_3090, GTX_780, ARC_A750, MI210 = (0x10DE, 0x2204), (0x10DE, 0x1004), (0x8086, 0x56A1), (0x1002, 0x740F)
ADDRESS = "0000:03:00.0"
ARC = {"ZE_ENABLE_ALT_DRIVERS": str(STANDINS / "libstandin-level-zero.so")}


def plug(box, card, driver, *nodes):
    folder = box.root / "sys/bus/pci/devices" / ADDRESS
    for name, number in {"class": 0x030000, "vendor": card[0], "device": card[1]}.items():
        box.write(folder / name, f"{number:#06x}\n")
    box.write(folder / "drm/renderD128/dev")
    if driver:
        (folder / "driver").symlink_to(box.write(box.root / "sys/bus/pci/drivers" / driver / "bind").parent)
    for node in nodes:
        box.write(box.root / "dev" / node)


def plug_amd(box):
    plug(box, MI210, "amdgpu", "kfd", "dri/renderD128")
    nodes = box.root / "sys/devices/virtual/kfd/kfd/topology/nodes"
    box.write(nodes / "0/properties", "simd_count 0\n")
    box.write(
        nodes / "1/properties",
        "simd_count 416\ngfx_target_version 90010\nlocation_id 768\ndomain 0\ndrm_render_minor 128\n",
    )
    box.env["CUDA_VISIBLE_DEVICES"] = None


def broken(box, arguments="", **env):
    """The first broken rung of the one device, and its rule."""
    [device] = box.verdict(arguments, **env)["devices"]
    top = device["ladder"][-1]
    assert device["usable"] != top["broken"]
    return (top["rung"], top["detail"]) if top["broken"] else (None, None)


@pytest.mark.parametrize(
    ("card", "driver", "nodes", "expected"),
    [
        (RTX_3090, None, [], ("kernel-driver", "gpu-has-no-kernel-driver")),
        (RTX_3090, "nouveau", ["dri/renderD128"], ("kernel-driver", "gpu-has-other-kernel-driver")),
        (ARC_A750, "vfio-pci", [], ("kernel-driver", "gpu-has-other-kernel-driver")),
        (RTX_3090, "nvidia", [], ("device-node", "device-node-missing")),
        (ARC_A750, "i915", [], ("device-node", "device-node-missing")),
        (MI210, "amdgpu", ["dri/renderD128"], ("device-node", "device-node-missing")),
        (ARC_A750, "i915", ["dri/renderD128"], ("user-driver", "intel-driver-missing")),
        (MI210, "amdgpu", ["kfd", "dri/renderD128"], ("user-driver", "amd-gpu-not-in-kfd")),
    ],
)
def test_the_lowest_broken_rung_is_the_only_finding(box, card, driver, nodes, expected):
    plug(box, card, driver, *nodes)
    assert broken(box) == expected
    assert rules_of(box.verdict(), "warning") == [expected[1]]
    required = box.verdict("--require-device")
    assert (required["run"], rules_of(required, "error")) == ("fails", [expected[1]])


def test_a_machine_without_a_gpu_is_quiet_unless_one_is_required(box):
    assert box.verdict()["findings"] == []
    assert rules_of(box.verdict("--require-device")) == ["no-device"]


@pytest.mark.skipif(os.geteuid() == 0, reason="root may open any file")
def test_a_node_that_the_user_may_not_open_names_its_group(box):
    plug(box, ARC_A750, "i915", "dri/renderD128")
    node = box.root / "dev/dri/renderD128"
    node.chmod(0)
    assert broken(box) == ("device-node", "device-node-denied")
    assert node.group() in box.verdict()["findings"][0]["fix"]


@pytest.mark.parametrize(("card", "driver", "option"), [(RTX_3090, "nvidia", "--gpus"), (MI210, "amdgpu", "/dev/kfd")])
def test_a_container_is_told_how_to_get_its_device(box, card, driver, option):
    plug(box, card, driver)
    box.write(box.root / ".dockerenv")
    assert option in box.verdict()["findings"][0]["fix"]


def test_a_kernel_older_than_the_gpu(box):
    plug(box, ARC_A750, None)
    assert broken(box, "--assume kernel=5.15") == ("kernel-driver", "kernel-too-old-for-gpu")


def test_a_whole_nvidia_ladder_and_a_hidden_device(nvidia):
    plug(nvidia, RTX_3090, "nvidia", "nvidiactl")
    assert broken(nvidia) == (None, None)
    assert nvidia.verdict("--require-device")["status"] != "incompatible"
    assert broken(nvidia, CUDA_VISIBLE_DEVICES="3") == ("variables", "device-hidden")
    assert "CUDA_VISIBLE_DEVICES=3" in nvidia.run("", CUDA_VISIBLE_DEVICES="3").stdout


@pytest.mark.parametrize("mode", ["hang", "crash"])
def test_a_driver_that_breaks_down_is_named(nvidia, mode):
    plug(nvidia, RTX_3090, "nvidia", "nvidiactl")
    assert broken(nvidia, "--timeout 1", NVIDIA_STANDIN=mode) == ("loader", "gpu-driver-breaks-down")


def test_a_driver_that_has_dropped_the_gpu(box):
    plug(box, GTX_780, None)
    assert "nvidia-driver-dropped-gpu" in rules_of(box.verdict("--assume nvidia-driver=570.86"))


def test_a_compat_package_that_does_not_fit(nvidia):
    plug(nvidia, RTX_3090, "nvidia", "nvidiactl")
    compat = shutil.move(nvidia.work / "driver", nvidia.work / "compat")
    assert broken(nvidia, NVIDIA_STANDIN="803", LD_LIBRARY_PATH=str(compat)) == (
        "user-driver",
        "nvidia-compat-does-not-fit",
    )


def test_wsl_has_no_bus_but_dxg(nvidia):
    nvidia.write(nvidia.root / "dev/dxg")
    nvidia.write(nvidia.root / "usr/lib/wsl/lib/libcuda.so.1")
    assert broken(nvidia) == (None, None)
    assert broken(nvidia, NVIDIA_STANDIN="803") == ("user-driver", "nvidia-linux-driver-in-wsl")


@needs_loader
def test_an_intel_gpu_is_whole_masked_or_crashing(box):
    plug(box, ARC_A750, "i915", "dri/renderD128")
    assert broken(box, **ARC) == (None, None)
    assert broken(box, **ARC, ZE_AFFINITY_MASK="1") == ("variables", "device-hidden")
    box.write("lib/libze_intel_gpu.so.1", (STANDINS / "libstandin-level-zero.so").read_bytes())
    assert broken(box, **ARC, ZE_STANDIN="crash", LD_LIBRARY_PATH=str(box.work / "lib"))[1] == "gpu-driver-breaks-down"


@needs_static_libstdcxx
def test_a_libstdcxx_too_old_for_the_driver(box):
    plug(box, ARC_A750, "i915", "dri/renderD128")
    folder = box.write("conda/libze_intel_gpu.so.1", (STANDINS / "libstandin-nvidia.so").read_bytes()).parent
    box.write("old.map", "GLIBCXX_3.4 { *; };")
    build = "g++ -shared -nostdlib -Wl,--version-script=old.map,-soname,libstdc++.so.6 -x c++ /dev/null"
    build += " -o conda/libstdc++.so.6"
    assert box.execute(build, PATH=os.environ["PATH"]).returncode == 0
    assert "libstdcxx-too-old-for-driver" in rules_of(box.verdict(LD_LIBRARY_PATH=str(folder)))


def test_an_amd_gpu_comes_from_the_kfd_topology(box):
    plug_amd(box)
    assert broken(box) == ("loader", "rocm-runtime-missing")
    box.env["LD_LIBRARY_PATH"] = str(
        box.write("lib/libhsa-runtime64.so.1", (STANDINS / "libstandin-opencl.so").read_bytes()).parent
    )
    assert broken(box) == (None, None)
    assert (
        broken(box, HIP_VISIBLE_DEVICES="1") == broken(box, ROCR_VISIBLE_DEVICES="") == ("variables", "device-hidden")
    )
    command = "--assume compiler=hipcc@6.2 --assume rocm=6.2 -- hipcc --offload-arch=gfx908 a.hip"
    assert rules_of(box.verdict(command)) == ["no-code-for-device"]
    assert box.verdict(command, HSA_OVERRIDE_GFX_VERSION="9.0.8")["run"] == "ok"
    assert "hsa-override-in-force" in rules_of(box.verdict(command, HSA_OVERRIDE_GFX_VERSION="9.0.8"), "note")
    own_code = box.verdict(command.replace("gfx908", "gfx90a"), HSA_OVERRIDE_GFX_VERSION="9.0.8")
    assert rules_of(own_code) == ["hsa-override-hides-own-code"]


@pytest.fixture
def opencl(box):
    library = box.write("lib/libOpenCL.so.1", (STANDINS / "libstandin-opencl.so").read_bytes())
    box.write(box.root / "etc/OpenCL/vendors/standin.icd", f"{library}\n")
    box.env["LD_LIBRARY_PATH"] = str(library.parent)
    return box


def test_opencl_devices_come_from_the_loader(opencl):
    [device] = map(values, opencl.snapshot(OPENCL_STANDIN="pocl")["devices"])
    assert (device["device.vendor"], device["device.platform"]) == ("cpu", "Portable Computing Language")
    assert opencl.snapshot(OCL_ICD_VENDORS=str(opencl.bin))["devices"] == []


@pytest.mark.parametrize(("mode", "outcome"), [("hang", "timed-out"), ("crash", "failed")])
def test_an_opencl_driver_that_hangs_or_crashes(opencl, mode, outcome):
    assert outcome_of(opencl.snapshot("--timeout 1", OPENCL_STANDIN=mode), "opencl") == outcome


def test_cuda_is_started_only_where_something_looks_amiss_or_a_device_is_required(nvidia):
    plug(nvidia, RTX_3090, "nvidia", "nvidiactl", "nvidia-uvm")
    assert broken(nvidia, NVIDIA_STANDIN="999") == (None, None)
    assert broken(nvidia, "--require-device", NVIDIA_STANDIN="999")[1] == "nvidia-uvm-unavailable"
    (nvidia.root / "dev/nvidia-uvm").unlink()
    assert broken(nvidia, NVIDIA_STANDIN="999")[1] == "nvidia-uvm-unavailable"
