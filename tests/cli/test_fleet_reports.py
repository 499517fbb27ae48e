"""How reports reach a fleet: from CI steps and agents, late, twice, or with the daemon away."""

import json
import socket

import pytest
from made_up_fleet import BUILD_SM_80, names, snapshot
from running_daemon import wait_for
from sandbox import NVPTX, settle, validate


@pytest.fixture
def free_address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


def test_a_report_that_comes_again_or_too_late_changes_nothing(fleet):
    broken = snapshot("13.0.88", "580.65.06")
    sent = [
        ("1", None, 0),
        ("1", None, 0),
        ("2", None, 0),
        ("3", broken, 0),
        ("1", None, 0),
        ("2", None, 0),
        ("0", None, 3600),
    ]
    outcomes = [fleet.report("a", machine, id=number, age=age)["outcome"] for number, machine, age in sent]
    assert outcomes == ["changed", "repeated", "recorded", "changed", "repeated", "repeated", "superseded"]
    assert (fleet.host("a")["status"], len(fleet.history("a"))) == ("incompatible", 2)
    assert fleet.report("a")["status"] == "compatible"


def test_environments_are_kept_apart_and_equal_snapshots_once(fleet):
    fleet.report("a", environment="cuda-12")
    fleet.report("a", snapshot("13.0.88", "580.65.06"), environment="cuda-13")
    fleet.report("b", snapshot(host="b"), commands=["icpx -fsycl b.cpp"])
    fleet.report("c", dict(reversed(snapshot(host="c").items())))
    assert fleet.host("a")["environments"] == ["cuda-12", "cuda-13"]
    assert fleet.host("a", environment="cuda-13")["status"] == "incompatible"
    assert fleet.sql("SELECT count(*) FROM snapshots") == ["2"]
    assert fleet.ask("/v1/hosts/a?environment=cuda-13", method="DELETE").json["removed"] == 1
    assert names(fleet.restart().get("hosts")) == ["a", "b", "c"]


def test_runners_of_a_pool_expire_quietly_and_other_hosts_go_silent(unstarted_fleet):
    fleet = unstarted_fleet.start("--pool-seconds", "2", "--silent-seconds", "1")
    fleet.report("runner", pool="ci")
    fleet.report("node")
    fleet.report("agent", interval_seconds=600)
    assert wait_for(lambda: names(fleet.get("hosts", silent="true"))) == ["node"]
    wait_for(lambda: names(fleet.get("hosts")) == ["agent", "node"])
    assert fleet.get("changes")["total"] == 0


@pytest.mark.parametrize(
    ("members", "field"),
    [
        ({"snapshot": None}, "snapshot"),
        ({"snapshot": {"a": 1}}, "snapshot"),
        ({"lables": {}}, "lables"),
        ({"for": "nothing@1"}, "for"),
        ({"labels": {"a": [1]}}, "labels.a"),
        ({"commands": ["icpx"] * 201}, "commands"),
        ({"environment": "x" * 256}, "environment"),
    ],
)
def test_a_bad_report_is_refused_with_its_field(sqlite_fleet, members, field):
    sqlite_fleet.report("a")
    assert sqlite_fleet.post("b", **members).problem(400)["field"] == field
    assert sqlite_fleet.ask("/v1/reports", "[" * 100).problem(400)["field"] == "body"
    assert names(sqlite_fleet.get("hosts")) == ["a"]


def test_reports_wait_on_disk_while_the_daemon_is_away(unstarted_fleet, box, free_address):
    step = f"report --format json --server {free_address} --host ci --label team=ml -- icpx {NVPTX} a.cpp"
    for waiting, version in enumerate(["12.4.131", "13.0.88"], 1):
        box.nvptx_machine(version)
        result = box.run(step)
        assert (result.returncode, json.loads(result.stdout)["waiting"]) == (0, waiting)
        assert "cannot reach" in result.stderr
    fleet = unstarted_fleet.start("--listen", free_address)
    delivery = json.loads(box.run(step).stdout)
    assert [delivery[key] for key in ("delivered", "sent", "waiting", "status")] == [True, 3, 0, "incompatible"]
    assert [change["to"] for change in fleet.history("ci")] == ["incompatible", "compatible"]
    assert fleet.host("ci")["labels"] == {"team": "ml"}
    assert [box.run(step.replace("json", f"text {more}")).returncode for more in ("", "--strict")] == [0, 1]


