"""A made-up machine in a scratch folder, and the real syclcheck run inside it."""

import ctypes.util
import json
import os
import shlex
import shutil
import subprocess
import time
from pathlib import Path

import jsonschema
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SYCLCHECK_BUILD", ROOT / "build"))
SYCLCHECK = os.environ.get("SYCLCHECK", str(BUILD / "bin/syclcheck"))
STANDINS = BUILD / "tests/standins"
LAB = Path(os.environ.get("SYCLCHECK_LAB", Path.home() / "toolchains"))
ICPX, CUDA_12, CUDA_13 = LAB / "icpx-2025.3.2", LAB / "cuda-12.4.131", LAB / "cuda-13.1.115"
NVPTX = "-fsycl -fsycl-targets=nvptx64-nvidia-cuda"
needs_loader = pytest.mark.skipif(
    not ctypes.util.find_library("ze_loader"), reason="needs the Level Zero loader (libze1)"
)
needs_static_libstdcxx = pytest.mark.skipif(
    "SYCLCHECK_SANITIZED" in os.environ, reason="the sanitizers need a shared libstdc++"
)


def validate(document, name, definition=None):
    path = ROOT / f"schemas/{name}.schema.json"
    schema = json.loads(path.read_text())
    part = schema["definitions"][definition] if definition else schema
    jsonschema.Draft7Validator(part, resolver=jsonschema.RefResolver(path.as_uri(), schema)).validate(document)


def rules_of(verdict, *severities):
    return [f["rule"] for f in verdict["findings"] if f["severity"] in (severities or ("error", "warning"))]


def values(facts):
    return {name: fact["value"] for name, fact in facts.items()}


def selected(verdict):
    return values(verdict["configurations"][0]["facts"])


def outcome_of(document, subject):
    return next(probe["outcome"] for probe in document["probes"] if probe["subject"] == subject)


def settle():
    """Waits until what was just written is old enough to be cached."""
    time.sleep(0.03)


class Sandbox:
    def __init__(self, folder):
        self.folder = folder
        self.root = folder / "root"
        self.bin = self.root / "usr/bin"
        for path in (self.bin, folder / "home", folder / "tmp", folder / "work"):
            path.mkdir(parents=True)
        self.work = folder / "work"
        self.env = {
            "PATH": str(self.bin),
            "HOME": str(folder / "home"),
            "TMPDIR": str(folder / "tmp"),
            "SYCLCHECK_SYSROOT": str(self.root),
            # Whatever GPU this machine has stays out of the tests.
            "ZE_ENABLE_ALT_DRIVERS": "",
            "CUDA_VISIBLE_DEVICES": "",
        }

    def run(self, arguments, stdin="", **env):
        argv = [SYCLCHECK, *(shlex.split(arguments) if isinstance(arguments, str) else arguments)]
        environment = {name: value for name, value in {**self.env, **env}.items() if value is not None}
        return subprocess.run(
            argv, cwd=self.work, env=environment, input=stdin, capture_output=True, text=True, timeout=300
        )

    def execute(self, command, **env):
        return subprocess.run(
            shlex.split(command), cwd=self.work, env={**self.env, **env}, capture_output=True, text=True
        )

    def verdict(self, arguments="", **env):
        words = shlex.split(arguments)
        subcommand = words[:1] if words[:1] in (["inspect"], ["verify"], ["explain"], ["fix"]) else []
        result = self.run([*subcommand, "--format", "json", *words[len(subcommand) :]], **env)
        assert result.stderr == "" or {"verify", "--verify"} & set(words)
        verdict = json.loads(result.stdout)
        validate(verdict, "verdict")
        assert result.returncode == (
            not verdict["fixes"] if "fixes" in verdict else verdict["status"] == "incompatible"
        )
        return verdict

    def what_if(self, assumptions, command="", options=""):
        assume = " ".join(f"--assume {word}" for word in assumptions.split())
        return self.verdict(f"--no-probe {assume} {options} {'-- ' + command if command else ''}")

    def snapshot(self, arguments="", **env):
        result = self.run(f"probe {arguments}", **env)
        assert result.returncode == 0, result.stderr
        snapshot = json.loads(result.stdout)
        validate(snapshot, "snapshot")
        return snapshot

    def refusal(self, arguments):
        result = self.run(arguments)
        assert (result.returncode, result.stdout) == (2, "")
        return result.stderr

    def write(self, path, text=""):
        path = self.work / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def script(self, path, body):
        path = self.write(path, f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    def tool(self, path, answer):
        """Installs a stand-in program, as a new file."""
        self.write(f"{path}.answer", answer)
        Path(f"{path}.calls").touch()
        path.unlink(missing_ok=True)
        shutil.copy(STANDINS / "standin-tool", path)
        return path

    @staticmethod
    def calls(tool):
        return Path(f"{tool}.calls").read_text().splitlines()

    def icpx(self, version="2025.3.2", more="", place="usr"):
        """An icpx that prints its banner, and no dry run unless `more` holds one."""
        folder = self.root / place / "bin"
        banner = f"Intel(R) oneAPI DPC++/C++ Compiler {version} ({version}.20260112)\nInstalledDir: {folder}\n"
        return self.tool(folder / "icpx", banner + more)

    def cuda(self, place, version, headers="include", programs="bin", ptxas_version=None):
        root = self.root / place
        major, minor, _ = map(int, version.split("."))
        self.write(root / "nvvm/libdevice/libdevice.10.bc")
        (root / "include").mkdir(exist_ok=True)
        (root / "bin").mkdir(exist_ok=True)
        self.write(root / headers / "cuda.h", f"#define CUDA_VERSION {major * 1000 + minor * 10}\n")
        for header in ("cuda_runtime.h", "curand_mtgp32_kernel.h"):
            self.write(root / headers / header)
        build = ptxas_version or version
        archs = "'sm_75','sm_80'" if build >= "13" else "'sm_50','sm_75',\n  'sm_80'"
        answer = f"Cuda compilation tools, release {build.rpartition('.')[0]}, V{build}\n"
        self.tool(root / programs / "ptxas", f"{answer}--gpu-name <name>\n  Allowed values for this option: {archs}.\n")
        return root

    def nvptx_machine(self, version="13.0.88"):
        """An icpx, and a CUDA in the default place: by default one that it cannot use."""
        self.cuda("usr/local/cuda", version)
        icpx = self.icpx()
        settle()
        return icpx

    def site_rule(self, name="site-no-o3", level=3):
        return self.write(
            f"site/{name}.toml",
            f"""schema_version = 1
id = "{name}"
title = "Not here"
severity = "warning"
stage = "build"
evidence = "reported"
when = "flags.optimization == {level}"
cause = "This site does not want -O{level}."
fix = "Use another level."
sources = ["https://example.org/policy"]
""",
        )
