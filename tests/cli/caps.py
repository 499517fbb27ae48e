"""Runs the programs with a cap on their memory and processor time."""

import os
import resource
import subprocess

import pytest
from sandbox import SYCLCHECK

MIB = 1 << 20
# Small files that would take all of the stack, and all memory.
ENDLESS_KEY = "a." * 400_000 + "a = 1"
DOUBLING = "a = x\n" + "a = $a$a\n" * 60

without_sanitizers = pytest.mark.skipif(
    "SYCLCHECK_SANITIZED" in os.environ, reason="sanitizers need more address space"
)


def capped(box, question, files, memory=400 * MIB):
    for path, text in files.items():
        box.write(path, text)
    caps = ["prlimit", f"--as={memory}", "--cpu=20", "--core=0"]
    environment = {**box.env, "PATH": "/usr/bin:/bin"}
    argv = [*caps, SYCLCHECK, "--no-cache", *question.split()]
    return subprocess.run(argv, cwd=box.work, env=environment, capture_output=True, text=True)


def assert_limit(run, limit, words):
    """`run` gives the CLI an input of the size that it is given."""
    within = run(limit)
    assert (within.returncode in (0, 1), within.stderr) == (True, ""), within.stderr
    past = run(limit + 1)
    assert (past.returncode, past.stdout, words in past.stderr) == (2, "", True), past.stderr


def cap(daemon):
    """On what it can write to, since each thread reserves addresses that it never uses. Stacks count in full."""
    stacks = 8 * MIB * (len(os.listdir(f"/proc/{daemon.process.pid}/task")) + os.cpu_count())
    for kind, most in ((resource.RLIMIT_DATA, 600 * MIB + stacks), (resource.RLIMIT_CPU, 60)):
        resource.prlimit(daemon.process.pid, kind, (most, most))
    return daemon
