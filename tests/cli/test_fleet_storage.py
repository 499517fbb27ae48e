"""What is acknowledged stays: through kills, a failing database, backups and moves."""

import os
import resource
import shutil
import signal
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPException
from itertools import count
from pathlib import Path

import pytest
from made_up_fleet import Fleet, names, snapshot
from postgres import Postgres
from running_daemon import SYCLCHECKD, refused_start, wait_for
from sandbox import ROOT

DAY = 86400


def test_acknowledged_reports_survive_kill_9(fleet):
    acknowledged, numbers = set(), count()

    def send():
        with suppress(OSError, HTTPException):
            while fleet.post(name := f"host-{next(numbers)}").status == 200:
                acknowledged.add(name)

    for round_number in range(1, 4):
        with ThreadPoolExecutor(4) as pool:
            for _ in range(4):
                pool.submit(send)
            wait_for(lambda enough=30 * round_number: len(acknowledged) > enough)
            fleet.daemon.kill()
        assert acknowledged <= set(names(fleet.start().get("hosts", limit=10000)))


def test_two_daemons_share_one_database(fleet, box, start):
    other = Fleet(box, start, fleet.database, fleet.postgres).start()
    fleet.report("a", id="1")
    assert other.report("a", id="1")["outcome"] == "repeated"
    other.report("a", snapshot("13.0.88", "580.65.06"))
    assert [change["to"] for change in fleet.history("a")] == ["incompatible", "compatible"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: (fleet, other)[number % 2].report(f"h{number % 10}"), range(40)))
    assert fleet.sql("SELECT count(*) FROM events") == ["12"]
    other.ask("/v1/hosts/a", method="DELETE")
    assert names(fleet.get("hosts")) == names(other.get("hosts")) == [f"h{number}" for number in range(10)]


def test_a_lost_postgresql_gives_503_and_recovers(box, start, postgres):
    fleet = Fleet(box, start, postgres.new_database(), postgres).start()
    fleet.report("before")
    postgres.stop()
    try:
        assert fleet.post("during").headers["Retry-After"] == "1"
        fleet.ask("/v1/hosts").problem(503)
        assert (fleet.ask("/healthz").json["database"], fleet.daemon.metric("syclcheck_database_up")) == ("failing", 0)
        assert fleet.daemon.verdict("icpx -fsycl a.cpp", probe=False)["status"] == "unknown"
        late = Fleet(box, start, fleet.database, postgres).start()
    finally:
        postgres.start()
    fleet.report("after")
    assert names(late.get("hosts")) == ["after", "before"]


def test_a_frozen_postgresql_gives_503_and_recovers(box, start, postgres):
    database = postgres.new_database()
    fleet = Fleet(box, start, f"{database}&options=-cstatement_timeout%3D1000", postgres).start()
    fleet.report("before")
    others = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    frozen = [int(pid) for pid in postgres.query(database, others)]
    frozen.append(int((postgres.folder / "data/postmaster.pid").read_text().split()[0]))
    try:
        for pid in frozen:
            os.kill(pid, signal.SIGSTOP)
        wait_for(lambda: fleet.daemon.logged("the database fails"))
        assert "no answer within" in fleet.daemon.logged("the database fails")[0]["error"]
    finally:
        for pid in frozen:
            os.kill(pid, signal.SIGCONT)
    wait_for(lambda: fleet.post("after").status == 200)
    assert names(fleet.get("hosts")) == ["after", "before"]


def test_of_several_servers_the_one_that_writes_is_taken(box, start, postgres):
    standby = Postgres()
    try:
        url = postgres.new_database()
        standby.query(standby.url("postgres"), f"CREATE DATABASE {url.split('/')[3].split('?')[0]}")
        standby.query(standby.url("postgres"), "ALTER ROLE test SET default_transaction_read_only = on")
        Fleet(box, start, url.replace("host=", f"host={standby.folder},"), postgres).start().report("a")
    finally:
        standby.stop()
        shutil.rmtree(standby.folder)


def test_a_postgresql_in_another_encoding_is_refused(box, postgres):
    postgres.query(postgres.url("postgres"), "CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0")
    refusal = refused_start(box, "--database", postgres.url("latin") + "&password=a@hunter2")
    assert ("not UTF-8" in refusal, "hunter2" in refusal) == (True, False)


