"""The shell parts of packaging/ci, run as their services document it."""

import json
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
import yaml
from sandbox import ROOT, SYCLCHECK, values
from test_cmake import CURE, SYCL, make_project

SNIPPETS = ROOT / "packaging/ci"
both_toolchains = pytest.mark.parametrize("works", [False, True])


def run_job(box, steps, works, **env):
    """Runs the steps until one fails, in a project that does not itself call syclcheck."""
    project = make_project(box, shutil.which("cmake"))
    project.write(f"set(OLD [[{box.root}/opt/cuda 12]])\n{SYCL}{CURE if works else ''}")
    (box.bin / "syclcheck").symlink_to(SYCLCHECK)
    for step in steps:
        argv = ["bash", "-e", "-c", step]
        result = subprocess.run(argv, cwd=project.source, env={**box.env, **env}, capture_output=True, text=True)
        if result.returncode:
            break
    assert (result.returncode, "cuda-arch-removed" in result.stdout) == (not works, not works), result
    assert bool(list(project.source.rglob("main.cpp.o"))) == works
    return project.source


@both_toolchains
def test_github_actions(box, works):
    steps = yaml.safe_load((SNIPPETS / "github-actions.yml").read_text())["jobs"]["build"]["steps"]
    summary = box.write("summary.md")
    folder = run_job(box, [step["run"] for step in steps if "run" in step], works, GITHUB_STEP_SUMMARY=str(summary))
    [uploaded] = [step["with"]["sarif_file"] for step in steps if "with" in step]
    results = json.loads((folder / uploaded).read_text())["runs"][0]["results"]
    assert any(result["ruleId"] == "cuda-arch-removed" for result in results) != works
    assert ("incompatible" in summary.read_text()) != works


@both_toolchains
def test_gitlab_ci(box, works):
    job = yaml.safe_load((SNIPPETS / "gitlab-ci.yml").read_text())["build"]
    report = ElementTree.parse(run_job(box, job["script"], works) / job["artifacts"]["reports"]["junit"])
    assert bool(report.findall(".//failure")) != works


def prolog(box, settings, **env):
    """Runs the prolog with these settings edited into it. Gives its exit status and its log."""
    log = box.write("prolog.log")
    defaults = {"log": log, "export HOME": box.folder / "prolog", "export PATH": f"{box.bin}:/usr/bin:/bin"}
    text = (SNIPPETS / "slurm-prolog").read_text()
    for name, value in {**defaults, "token_file": box.work / "token", **settings}.items():
        text, count = re.subn(rf"^{name}=.*", f"{name}='{value}'", text, flags=re.MULTILINE)
        assert count == 1
    if not (box.bin / "syclcheck").exists():
        (box.bin / "syclcheck").symlink_to(SYCLCHECK)
    job = {"PATH": None, "HOME": None, "SLURM_JOB_ID": "41", "SLURM_JOB_GPUS": "0", "SLURMD_NODENAME": "gpu-07"}
    environment = {name: value for name, value in {**box.env, **job, **env}.items() if value is not None}
    return subprocess.run(["/bin/sh", box.write("prolog", text)], env=environment).returncode, log.read_text()


@pytest.mark.parametrize(("settings", "status"), [({}, 0), ({"drain": "yes"}, 1)])
def test_the_prolog_logs_an_unusable_gpu_and_drains_only_if_told_to(nvidia, settings, status):
    result, log = prolog(nvidia, settings, NVIDIA_STANDIN="803")
    assert result == status
    assert "job 41: no GPU is usable" in log and "nvidia-driver-out-of-step" in log


def test_nothing_else_drains_a_node(nvidia):
    drain = {"drain": "yes"}
    nvidia.nvptx_machine()
    assert prolog(nvidia, drain) == (0, "")
    assert prolog(nvidia, drain, NVIDIA_STANDIN="803", SLURM_JOB_GPUS=None) == (0, "")
    (nvidia.bin / "syclcheck").unlink()
    nvidia.script(nvidia.bin / "syclcheck", "exit 2")
    status, log = prolog(nvidia, drain)
    assert status == 0 and "exited with 2" in log


def test_the_prolog_reports_the_whole_node(nvidia, start):
    token = "a-token-for-the-nodes-0123456789"
    nvidia.env["CUDA_VISIBLE_DEVICES"] = ""
    daemon = start("--token-file", nvidia.write("token", f"{token}\n"))
    assert prolog(nvidia, {"server": daemon.url})[0] == 0
    snapshot = daemon.ask("/v1/hosts/gpu-07/snapshot", Authorization=f"Bearer {token}").json
    assert [values(device)["device.visible"] for device in snapshot["devices"]] == [True]
    nvidia.write("token", "another")
    status, log = prolog(nvidia, {"server": daemon.url, "drain": "yes"}, CUDA_VISIBLE_DEVICES="0")
    assert status == 0 and "the report failed" in log
