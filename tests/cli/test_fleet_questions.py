"""What a fleet's daemon answers, on SQLite and on PostgreSQL alike."""

import csv
import io
import json
import shutil
import subprocess

import pytest
from made_up_fleet import BUILD_SM_80, names, snapshot
from running_daemon import wait_for
from sandbox import ROOT, settle, validate

BROKEN = "cuda-13-needs-newer-compiler"
HOSTILE = '=HYPERLINK("x") <b>\'; DROP TABLE hosts; --/ü\\'


def populate(fleet):
    for number in range(4):
        fleet.report(f"good-{number}", labels={"team": "ml", "rack": number})
    fleet.report("new-cuda", snapshot("13.0.88", "580.65.06"), labels={"team": "sim"})
    fleet.report("old-driver", snapshot(driver="470.82"))
    fleet.report("cpu", snapshot(None, None, icpx="2025.1.0"), commands=["icpx -fsycl a.cpp"], age=2 * 86400)


def test_hosts_are_selected_and_paged(fleet):
    populate(fleet)
    good = [f"good-{number}" for number in range(4)]
    for query, expected in [
        ({"status": "Incompatible,risky"}, ["new-cuda", "old-driver"]),
        ({"label": ["team=ml", "rack=2"]}, ["good-2"]),
        ({"label": "team"}, [*good, "new-cuda"]),
        ({"compiler": "ICPX@2025.1"}, ["cpu"]),
        ({"toolkit": "cuda=13"}, ["new-cuda"]),
        ({"toolkit": "cuda 1"}, []),
        ({"driver": "570"}, good),
        ({"driver": "86"}, []),
        ({"device": "sm_80", "host": "*-DRIVER"}, ["old-driver"]),
        ({"finding": BROKEN}, ["new-cuda"]),
        ({"silent": "true"}, ["cpu"]),
        ({"sort": "status", "limit": 2}, ["new-cuda", "old-driver"]),
    ]:
        assert names(fleet.get("hosts", **query)) == expected, query
    page = fleet.get("hosts", limit=3, offset=3)
    assert (names(page), page["total"], page["next_offset"]) == (["good-2", "good-3", "new-cuda"], 7, 6)
    for query, field in [
        ("stauts=x", "stauts"),
        ("status=bad", "status"),
        ("limit=-1", "limit"),
        ("label=%00", "label"),
    ]:
        assert fleet.ask(f"/v1/hosts?{query}").problem(400)["field"] == field


def test_the_overview_and_the_groups(fleet):
    populate(fleet)
    overview = fleet.get("overview")
    assert (overview["total"], overview["statuses"]["incompatible"], overview["silent"]) == (7, 2, 1)
    assert {finding["rule"]: finding["hosts"] for finding in overview["findings"]} == {
        BROKEN: 1,
        "driver-older-than-toolkit": 1,
    }
    cell = next(pair for pair in overview["pairs"] if pair["toolkit"] == "CUDA 12.4")
    assert (cell["compiler"], cell["ok"], cell["fails"]) == ("icpx 2025.3.2", 4, 1)
    wait_for(lambda: fleet.get("overview")["timeline"])
    groups = {names(group)[0]: group for group in fleet.get("groups")["groups"]}
    assert (groups["good-0"]["total"], groups["good-0"]["odd"], groups["cpu"]["odd"]) == (4, None, None)
    odd = groups["old-driver"]["odd"]
    assert (odd["removed"], odd["added"]) == (["NVIDIA 570.86.10"], ["NVIDIA 470.82"])
    assert len(fleet.get("hosts", group=odd["group"])["hosts"]) == 4


