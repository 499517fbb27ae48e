"""Disks that are full, read-only or shared, and stored files that are cut short."""

import json
import shlex
import subprocess

import pytest
import test_verify
from made_up_fleet import snapshot
from sandbox import NVPTX, SYCLCHECK, outcome_of, rules_of, selected, settle
from test_faults import VERIFY, leftovers
from test_knowledge import OWN, bundle

bench = test_verify.bench
BUILD = f"-- icpx {NVPTX} a.cpp"
DISKS = {
    "full": ("mount -t tmpfs -o size=4k none {0}; head -c 4096 /dev/zero > {0}/filler", "No space left on device"),
    "read-only": ("mount -t tmpfs -o ro none {0}", "Read-only file system"),
}


def run_after(box, preparation, arguments, then=":"):
    """Runs syclcheck with mounts and a host name of its own, which a shell has prepared."""
    unshare = ["unshare", "--map-root-user", "--mount", "--uts", "sh", "-ec"]
    if subprocess.run([*unshare, "mount -t tmpfs none /tmp"], capture_output=True).returncode != 0:
        pytest.skip("needs user namespaces")
    variables = [f"{name}={value}" for name, value in box.env.items() if value is not None]
    command = shlex.join(["env", "-i", *variables, SYCLCHECK, *shlex.split(arguments)])
    script = f"{preparation}\nstatus=0; {command} || status=$?\n{then}\nexit $status"
    return subprocess.run([*unshare, script], cwd=box.work, capture_output=True, text=True, timeout=300)


def on_disk(box, disk, folder, arguments):
    """The last lines of the errors name each file that is left on that disk."""
    place = box.folder / folder
    return run_after(box, DISKS[disk][0].format(place), arguments, f"find {place} -type f ! -name filler >&2")