@pytest.mark.parametrize("reply", [(502, {}, b"<h1>Bad Gateway</h1>"), (200, {}, b"<h1>Log in</h1>"), (404, {}, b"")])
def test_only_the_daemon_can_acknowledge_and_nothing_private_is_sent(box, web_server, reply):
    box.icpx(more="icpx: error: something\n")
    web_server.replies = type("Always", (dict,), {"get": lambda *_: reply})()
    command = "KEY=hunter2 CUDA_VISIBLE_DEVICES=1 icpx -fsycl -DA=hunter2 -D B=hunter2 a.cpp"
    result = box.run(f"report --server {web_server.url} -- {command}", SECRET="hunter2", SYCL_PASSWORD="hunter2")
    assert (result.returncode, result.stdout) == (
        0,
        "Not reported yet. Waiting on disk, to go with the next report: 1.\n",
    )
    [(_, _, body, _)] = web_server.seen
    validate(json.loads(body), "report")
    assert b"hunter2" not in body
    assert "CUDA_VISIBLE_DEVICES=1 icpx -fsycl -x c++" in json.loads(body)["snapshot"]["dry_runs"]


def test_a_report_needs_no_home_and_a_refusal_is_an_error(sqlite_fleet, box):
    box.write("a.json", json.dumps(snapshot()))
    step = f"report --server {sqlite_fleet.daemon.url} --snapshot a.json -- {BUILD_SM_80}"
    assert box.run(step, HOME=None).stdout == "Reported any: compatible.\n"
    token = sqlite_fleet.errand("new-token", "ci", "--role", "report")
    result = box.run(step)
    assert (result.returncode, "401" in result.stderr) == (2, True)
    sqlite_fleet.ask("/v1/reports?always_200=true", {"host": "a", "snapshot": snapshot()}).problem(401)
    assert "Earlier reports sent: 1." in box.run(step, SYCLCHECK_TOKEN=token).stdout


def test_an_agent_reports_changes_and_heartbeats(sqlite_fleet, box, start):
    box.nvptx_machine("12.4.131")
    options = [
        "--report-to",
        sqlite_fleet.daemon.url,
        "--report-command",
        f"icpx {NVPTX} a.cpp",
        "--report-label",
        "a=b",
    ]
    start(*options, "--report-host", "watching")
    start(*options, "--report-host", "beating", "--heartbeat-seconds", "1")
    wait_for(lambda: names(sqlite_fleet.get("hosts", label="a=b", status="compatible")) == ["beating", "watching"])
    seen = sqlite_fleet.host("beating")["last_seen"]
    wait_for(lambda: sqlite_fleet.host("beating")["last_seen"] > seen)
    assert len(sqlite_fleet.history("beating")) == 1
    box.cuda("usr/local/cuda", "13.0.88")
    settle()
    wait_for(lambda: sqlite_fleet.host("watching")["status"] == "incompatible")


def test_what_one_host_verified_counts_for_identical_ones(fleet, box):
    compiler = box.script(box.bin / "icpx", """
        echo "Intel(R) oneAPI DPC++/C++ Compiler 2025.3.2 (2025.3.2.20260112)"
        while [ $# -gt 0 ] && [ "$1" != -o ]; do shift; done
        [ -n "$2" ] || exit 0
        printf '#!/bin/sh\\necho syclcheck-device A GPU; echo "syclcheck-$RESULT"; echo syclcheck-end\\n' > "$2"
        /bin/chmod +x "$2" """)  # fmt: skip
    settle()

    def report(host, options="", **env):
        step = f"report --server {fleet.daemon.url} --host {host} {options} -- {compiler} -fsycl a.cpp"
        return box.run(step, SYCLCHECK_VALIDATIONS=str(box.folder / host), **env).stdout

    assert report("twin") == "Reported twin: compatible.\n"
    assert report("first", "--verify", RESULT="passed") == "Reported first: validated.\n"
    assert (fleet.host("twin")["status"], fleet.history("twin")[0]["reason"]) == ("validated", "validation")
    assert report("faulty", "--verify", RESULT="failed 1 is not 2") == "Reported faulty: incompatible.\n"
    compiler.write_text(compiler.read_text() + "\n")
    assert report("patched") == "Reported patched: compatible.\n"
