"""Programs that misbehave and signals that come at a bad time leave no process and no file."""

import contextlib
import os
import re
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest
import test_verify
from running_daemon import wait_for
from sandbox import NVPTX, SYCLCHECK, outcome_of, settle

bench = test_verify.bench
VERIFY = f"verify -- {test_verify.COMMAND}"
# The file tells that it has left the group, and it has a child of its own.
ESCAPE = """/usr/bin/setsid /bin/sh -c '/bin/sleep 600 & echo > "$0"; wait' "$HOME/$$" &
while [ ! -e "$HOME/$$" ]; do /bin/sleep 0.01; done"""


def processes(box):
    """The ids of the living processes that were started in the sandbox."""
    found = []
    for file in Path("/proc").glob("[0-9]*/environ"):
        with contextlib.suppress(OSError):
            if f"HOME={box.env['HOME']}".encode() in file.read_bytes().split(b"\0"):
                found.append(int(file.parent.name))
    return found


def leftovers(box):
    halves = [path for path in box.folder.rglob("*") if re.fullmatch(r"(\d+|.*\.json)\.\w{6}", path.name)]
    return [*processes(box), *(box.folder / "tmp").iterdir(), *halves]


def launch(box, arguments, **options):
    """As a shell does, whatever signals this test has been told to ignore."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    environment = {name: value for name, value in box.env.items() if value is not None}
    argv = ["/usr/bin/env", "--default-signal", SYCLCHECK, *shlex.split(arguments)]
    return subprocess.Popen(argv, cwd=box.work, env=environment, start_new_session=True, **options)


@pytest.fixture(autouse=True)
def end_survivors(box):
    yield
    for pid in processes(box):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        ("echo gcc version 12.2.0", "found"),
        ("trap '' TERM; exec >&- 2>&-; /bin/sleep 600", "timed-out"),
        ("kill -STOP $$", "timed-out"),
        ("exec /usr/bin/yes", "failed"),
    ],
)
def test_a_compilers_files_and_daemons_end_with_its_probe(box, body, outcome):
    box.script(box.bin / "g++", f'/bin/mkdir -p "$TMPDIR/litter/deep"\n{ESCAPE}\n{body}')
    timeout = 1 if outcome == "timed-out" else 60
    assert outcome_of(box.verdict(f"--timeout {timeout} -- g++ a.cpp"), "compiler") == outcome
    assert leftovers(box) == []


def test_a_compiler_whose_dry_run_crashes_is_not_passed_on_its_version(box):
    box.script(box.bin / "g++", '[ "$1" = --version ] || kill -KILL $$; echo gcc version 12.2.0')
    verdict = box.verdict("-- g++ a.cpp")
    assert (verdict["status"], verdict["findings"][0]["cause"]) == ("unknown", "g++ crashed with signal 9.")


def test_the_daemon_ends_them_too_and_keeps_no_zombie(box, start):
    box.script(box.bin / "g++", f"/bin/sleep 600 &\n{ESCAPE}\necho gcc version 12.2.0")
    daemon = start()
    assert outcome_of(daemon.verdict("g++ a.cpp"), "compiler") == "found"
    wait_for(lambda: leftovers(box) == [daemon.process.pid])
    for status in Path("/proc").glob("[0-9]*/status"):
        with contextlib.suppress(OSError):
            assert f"PPid:\t{daemon.process.pid}\n" not in status.read_text(errors="replace")


def test_a_server_that_the_users_build_starts_is_spared(box):
    icpx = box.icpx()
    box.script("build", f"{ESCAPE}\necho 'icpx: error: no'; exit 7")
    assert box.run("explain -- ./build").returncode == 7
    assert box.calls(icpx)
    assert len(processes(box)) == 2


def test_a_child_of_the_shell_whose_place_it_took_is_spared(box):
    box.icpx()
    box.script("step", f"/bin/sleep 600 >&- 2>&- &\nexec {SYCLCHECK} -- icpx -fsycl a.cpp")
    assert box.execute("./step").stdout.startswith("compatible")
    assert len(processes(box)) == 1


def test_a_hanging_driver_does_not_outlive_a_killed_parent(nvidia):
    nvidia.env["NVIDIA_STANDIN"] = "hang"

    def has_loaded_the_driver(pid):
        with contextlib.suppress(OSError):
            return pid != process.pid and "libcuda" in Path(f"/proc/{pid}/maps").read_text()

    with launch(nvidia, "probe --timeout 60") as process:
        wait_for(lambda: any(map(has_loaded_the_driver, processes(nvidia))))
        process.kill()
    wait_for(lambda: not processes(nvidia))


def test_a_compiler_that_answered_during_ctrl_z_is_not_late(box):
    box.script(box.bin / "g++", "[ -e stopped ] || { : > stopped; kill -STOP $PPID; }; echo gcc version 12.2.0")
    with launch(box, "--timeout 1 -- g++ a.cpp") as process:
        os.waitpid(process.pid, os.WUNTRACED)
        wait_for(lambda: processes(box) == [process.pid])
        time.sleep(1.1)
        process.send_signal(signal.SIGCONT)
        assert process.stdout.read().startswith(b"compatible")


def test_a_callers_ignored_sigchld_and_closed_input_change_nothing(box):
    box.script("build", "exit 7")
    box.script("step", f"exec /usr/bin/env --ignore-signal=CHLD {SYCLCHECK} explain -- ./build <&-")
    assert box.execute("./step").returncode == 7


@pytest.mark.parametrize(
    "arguments",
    [f"-- icpx {NVPTX} a.cpp", VERIFY, "explain -- ./build"],
)
def test_ctrl_c_at_any_moment(bench, arguments):
    bench.icpx()
    bench.script("build", "echo 'icpx: error: no'; exit 1")
    settle()
    began = time.monotonic()
    whole = bench.run(arguments, XDG_CACHE_HOME=str(bench.folder / "cache"))
    duration = time.monotonic() - began
    for sixths in range(1, 6):
        with launch(bench, arguments) as process:
            time.sleep(duration * sixths / 6)
            os.killpg(process.pid, signal.SIGINT)
            assert process.wait(60) in (-signal.SIGINT, whole.returncode)
        assert leftovers(bench) == []
    after = bench.run(arguments)
    assert (after.returncode, after.stdout) == (whole.returncode, whole.stdout)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP])
def test_an_interrupted_verification_cancels_its_job_and_records_nothing(bench, number):
    bench.script(bench.bin / "srun", "trap ': > cancelled; exit' TERM; sleep 600 & : > queued; wait")
    with launch(bench, f"verify --launcher srun -- {test_verify.COMMAND}") as process:
        wait_for((bench.work / "queued").exists)
        process.send_signal(number)
        assert (process.wait(60), process.stdout.read()) == (-number, b"")
    assert (bench.work / "cancelled").exists()
    assert [*leftovers(bench), *bench.work.glob("syclcheck-*"), *bench.folder.glob("home/.local")] == []


def test_a_verification_whose_reader_has_gone_cleans_up(bench):
    reader, writer = os.pipe()
    os.close(reader)
    with launch(bench, VERIFY, stderr=writer) as process:
        os.close(writer)
        assert process.wait(60) == -signal.SIGPIPE
    assert leftovers(bench) == []


@pytest.mark.parametrize("arguments", ["explain pipe", "--snapshot pipe", f"inspect --run-on pipe {SYCLCHECK}"])
def test_ctrl_c_ends_a_wait_for_input(box, arguments):
    os.mkfifo(box.work / "pipe")
    with launch(box, arguments) as process, (box.work / "pipe").open("w"):
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == -signal.SIGINT


def test_a_stalled_reader_does_not_hold_up_a_watched_commands_end(box):
    box.script("build", "/usr/bin/head -c 100000 /dev/zero; : > written; exec /bin/sleep 600")
    reader, writer = os.pipe()
    with open(reader), open(writer, "w") as output, launch(box, "explain -- ./build", stdout=output) as process:
        wait_for((box.work / "written").exists)
        process.terminate()
        assert process.wait(20) == -signal.SIGTERM
