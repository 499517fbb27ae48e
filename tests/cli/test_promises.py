"""What earlier releases promised and stored still holds. tests/formats/README.md says how a release adds its own."""

import hashlib
import json
import os
import platform
import shutil
import sqlite3
import ssl
from contextlib import closing

import pytest
from interface import Interview, list_names
from json_shape import abridged, lost_fields, shape
from made_up_fleet import Fleet, snapshot
from running_daemon import wait_for
from sandbox import ROOT, rules_of, selected, validate
from test_verify import bench  # noqa: F401

FORMATS = ROOT / "tests/formats"


def record(folder, names, answers):
    folder.mkdir(exist_ok=True)
    (folder / "names.txt").write_text("".join(f"{name}\n" for name in sorted(names)))
    samples = [{"question": key, "status": status, "answer": abridged(body)} for key, (status, body) in answers.items()]
    text = "".join(json.dumps(one, separators=(",", ":")) + "\n" for one in samples)
    (folder / "answers.jsonl").write_text(text.replace(f'"host":"{platform.node()}"', '"host":"..."'))


def broken_promises(folder, names, answers):
    yield from sorted(set((folder / "names.txt").read_text().splitlines()) - names)
    anywhere = set().union(*(shape(answer) for _, answer in answers.values()))
    for sample in map(json.loads, (folder / "answers.jsonl").read_text().splitlines()):
        status, answer = answers[sample["question"]]
        if status != sample["status"]:
            yield f"{sample['question']}: the status was {sample['status']}, and is {status}"
        for path, kind in sorted(lost_fields(sample["answer"], answer, anywhere)):
            yield f"{sample['question']}: {path} was {kind}"


def test_no_name_status_or_field_of_a_release_is_dropped_or_retyped(request, start, web_server):
    box = request.getfixturevalue("bench")
    box.env = {name: value for name, value in box.env.items() if value is not None}
    interview = Interview(box, start, web_server)
    interview.ask_the_program()
    interview.ask_the_daemon()
    interview.ask_the_fleet()
    names = list_names(box, interview.daemon)
    interview.ask_as_administrator()
    if os.environ.get("SYCLCHECK_RECORD"):
        record(FORMATS / f"release-{box.run('--version').stdout.split()[1]}", names, interview.answers)
    releases = list(FORMATS.glob("release-*"))
    assert releases
    for folder in releases:
        assert list(broken_promises(folder, names, interview.answers)) == [], folder.name


@pytest.mark.parametrize(
    ("later", "lost"),
    [
        ({"hosts": [{"name": "x", "age": 1.5, "pool": "ci", "new": 1}], "next": 2}, set()),
        ({"hosts": [{"name": "x", "age": "1", "pool": None}]}, {".hosts[].age"}),
        ({"hosts": [{"name": "x", "age": 1}]}, {".hosts[].pool"}),
        ({"hosts": []}, set()),
        ({}, {".hosts"}),
    ],
)
def test_the_comparison_allows_only_additions(later, lost):
    sample = abridged({"hosts": [{"name": "a", "pool": None}, {"name": "b", "age": 3, "pool": None}]})
    assert {path for path, _ in lost_fields(sample, later, shape(sample))} == lost


def assert_the_site_is_known(box, options):
    verdict = box.what_if("compiler=nvcc@12.2 os=siteos@3", "nvcc -arch=sm_80 a.cu", options)
    assert (rules_of(verdict), selected(verdict)["glibc.version"]) == (["site-cuda-retired"], "2.39")
    assert verdict["findings"][0]["cause"] == "CUDA 12.2 is retired here. Its module is gone."
    box.write("job.log", "Welcome to SiteOS 3\nerror: module cuda/12.2 is retired\n")
    answer = json.loads(box.run(f"explain --no-probe --format json {options} job.log").stdout)
    assert (rules_of(answer), answer["log"]["facts"][0]["assume"]) == (["site-cuda-retired"], "os=siteos@3")


@pytest.mark.parametrize("site", sorted(FORMATS.glob("site-*")), ids=lambda path: path.name)
def test_a_sites_rules_tables_and_clues_open(box, site):
    assert_the_site_is_known(box, f"--rules {site}")
    assert box.run(f"rules test {site}").stdout.endswith(" 0 problems\n")


@pytest.mark.parametrize("dump", sorted(FORMATS.glob("knowledge-*.sql")), ids=lambda path: path.name)
def test_an_installed_edition_opens(box, dump):
    with closing(
        sqlite3.connect(box.write(box.folder / "home/.local/share/syclcheck/knowledge/0.2.sqlite"))
    ) as edition:
        edition.executescript(dump.read_text())
    assert_the_site_is_known(box, "--knowledge 0.2")


@pytest.mark.parametrize("report", sorted(FORMATS.glob("report-*.json")), ids=lambda path: path.name)
def test_a_report_that_waits_in_the_outbox_is_sent_and_understood(box, start, report):
    validate(json.loads(report.read_text()), "report")
    fleet = Fleet(box, start, box.work / "fleet.sqlite", None)
    url = fleet.start("--retention-days", "3650", "--pool-seconds", "315360000").daemon.url
    folder = hashlib.sha256(f"127.0.0.1 {url.rpartition(':')[2]}   ci".encode()).hexdigest()[:16]
    box.write(box.folder / f"home/.local/share/syclcheck/outbox/{folder}/1798000000000-a1.json", report.read_text())
    assert "Earlier reports sent: 1." in box.run(f"report --server {url} --host next --pool ci").stdout
    host = fleet.host("ci-07", environment="modules")
    assert (host["pool"], host["labels"]) == ("ci", {"team": "ml"})
    assert "Our ptxas is patched." in json.dumps(host)


@pytest.mark.parametrize("file", sorted(FORMATS.glob("syclcheckd-*.toml")), ids=lambda path: path.name)
def test_a_daemons_configuration_with_every_key_is_obeyed(box, start, certificate, web_server, file):
    shutil.copytree(FORMATS, box.work, dirs_exist_ok=True)
    box.write("daemon.toml", file.read_text().replace("https://example.org", web_server.url))
    box.script("toolchains/site-cxx", "")
    token = box.write("tokens", "0123456789abcdef").read_text()
    daemon = start("--config", "daemon.toml")
    daemon.tls = ssl.create_default_context(cafile=certificate[0])
    allowed = {"Authorization": f"Bearer {token}", "Host": "syclcheck.example.org"}
    assert daemon.ask("/v1/rules").status == 401
    assert {rule["id"] for rule in daemon.ask("/v1/rules", **allowed).json["rules"]} == {"sample", "site-cuda-retired"}
    statuses = [daemon.ask("/v1/reports", {"host": name, "snapshot": snapshot()}, **allowed).status for name in "ab"]
    assert (statuses, (box.work / "fleet.sqlite").exists()) == ([200, 507], True)
    _, headers, body, _ = wait_for(lambda: web_server.seen)[0]
    sent = json.loads(body)
    assert headers["Authorization"] == allowed["Authorization"]
    assert (sent["host"], sent["environment"], sent["labels"]) == ("login-1", "modules", {"rack": "7"})
    assert (sent["interval_seconds"], sent["jobs"][0]["command"]["program"]) == (600, "icpx")