def test_history_names_the_change_that_turned_the_verdict(fleet):
    fleet.report("a", age=3 * 3600)
    fleet.report("a", age=2.5 * 3600)
    fleet.report("a", snapshot(driver="580.65.06"), age=2 * 3600)
    fleet.report("a", snapshot("13.0.88", "590.44", environment={"CUDA_VISIBLE_DEVICES": "0"}))
    fleet.report("b")
    history = fleet.history("a")
    assert [(one["from"], one["to"]) for one in history] == [
        ("compatible", "incompatible"),
        ("compatible", "compatible"),
        (None, "compatible"),
    ]
    assert [one["id"] for one in fleet.get("changes", since="1h")["changes"]] == [history[0]["id"]]
    assert fleet.get("changes", host="b")["total"] == 0
    for query in ({"from_": "a"}, {"from_": "a", "from_time": "170m"}, {"from_": "b", "to": "a"}):
        difference = fleet.get("diff", **query)
        turned = {change["part"]: change["turned_verdict"] for change in difference["changes"]}
        assert turned == {"cuda": True, "nvidia-driver": False, "variable": False}
        assert [finding["rule"] for finding in difference["findings_gained"]] == [BROKEN]
    [change] = fleet.get("diff", from_="a", to_time=history[1]["time"])["changes"]
    assert (change["from"], change["to"]) == ("NVIDIA 570.86.10", "NVIDIA 580.65.06")
    assert fleet.ask("/v1/diff?from=a&from_time=2001-01-01").problem(404)["field"] == "from_time"
    assert fleet.ask("/v1/hosts/a/snapshot?time=1h").json["cuda"][0]["cuda.version"]["value"] == "12.4.131"


def test_what_if_lists_the_hosts_and_builds_that_break_or_heal(fleet):
    populate(fleet)
    answer = fleet.get("what-if", assume="cuda=13.0")
    assert {effect: count for effect, count in answer["totals"].items() if count} == {
        "breaks": 4,
        "unchanged": 2,
        "not_applicable": 1,
    }
    [outcome] = answer["outcomes"]
    assert names(outcome) == [f"good-{number}" for number in range(4)]
    assert outcome["builds"] == [
        {"command": BUILD_SM_80.removesuffix(" a.cpp"), "from": "compatible", "to": "incompatible"}
    ]
    [outcome] = fleet.get("what-if", assume="nvidia-driver=580.65")["outcomes"]
    assert (outcome["effect"], names(outcome)) == ("heals", ["old-driver"])
    assert fleet.get("what-if", assume="cuda=13.0", label="rack=1")["total"] == 1
    assert "Did you mean 'cuda'" in fleet.ask("/v1/what-if?assume=cdua=13").problem(400)["detail"]


def test_a_host_that_can_no_longer_be_judged_does_not_fail_what_if(unstarted_fleet, box):
    box.write(
        "site/ours.toml",
        'schema_version = 1\nid = "ours"\ntitle = "Ours"\nproject = "ours"\nsources = ["https://example.org/ours"]\n'
        'columns = ["project.version", "project.compilers"]\nrows = [["1", ["icpx"]]]\n',
    )
    fleet = unstarted_fleet.start("--rules", box.work / "site")
    fleet.report("plain")
    fleet.report("for-a-project", **{"for": "ours@1"})
    assert fleet.restart().get("what-if", assume="cuda=13.0")["total"] == 2


def test_a_scheduler_learns_where_a_command_can_go(fleet):
    populate(fleet)
    fleet.report("other-gpu", snapshot(arch="sm_70"))
    fleet.report("builder", snapshot(driver=None))
    fleet.report("silent", age=2 * 86400)
    good = [f"good-{number}" for number in range(4)]
    answer = fleet.get("capable", command=BUILD_SM_80)
    assert (names(answer), sum(reason["total"] for reason in answer["excluded"])) == (good, 4)
    assert set(names(fleet.get("capable", command=BUILD_SM_80, stage="build"))) == {
        *good,
        "builder",
        "old-driver",
        "other-gpu",
    }
    assert names(fleet.get("capable", command="nvcc a.cu", stage="build")) == []


def test_new_knowledge_shows_at_once_and_calls_the_webhook(unstarted_fleet, box, web_server):
    box.write("site/.keep")
    web_server.replies["/hook?key=1"] = (500, {}, b"")
    options = ("--rules", "site", "--webhook", f"{web_server.url}/hook?key=1")
    fleet = unstarted_fleet.start(*options)
    fleet.report("plain")
    fleet.report("tuned", commands=[f"{BUILD_SM_80} -O3"])
    box.site_rule()
    settle()
    assert [host["status"] for host in fleet.get("hosts")["hosts"]] == ["compatible", "risky"]
    assert fleet.history("tuned")[0]["reason"] == "knowledge"
    wait_for(lambda: web_server.seen)
    assert fleet.daemon.stop() == 0
    (box.work / "site/site-no-o3.toml").unlink()
    web_server.replies["/hook?key=1"] = (204, {}, b"")
    assert fleet.start(*options).host("tuned")["status"] == "compatible"

    def announced():
        return [
            change for *_, body, status in web_server.seen if status == 204 for change in json.loads(body)["changes"]
        ]

    wait_for(lambda: len(announced()) >= 2)
    assert [(change["host"], change["to"]) for change in announced()] == [("tuned", "risky"), ("tuned", "compatible")]
    validate(json.loads(web_server.seen[-1][2]), "fleet", "webhook")


