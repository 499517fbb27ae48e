"""A reader who types in the examples of one page, in their order, on the made-up machine that the manual describes."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from made_up_fleet import facts, snapshot
from running_daemon import SYCLCHECKD, wait_for
from sandbox import ROOT, STANDINS, SYCLCHECK, settle

COMMAND = "icpx -fsycl a.cpp"
FAILURE = "ptxas fatal   : Value 'sm_50' is not defined for option 'gpu-name'"
KERNEL = "echo syclcheck-device GPU; echo syclcheck-passed; echo syclcheck-end"
PVC = {"device_vendor": "intel", "device_arch": "intel_gpu_pvc", "device_backends": ["level_zero"]}
RUNNABLE = re.compile(r"(make 2>&1 \| |SYCLCHECK_TOKEN=\$\(cat token\) )?syclcheckd?( |$)|curl 127\.0\.0\.1:7925/")
# Each of these stands for the daemon that was last started, which listens on a free port of loopback.
DAEMON = re.compile(r"(?:https?://)?(?:127\.0\.0\.1|fleet\.example\.org):7925|\bURL\b")
DATABASE = re.compile(r"postgresql://\S+")
PLACEHOLDERS = {
    " --listen 0.0.0.0:7925": "",
    "configure | matrix": "configure; syclcheck matrix",
    "report | fleet | diff": "report --server URL; syclcheck fleet --server URL; syclcheck diff A.json B.json",
    " [OPTIONS]": "",
    "[ID | WORDS]": "fatbinary",
    "[LOG]": "build.log",
    "[-o FILE]": "-o written.json",
    "[-- COMMAND]": "-- COMMAND",
    "COMPILER ARGS...": COMMAND,
    "COMMAND": COMMAND,
    "BUILD_DIR": "build",
    "BINARY": "./app",
    " DIR": " site",
    " NAME": " one",
}


class Reader:
    def __init__(self, box, start, new_database):
        self.box, self.start, self.new_database = box, start, new_database
        self.daemon = None
        self.last_output = ""
        self.install_toolchains()
        self.write_files()
        settle()

    def compiler(self, path, banner):
        """What it builds for `verify` passes."""
        self.box.script(
            path,
            f"""case "$*" in *-DSYCLCHECK_KERNEL*) ;; *) echo '{banner}'; exit ;; esac
while [ "$1" != -o ]; do shift; done
cp {self.box.work}/kernel "$2"
""",
        )

    def install_toolchains(self):
        """icpx and clang, with CUDA 13.1 as the default and 12.4 beside it; an NVIDIA GPU and an OpenCL CPU."""
        box = self.box
        box.cuda("usr/local/cuda", "13.1.115")
        older = box.cuda("usr/local/cuda-12.4", "12.4.131")
        answer = older / "bin/ptxas.answer"
        answer.write_text(answer.read_text().replace("'sm_80'", "'sm_52','sm_80','sm_86'"))
        box.write(older / "bin/nvcc.profile")
        self.compiler(older / "bin/nvcc", f"nvcc: NVIDIA (R) Cuda compiler driver\n#$ _HERE_={older}/bin")
        box.tool(box.bin / "gcc", "gcc version 12.2.0\n")
        self.compiler(box.bin / "icpx", "Intel(R) oneAPI DPC++/C++ Compiler 2025.3.2 (2025.3.2.20260112)")
        box.tool(box.bin / "clang++", "clang version 22.1.0\n")
        box.script(box.bin / "make", f'echo "{FAILURE}" >&2; exit 2')
        box.script(box.bin / "srun", 'shift 2; exec "$@"')
        tools = filter(None, map(shutil.which, ("cat", "cp", "curl")))
        for program in (SYCLCHECK, SYCLCHECKD, older / "bin/nvcc", *tools):
            (box.bin / Path(program).name).symlink_to(program)
        opencl = shutil.copy(STANDINS / "libstandin-opencl.so", f"{box.env['LD_LIBRARY_PATH']}/libOpenCL.so.1")
        box.write(box.root / "etc/OpenCL/vendors/standin.icd", f"{opencl}\n")

    def write_files(self):
        box = self.box
        box.env["XDG_RUNTIME_DIR"] = box.env["TMPDIR"]
        box.write(box.folder / "home/.curlrc", "fail\nsilent\nshow-error\n")
        box.script("kernel", KERNEL)
        box.write("build.log", FAILURE + "\n")
        entry = {"directory": str(box.work), "file": "a.cpp", "command": COMMAND}
        box.write("build/compile_commands.json", json.dumps([entry]))
        box.write("pvc.json", json.dumps(snapshot(cuda=None, driver=None, devices=[facts(**PVC)])))
        for name in ("node", "a100", "A"):
            box.write(f"{name}.json", json.dumps(snapshot()))
        box.write("B.json", json.dumps(snapshot(cuda="12.8.93")))
        for name in ("app", "libsolver.so"):
            shutil.copy(STANDINS / "standin-tool", box.work / name)
        (box.work / "db").symlink_to(ROOT / "db")

    def fleet_of_one(self):
        """For a page that starts no daemon. The page's errands work on another database, so it needs no token."""
        daemon = self.start("--data", "elsewhere")
        assert daemon.ask("/v1/reports", {"host": "one", "snapshot": snapshot()}).status == 200
        return daemon

    def filled_in(self, command):
        """With the test's own servers and files in the place of all that the example names."""
        assert RUNNABLE.match(command), "an unknown kind of example: teach the reader, or give a reason to leave it out"
        for placeholder, value in PLACEHOLDERS.items():
            command = command.replace(placeholder, value)
        # A token's id is copied from the list before it.
        command = re.sub(r"\bID\b", lambda _: re.search(r"\b[0-9a-f]{8,}\b", self.last_output)[0], command)
        command = re.sub(r"^syclcheck fleet (?!.*--server)", "syclcheck fleet --server URL ", command)
        rest = DATABASE.sub("", DAEMON.sub(" ", command))
        assert not re.search(r"://|--(listen|config)|--(server|report-to|webhook)[ =]\S", rest), "a foreign address"
        command = re.sub(r"(?<=[\s=>])/(?=\w)", f"{self.box.root}/", command)
        if DAEMON.search(command):
            self.daemon = self.daemon or self.fleet_of_one()
            command = DAEMON.sub(self.daemon.url, command)
        return DATABASE.sub(lambda _: shlex.quote(self.new_database()), command)

    def type_in(self, command):
        """Its exit status, and all that it printed."""
        command = self.filled_in(command)
        if re.match(r"syclcheckd( -(?!-help|-version)| &|$)", command):
            self.daemon = self.start(*shlex.split(command.removesuffix("&"))[1:])
            if "--report-to" in command:
                wait_for(lambda: self.daemon.logged("reported"))
            return 0, ""
        result = subprocess.run(
            ["/bin/sh", "-ec", command],
            cwd=self.box.work,
            env=self.box.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        self.last_output = result.stdout.replace(str(self.box.root), "")
        return result.returncode, self.last_output