def test_a_full_disk_gives_503_and_recovers(sqlite_fleet):
    fleet, unlimited = sqlite_fleet, resource.RLIM_INFINITY
    fleet.report("before")
    # No file may grow past the log's present size.
    resource.prlimit(
        fleet.daemon.process.pid, resource.RLIMIT_FSIZE, (Path(f"{fleet.database}-wal").stat().st_size, unlimited)
    )
    fleet.post("during").problem(503)
    resource.prlimit(fleet.daemon.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    fleet.report("after")
    assert names(fleet.restart().get("hosts")) == ["after", "before"]


def test_a_removed_file_is_not_written_to_and_opens_nothing(sqlite_fleet):
    fleet = sqlite_fleet
    fleet.report("before")
    shutil.rmtree(Path(fleet.database).parent)
    wait_for(lambda: fleet.post("after").status == 200)
    assert names(fleet.restart().get("hosts")) == ["after"]
    fleet.errand("new-token", "admin", "--role", "admin")
    fleet.ask("/v1/hosts").problem(401)
    shutil.rmtree(Path(fleet.database).parent)
    wait_for(lambda: fleet.ask("/v1/hosts").status != 503)
    fleet.ask("/v1/hosts").problem(401)


def test_old_history_and_what_only_it_needed_are_dropped(fleet):
    for days, driver in ((40, "550.54"), (30, "560.28"), (1, "570.86")):
        fleet.report("a", snapshot(driver=driver), age=days * DAY)
    fleet.report("gone", snapshot(driver="535.54"), age=20 * DAY)
    fleet.restart("--retention-days", "10")
    wait_for(lambda: fleet.sql("SELECT count(*) FROM snapshots") == ["2"])
    assert (names(fleet.get("hosts")), len(fleet.history("a"))) == (["a"], 2)
    assert fleet.get("diff", from_="a", from_time="9d")["changes"][0]["from"] == "NVIDIA 560.28"


def test_a_backup_and_a_move_keep_everything(fleet, box, start, postgres):
    fleet.report("a", labels={"team": "ml"})
    fleet.report("a", snapshot("13.0.88", "580.65.06"))
    fleet.token = fleet.errand("new-token", "reader", "--role", "read")
    expected = fleet.get("hosts"), fleet.history("a"), fleet.get("diff", from_="a")
    backup, moved = box.work / "backup.sqlite", postgres.new_database()
    assert fleet.errand("backup", backup.name).startswith("Copied 1 hosts")
    assert ([path.name for path in box.work.iterdir()], backup.stat().st_mode & 0o77) == ([backup.name], 0)
    fleet.errand("copy-to", moved, database=backup)
    for database in (backup, moved):
        copy = Fleet(box, start, database, None).start()
        copy.ask("/v1/hosts").problem(401)
        copy.token = fleet.token
        assert (copy.get("hosts"), copy.history("a"), copy.get("diff", from_="a")) == expected
    assert "already has a fleet" in fleet.errand("copy-to", moved, status=2)
    assert "exists" in fleet.errand("backup", backup.name, status=2)


def test_an_interrupted_backup_leaves_no_part(sqlite_fleet, box):
    sqlite_fleet.report("a")
    numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000) SELECT i FROM n"
    sqlite_fleet.sql(f"INSERT INTO snapshots SELECT i, '' FROM ({numbers})")
    argv = [SYCLCHECKD, "--database", sqlite_fleet.database, "backup", "copy"]
    with subprocess.Popen(argv, cwd=box.work, env=box.env) as backup:
        wait_for(lambda: any(box.work.iterdir()))
        backup.terminate()
    assert [path.name for path in box.work.iterdir()] in ([], ["copy"])


def test_a_later_format_is_refused_and_no_password_shown(fleet, box):
    assert fleet.daemon.stop() == 0
    fleet.sql("UPDATE format_version SET version = 99" if fleet.postgres else "PRAGMA user_version = 99")
    refusal = refused_start(box, "--database", fleet.database.replace("test@", "test:hunter2@"))
    assert ("use a newer syclcheckd" in refusal, "hunter2" in refusal) == (True, False)


@pytest.mark.parametrize("version", [1, 2])
def test_each_stored_format_holds_a_fleet(box, start, version):
    with closing(sqlite3.connect(box.work / "old.sqlite")) as database:
        database.executescript((ROOT / f"tests/formats/daemon-{version}.sql").read_text())
    fleet = Fleet(box, start, box.work / "old.sqlite", None).start("--retention-days", "3650")
    if version > 1:
        fleet.token = "syclcheck_" + "0" * 64
        assert [change["to"] for change in fleet.history("ci-07")] == ["incompatible", "compatible"]
        assert fleet.get("diff", from_="ci-07")["changes"][0]["to"] == "CUDA 13.0.88"
        assert fleet.host("ci-07")["labels"] == {"team": "ml"}
    assert fleet.report("new")["status"] == "compatible"


def test_tokens_have_roles_and_hosts_and_can_be_revoked(fleet, box, start):
    other = Fleet(box, start, fleet.database, fleet.postgres).start()
    admin = fleet.errand("new-token", "root", "--role", "admin")
    reader = fleet.ask("/v1/tokens", {"name": "screen", "role": "read"}, token=admin).json["token"]
    making = f"fleet --server {fleet.daemon.url} new-token ci --role report --host 'ci-*'"
    reporter = box.run(making, SYCLCHECK_TOKEN=admin).stdout.strip()
    tokens = (None, "wrong", reporter, reader, admin)
    assert [other.post("CI-1", token=token).status for token in tokens] == [401, 401, 200, 403, 200]
    assert other.post("gpu-1", token=reporter).problem(403)["field"] == "host"
    for route in ("v1/hosts", "v1/hosts/CI-1", "v1/overview", "v1/what-if?assume=cuda=13", "v1/environment", "metrics"):
        assert [other.ask(f"/{route}", token=token).status for token in tokens] == [401, 401, 403, 200, 200], route
    assert [other.ask("/v1/tokens", token=token).status for token in tokens] == [401, 401, 403, 403, 200]
    assert other.ask("/v1/hosts/CI-1", method="DELETE", token=reader).status == 403
    assert other.ask("/v1/rules/cuda-arch-removed").status == 200

    listing = fleet.ask("/v1/tokens", token=admin)
    assert not any(token in listing.text + str(fleet.sql("SELECT digest FROM tokens")) for token in tokens[2:])
    fleet.ask(f"/v1/tokens/{listing.json['tokens'][2]['id']}", method="DELETE", token=admin)
    assert "revoked" in other.post("ci-2", token=reporter).problem(401)["detail"]
    for token in listing.json["tokens"]:
        fleet.errand("revoke", token["id"])
    assert [other.restart().ask("/v1/hosts", token=token).status for token in (None, admin)] == [401, 401]
