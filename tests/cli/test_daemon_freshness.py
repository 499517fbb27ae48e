"""The daemon follows its machine without a restart, and probes no more than it must."""

import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from running_daemon import refused_start, wait_for
from sandbox import NVPTX, ROOT, STANDINS, outcome_of, rules_of, selected, settle

BROKEN = f"icpx {NVPTX} a.cpp"
WHAT_IF = {"assume": {"compiler": "icpx@2025.3.2"}, "probe": False}


def test_a_changed_compiler_or_toolkit_shows_in_the_next_answer(box, daemon):
    assert daemon.verdict(BROKEN)["status"] == "unknown"
    box.nvptx_machine()
    assert daemon.verdict(BROKEN)["status"] == "incompatible"
    box.cuda("usr/local/cuda", "12.4.131")
    assert daemon.verdict(BROKEN)["status"] == "compatible"
    box.icpx("2024.2.1")
    assert selected(daemon.verdict(BROKEN))["compiler.version"] == "2024.2.1"
    named = f"{BROKEN} --cuda-path={box.root}/opt/cuda-new"
    assert daemon.verdict(named)["status"] == "unknown"
    box.cuda("opt/cuda-new", "12.2.140")
    assert selected(daemon.verdict(named))["cuda.version"] == "12.2.140"


def test_a_new_driver_shows_too(box, start):
    box.nvptx_machine("12.4.131")
    (box.work / "driver").mkdir()
    daemon = start(LD_LIBRARY_PATH=str(box.work / "driver"))
    before = daemon.verdict(BROKEN)
    for name in ("libcuda.so.1", "libnvidia-ml.so.1"):
        shutil.copy(STANDINS / "libstandin-nvidia.so", box.work / "driver" / name)
    assert outcome_of(daemon.verdict(BROKEN), "nvidia-driver") == "found"
    assert daemon.metric("syclcheck_probes_total") == 2, before


def test_a_change_shows_under_load(box, daemon):
    box.nvptx_machine()
    target = f"/v1/verdict?command={BROKEN.replace(' ', '+')}"
    for _ in range(200):
        assert daemon.ask(target).json["status"] == "incompatible"
    box.cuda("usr/local/cuda", "12.4.131")
    assert any(daemon.ask(target).json["status"] == "compatible" for _ in range(100000))


def test_a_hundred_equal_requests_cause_one_probe(box, daemon):
    icpx = box.nvptx_machine()
    with ThreadPoolExecutor(100) as pool:
        verdicts = list(pool.map(lambda _: daemon.verdict(BROKEN), range(100)))
    assert all(verdict == verdicts[0] for verdict in verdicts)
    daemon.verdict(f"{BROKEN} -DOTHER other.cpp")
    assert len(box.calls(icpx)) == daemon.metric("syclcheck_probes_total") == 1


def test_a_hanging_compiler_holds_up_no_other_request_and_not_the_shutdown(box, start):
    box.nvptx_machine()
    hanging = box.tool(box.bin / "clang++", "hang")
    daemon = start("--probe-seconds", "600")
    with ThreadPoolExecutor(40) as pool:
        waiting = [pool.submit(daemon.verdict, f"clang++ -std=c++{number} a.cpp") for number in range(40)]
        wait_for(lambda: daemon.metric("syclcheck_connections") > 40 and len(box.calls(hanging)) == 2)
        assert daemon.verdict(BROKEN)["status"] == "incompatible"
        assert not any(request.done() for request in waiting)
        child = int(wait_for(Path(f"{hanging}.child").read_text))
        assert not any(
            "socket" in os.readlink(path) for path in Path(f"/proc/{child}/fd").iterdir() if int(path.name) > 2
        )
        assert daemon.stop() == 0
    state = Path(f"/proc/{child}/stat")
    wait_for(lambda: not state.exists() or ") Z" in state.read_text())
    assert list((box.folder / "tmp").iterdir()) == []


def test_a_timeout_is_an_answer_and_is_not_kept(box, start):
    icpx = box.tool(box.bin / "icpx", "hang")
    settle()
    daemon = start("--probe-seconds", "1")
    assert outcome_of(daemon.verdict("icpx -fsycl a.cpp"), "compiler") == "timed-out"
    box.write(f"{icpx}.answer", "Intel(R) oneAPI DPC++/C++ Compiler 2025.3.2 (2025.3.2.20260112)\n")
    assert daemon.verdict("icpx -fsycl a.cpp")["status"] == "compatible"


def test_site_rules_reload_and_a_bad_file_leaves_the_old_ones(box, start):
    box.site_rule()
    daemon = start("--rules", "site")
    assert rules_of(daemon.verdict("icpx -O3 a.cpp", **WHAT_IF)) == ["site-no-o3"]
    assert rules_of(daemon.verdict("icpx -O1 a.cpp", **WHAT_IF)) == []
    box.site_rule("site-no-o1", 1)
    assert rules_of(daemon.verdict("icpx -O1 a.cpp", **WHAT_IF)) == ["site-no-o1"]

    box.write("site/site-no-o1.toml", "id = ")
    for serving in (daemon, start("--rules", "site")):
        verdict = serving.verdict("icpx -O1 a.cpp", **WHAT_IF)
        assert rules_of(verdict) == ["site-no-o1"]
        assert "site-no-o1.toml:1" in verdict["notices"][0]
        health = serving.ask("/healthz")
        assert (health.status, health.json["status"]) == (200, "degraded")
        assert serving.metric("syclcheck_site_rules_current") == 0
        assert ["site-no-o1.toml:1" in entry["error"] for entry in serving.logged("old ones stay")] == [True]
    assert "site-no-o1.toml:1" in refused_start(box, "--rules", "site", "--data", "empty")

    (box.work / "site/site-no-o1.toml").unlink()
    box.write("site/.syclcheck.toml", '[[waive]]\nrule = "site-no-o3"\nreason = "For now."')
    assert daemon.ask("/healthz").json["status"] == "ok"
    assert rules_of(daemon.verdict("icpx -O3 a.cpp", **WHAT_IF), "note") == ["site-no-o3"]


@pytest.mark.parametrize("dump", sorted((ROOT / "tests/formats").glob("daemon-*.sql")), ids=lambda path: path.name)
def test_a_database_of_every_format_version_still_opens(box, start, dump):
    (box.work / "data").mkdir()
    with closing(sqlite3.connect(box.work / "data/syclcheck.sqlite")) as database:
        database.executescript(dump.read_text().replace("/site", f"{box.work}/site"))
    verdict = start("--data", "data", "--rules", "site").verdict("icpx -O3 a.cpp", **WHAT_IF)
    assert verdict["findings"][0]["waived"]["reason"] == "For now."


def test_a_later_or_damaged_database_is_refused_and_left_alone(box):
    path = box.write("data/syclcheck.sqlite")
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    for content, words in ((path.read_bytes(), "use a newer syclcheckd"), (b"rubbish" * 100, "not a database")):
        path.write_bytes(content)
        assert words in refused_start(box, "--data", "data")
        assert path.read_bytes() == content
