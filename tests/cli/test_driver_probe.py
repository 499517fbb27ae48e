"""Drivers, through stand-in libraries that work, fail, hang and crash."""

import pytest
from sandbox import STANDINS, needs_loader, outcome_of, rules_of, values

NVCC = "--assume compiler=nvcc@{} -- nvcc {} a.cu"


@pytest.mark.parametrize("mode", ["", "no-nvml", "barred"])
def test_the_nvidia_driver_and_its_device_are_read(nvidia, mode):
    snapshot = nvidia.snapshot(NVIDIA_STANDIN=mode)
    assert values(snapshot["drivers"])["nvidia.cuda"] == "12.8"
    assert values(snapshot["drivers"]).get("nvidia.driver") == (None if mode == "no-nvml" else "570.86.10")
    assert [(values(d)["device.name"], values(d)["device.arch"]) for d in snapshot["devices"]] == [
        ("Stand-in GPU", "sm_86")
    ]


@pytest.mark.parametrize(
    ("version", "flags", "rules"),
    [
        ("12.9", "-arch=sm_80", []),
        ("12.9", "-arch=sm_75", ["ptx-newer-than-driver"]),
        ("12.4", "-arch=sm_90", ["no-code-for-device"]),
        ("13.0", "-arch=sm_86", ["driver-older-than-toolkit"]),
    ],
)
def test_the_run_is_judged_against_them(nvidia, version, flags, rules):
    verdict = nvidia.verdict(NVCC.format(version, flags))
    assert (rules_of(verdict), verdict["run"]) == (rules, "fails" if rules else "ok")


def test_unlike_gpus_have_cudas_numbers_and_their_whole_addresses(nvidia):
    nvidia.write(nvidia.root / "dev/nvidia-uvm")
    devices = [values(device["facts"]) for device in nvidia.verdict(NVIDIA_STANDIN="mixed")["devices"]]
    assert [(device["device.indices"], device["device.pci_address"]) for device in devices] == [
        (["cuda:0"], "10000:a1:00.0"),
        (["cuda:1"], "0000:03:00.0"),
    ]


def test_a_build_command_does_not_wait_for_cuinit(nvidia):
    assert nvidia.verdict(NVCC.format("12.4", ""), NVIDIA_STANDIN="hang")["run"] == "ok"


def test_another_vendors_gpu_is_no_fault_on_a_build_machine(nvidia):
    verdict = nvidia.verdict("--assume compiler=icpx@2025.3 -- icpx -fsycl a.cpp")
    assert (verdict["status"], verdict["run"]) == ("compatible", "unknown")


@pytest.mark.parametrize("command", ["nvcc", "CUDA_VISIBLE_DEVICES=7 nvcc"])
def test_a_hidden_gpu_is_named_and_fails_no_build(nvidia, command):
    verdict = nvidia.verdict(
        f"--assume compiler=nvcc@12.4 -- {command} a.cu", CUDA_VISIBLE_DEVICES="" if command == "nvcc" else None
    )
    assert (verdict["status"], verdict["run"]) == ("compatible", "unknown")
    assert rules_of(verdict, "note") == ["device-hidden"]


@pytest.mark.parametrize(
    ("mode", "rule"),
    [("stub", "nvidia-driver-is-stub"), ("803", "nvidia-driver-out-of-step"), ("999", "nvidia-uvm-unavailable")],
)
def test_the_machines_verdict_says_why_the_gpu_is_not_usable(nvidia, mode, rule):
    assert rules_of(nvidia.verdict(NVIDIA_STANDIN=mode), "warning") == [rule]
    verdict = nvidia.verdict("--require-device", NVIDIA_STANDIN=mode)
    assert (verdict["run"], rules_of(verdict), outcome_of(verdict, "nvidia-driver")) == ("fails", [rule], "failed")


@pytest.mark.parametrize(("mode", "outcome"), [("hang", "timed-out"), ("crash", "failed")])
def test_a_driver_that_hangs_or_crashes_keeps_what_it_had_said(nvidia, mode, outcome):
    snapshot = nvidia.snapshot("--timeout 1", NVIDIA_STANDIN=mode)
    assert outcome_of(snapshot, "nvidia-driver") == outcome
    assert values(snapshot["drivers"])["nvidia.driver"] == "570.86.10"


@needs_loader
def test_an_intel_gpu_is_read_through_the_real_loader(box):
    box.env["ZE_ENABLE_ALT_DRIVERS"] = str(STANDINS / "libstandin-level-zero.so")
    snapshot = box.snapshot()
    assert values(snapshot["drivers"])["intel.build"] == "29735"
    [device] = map(values, snapshot["devices"])
    assert (device["device.ip"], device["device.pci_id"], device["device.fp64"]) == ("12.55.8", "0x56a1", False)
    command = "--assume compiler=icpx@2025.3 -- icpx -fsycl -fsycl-targets=intel_gpu_{} a.cpp"
    box.tool(box.bin / "ocloc", "")
    assert box.verdict(command.format("dg2_g10"))["run"] == "ok"
    assert box.verdict(command.format("bmg_g21"))["run"] == "fails"


@needs_loader
def test_a_loader_without_a_driver_is_absent_and_a_crash_is_a_failure(box):
    assert outcome_of(box.snapshot(), "level-zero") == "absent"
    crashed = box.snapshot(ZE_ENABLE_ALT_DRIVERS=str(STANDINS / "libstandin-level-zero.so"), ZE_STANDIN="crash")
    assert outcome_of(crashed, "level-zero") == "failed"


@needs_loader
def test_an_npus_driver_is_not_taken_for_a_gpus(box):
    snapshot = box.snapshot(ZE_ENABLE_ALT_DRIVERS=str(STANDINS / "libstandin-level-zero.so"), ZE_STANDIN="npu")
    assert (snapshot["devices"], values(snapshot["drivers"]).get("intel.build")) == ([], None)


@pytest.mark.parametrize("mode", ["", "icd-2", "wordy"])
def test_an_opencl_driver_beside_nvidias_is_asked_without_the_loader(box, mode):
    library = box.write("lib/libOpenCL.so.1", (STANDINS / "libstandin-opencl.so").read_bytes())
    box.write(box.root / "etc/OpenCL/vendors/standin.icd", f"{library}\n")
    box.write(box.root / "etc/OpenCL/vendors/nvidia.icd", "libnvidia-opencl.so.1\n")
    [device] = map(values, box.snapshot(LD_LIBRARY_PATH=str(library.parent), OPENCL_STANDIN=mode)["devices"])
    assert (device["device.name"], device["device.fp64"]) == ("Stand-in CPU", mode == "wordy")