def cuts(path, count=4):
    """Cuts a file ever shorter."""
    whole = path.read_bytes()
    for size in (len(whole) - 2, *(len(whole) * part // count for part in reversed(range(count)))):
        path.write_bytes(whole[:size])
        yield size


@pytest.mark.parametrize("disk", DISKS)
@pytest.mark.parametrize("folder", ["home", "tmp"])
def test_a_verdict_needs_no_room(box, disk, folder):
    box.nvptx_machine()
    result = on_disk(box, disk, folder, BUILD)
    assert (result.returncode, result.stdout, result.stderr) == (1, box.run(f"--no-cache {BUILD}").stdout, "")


@pytest.mark.parametrize("name", ["icpx", "nvcc"])
def test_without_a_temporary_file_there_is_no_verdict_and_the_reason_is_given(box, name):
    box.tool(box.bin / name, "nvcc: NVIDIA (R) Cuda compiler driver" if name == "nvcc" else "clang version 17.0.6")
    box.env["TMPDIR"] = None
    result = run_after(box, "mount --rbind /tmp /tmp; mount -o remount,bind,ro /tmp", f"--format json -- {name} a.cpp")
    verdict = json.loads(result.stdout)
    assert (verdict["status"], "no temporary file can be made" in verdict["findings"][0]["cause"]) == ("unknown", True)


def test_a_compiler_that_finds_no_room_is_not_blamed(box):
    box.script(box.bin / "g++", 'echo gcc version 12.2.0; echo x > "$TMPDIR/x" || { echo "g++: error: no"; exit 1; }')
    verdict = json.loads(on_disk(box, "full", "tmp", "--format json -- g++ a.cpp").stdout)
    assert verdict["status"] == "unknown"
    assert "(TMPDIR): No space left on device" in verdict["findings"][0]["cause"]


@pytest.mark.parametrize("disk", DISKS)
def test_what_cannot_be_stored_is_said(bench, web_server, disk):
    for folder, arguments, status, said in [
        ("tmp", VERIFY, 2, "cannot build the kernels in"),
        ("home", VERIFY, 0, "The outcome is not recorded"),
        ("home", "probe -o ../home/node.json", 2, "cannot write"),
        ("home", f"report --server {web_server.url}", 0, "cannot wait on disk, and is lost"),
        ("home", f"rules update --older {bundle(bench, '0.5')}", 2, "cannot write"),
    ]:
        result = on_disk(bench, disk, folder, arguments)
        text = " ".join((result.stdout + result.stderr).split())
        assert (result.returncode, said in text, DISKS[disk][1] in text) == (status, True, True), text
        assert f"\n{bench.folder}" not in result.stderr


@pytest.mark.parametrize(
    ("options", "said"), [("size=128k", "No space left on device"), ("noexec", "programs may not run from there")]
)
def test_kernels_are_not_blamed_for_their_folder(bench, options, said):
    bench.script("kernel", "#" * 200_000)
    result = run_after(bench, f"mount -t tmpfs -o {options} none ../tmp", VERIFY, "ls -A ../tmp")
    assert (result.returncode, result.stdout, said in result.stderr) == (2, "", True)


def test_a_failure_ends_a_validation_even_on_a_full_disk(bench):
    bench.verdict(VERIFY)
    bench.script("kernel", "echo syclcheck-device GPU; exit 1")
    folder = test_verify.records(bench)[0].parent
    fill = f"cp {folder}/* .; mount -t tmpfs -o size=64k none {folder}; cp *.json {folder}; ! yes > {folder}/filler"
    assert run_after(bench, fill, VERIFY, f"ls {folder} > left").returncode == 1
    assert (bench.work / "left").read_text() == "filler\n"


def test_a_limit_on_the_size_of_files_keeps_the_old_file(box):
    box.icpx()
    old = box.write("node.json", "old")
    box.script("step", f"ulimit -f 1; exec {SYCLCHECK} probe -o node.json")
    result = box.execute("./step")
    assert (result.returncode, "File too large" in result.stderr) == (2, True)
    assert (old.read_text(), leftovers(box)) == ("old", [])


def test_a_watched_command_runs_to_its_end_when_its_output_is_lost(box):
    box.script("build", "/usr/bin/head -c 300000 /dev/zero && : > finished")
    box.script("step", f"exec {SYCLCHECK} explain -- ./build > /dev/full")
    result = box.execute("./step")
    assert (result.returncode, "No space left" in result.stderr, (box.work / "finished").exists()) == (2, True, True)


def test_without_a_home_only_what_is_stored_needs_a_folder(bench):
    bench.env["HOME"] = None
    verdict = bench.verdict(VERIFY)
    assert (verdict["status"], "set SYCLCHECK_VALIDATIONS" in verdict["notices"][-1]) == ("validated", True)
    assert "set SYCLCHECK_KNOWLEDGE_DIR" in bench.refusal(f"rules update --older {bundle(bench, '0.5')}")


@pytest.mark.parametrize("other", ["hostname node-2", "mount --bind boot /proc/sys/kernel/random/boot_id"])
def test_machines_that_share_a_home_do_not_share_answers(box, other):
    """All files look alike, as on nodes that boot from one image. Only the answer differs."""
    icpx = box.icpx()
    box.write("boot", "another\n")
    settle()

    def version(machine):
        verdict = json.loads(run_after(box, machine, "--format json -- icpx -fsycl a.cpp").stdout)
        return selected(verdict)["compiler.version"]

    assert version(":") == version(":") == "2025.3.2"
    assert len(box.calls(icpx)) == 1
    answer = icpx.with_suffix(".answer")
    answer.write_text(answer.read_text().replace("2025.3.2", "2025.2.1"))
    assert version(other) == "2025.2.1"


def test_a_cache_that_is_cut_short_only_costs_time(box):
    box.nvptx_machine()
    expected = box.verdict(BUILD)
    entries = list(box.folder.glob("home/.cache/syclcheck/*"))
    assert entries
    for _ in zip(*map(cuts, entries), strict=True):
        assert box.verdict(BUILD) == expected


def test_knowledge_that_is_cut_short_is_named(box):
    box.run(f"rules update --older {bundle(box, '0.5')}")
    [edition] = box.folder.glob("home/.local/share/syclcheck/knowledge/*")
    edition.with_stem("900.1").symlink_to(edition)
    for _ in cuts(edition):
        assert f"{edition}: " in box.refusal("--no-probe --knowledge 0.5")
    assert "900.1.sqlite: it is cut short. Remove that file" in box.refusal("--no-probe")
    assert box.what_if("", options=f"--knowledge {OWN}")["knowledge"]["version"] == OWN


def test_a_validation_that_is_cut_short_counts_for_nothing(bench):
    bench.verdict(VERIFY)
    for _ in cuts(test_verify.records(bench)[0]):
        verdict = bench.verdict(f"-- {test_verify.COMMAND}")
        assert (verdict["status"], rules_of(verdict), outcome_of(verdict, "validation")) == ("compatible", [], "failed")
    bench.verdict(VERIFY)
    assert bench.verdict(f"-- {test_verify.COMMAND}")["status"] == "validated"


def test_a_waiting_report_that_is_cut_short_holds_up_no_other(sqlite_fleet, box):
    box.write("a.json", json.dumps(snapshot()))
    step = f"report --server {sqlite_fleet.daemon.url} --snapshot a.json"
    token = sqlite_fleet.errand("new-token", "ci", "--role", "admin")
    assert [box.run(step).returncode for _ in range(3)] == [2, 2, 2]
    empty, half, _ = sorted(box.folder.glob("home/.local/share/syclcheck/outbox/*/*"))
    empty.write_text("")
    half.write_text(half.read_text()[:500])
    result = box.run(step, SYCLCHECK_TOKEN=token)
    assert (result.returncode, "Earlier reports sent: 1." in result.stdout) == (0, True)
    assert sorted(map(str, half.parent.iterdir())) == [f"{empty}.refused", f"{half}.refused"]
    assert result.stderr.count("is set aside") == 2