def test_names_and_labels_stay_text(fleet):
    fleet.report(HOSTILE, snapshot("13.0.88", "580.65.06"), labels={"-k": "@v\"'"}, environment="+1")
    fleet.report("runner", pool=HOSTILE)
    assert fleet.host(HOSTILE)["labels"] == {"-k": "@v\"'"}
    assert names(fleet.restart().get("hosts", host=HOSTILE, label="-k=@v\"'")) == [HOSTILE]
    row, _ = csv.DictReader(io.StringIO(fleet.ask("/v1/hosts?format=csv").text))
    assert (row["host"], row["environment"], row["labels"], row["findings"]) == (
        f"'{HOSTILE}",
        "'+1",
        "'-k=@v\"'",
        BROKEN,
    )
    escaped = json.dumps(HOSTILE, ensure_ascii=False)
    assert fleet.daemon.metric(f'syclcheck_fleet_host_incompatible{{host={escaped},environment="+1"}}') == 1
    assert fleet.daemon.metric(f'syclcheck_fleet_pool_hosts{{pool={escaped},status="compatible"}}') == 1
    assert fleet.post("two\nlines").problem(400)["field"] == "host"


def test_prometheus_accepts_the_metrics_and_the_alerts(sqlite_fleet):
    if not shutil.which("promtool"):
        pytest.skip("needs promtool, from Debian's prometheus")
    sqlite_fleet.report(HOSTILE, snapshot("13.0.88"))
    metrics = sqlite_fleet.ask("/metrics").text
    subprocess.run(["promtool", "check", "metrics"], input=metrics, text=True, check=True)
    subprocess.run(["promtool", "check", "rules", ROOT / "server/alerts.yml"], check=True)


def test_the_cli_asks_every_question(sqlite_fleet, box):
    populate(sqlite_fleet)
    sqlite_fleet.report("good-3", snapshot("13.0.88", "580.65.06"))
    for question, expected in {
        "": "7 hosts in 4 configurations; 1 silent",
        "hosts --status incompatible --driver 470": "old-driver",
        "hosts --csv": "host,environment,pool",
        "groups": "3 x compatible",
        "changes --since 1h": "compatible -> incompatible",
        "host good-3": "fix:",
        "history good-3": "first report",
        "diff good-3": "What turned the verdict",
        "diff good-0 old-driver": "NVIDIA 570.86.10 -> NVIDIA 470.82",
        "what-if --assume cuda=13.0": "3 would break",
        f"capable -- {BUILD_SM_80}": "good-0\ngood-1\ngood-2\n",
        "remove cpu": "Removed: 1.",
    }.items():
        result = box.run(f"fleet --server {sqlite_fleet.daemon.url} {question}")
        assert (result.returncode, expected in result.stdout) == (0, True), (question, result)
    page = box.run(f"fleet --server {sqlite_fleet.daemon.url} host good-3").stdout
    assert page.index("It will not build.") < page.index("The machine itself")
    assert "no host is called 'cpu'" in box.refusal(f"fleet --server {sqlite_fleet.daemon.url} host cpu")
    assert "Did you mean 'hosts'" in box.refusal(f"fleet --server {sqlite_fleet.daemon.url} hostss")


def test_diff_takes_two_snapshot_files(box):
    box.write("a.json", json.dumps(snapshot()))
    box.write(
        "b.json", "\ufeff" + json.dumps(snapshot(driver="470.82", icpx="2025.2.0"), indent=1).replace("\n", "\r\n")
    )
    difference = json.loads(box.run(f"diff --format json a.json b.json -- {BUILD_SM_80}").stdout)
    validate(difference, "difference")
    assert [(change["part"], change["turned_verdict"]) for change in difference["changes"]] == [
        ("nvidia-driver", True),
        ("compiler", False),
    ]
    assert "Nothing differs." in box.run("diff a.json a.json").stdout
    assert [box.run(f"diff --strict a.json {other}").returncode for other in ("a.json", "b.json", "c.json")] == [
        0,
        1,
        2,
    ]
