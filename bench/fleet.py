"""One daemon on SQLite with a large simulated fleet: durable reports, questions asked meanwhile, and memory."""

import asyncio
import itertools
import json
import os
import sqlite3
import statistics
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from figures import Figure, Goal, expect
from servers import get, syclcheckd
from setting import SYCLCHECK, Setting
from simulator import COMMAND, KINDS, report, report_ending, send_reports, snapshots, statuses_of_hosts

Result = TypeVar("Result")
# Each question, and the like of it in SQL.
QUESTIONS = {
    "list": (
        "/v1/hosts?status=incompatible&label=team%3Dt3&sort=status",
        "SELECT *, count() OVER () FROM hosts WHERE status = 'incompatible' AND team = 't3' ORDER BY name LIMIT 100",
    ),
    "overview": ("/v1/overview", "SELECT status, count() FROM hosts GROUP BY status"),
}


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    began = time.monotonic()
    return work(), time.monotonic() - began


def sync_rate(payload: bytes) -> float:
    """How many of these a second the disk makes durable one by one."""
    began = time.monotonic()
    with Path("peer").open("wb", buffering=0) as file:
        for _ in range(300):
            file.write(payload)
            os.fsync(file.fileno())
    return 300 / (time.monotonic() - began)


def status_by_cli(snapshot: str, *options: str) -> str:
    argv = [SYCLCHECK, "--no-cache", "--format=json", "--snapshot=/dev/stdin", *options, "--", *COMMAND]
    return str(json.loads(subprocess.run(argv, input=snapshot, capture_output=True, text=True).stdout)["status"])


class Fleet:
    """What the daemon is told, and what the CLI makes of it."""

    def __init__(self, setting: Setting, port: int) -> None:
        self.setting, self.port = setting, port
        self.snapshots = list(snapshots(setting, setting.times(300, least=KINDS)))
        self.endings = [report_ending(snapshot) for snapshot in self.snapshots]
        self.statuses = [status_by_cli(snapshot) for snapshot in self.snapshots[:KINDS]]
        self.configurations: dict[int, int] = {}

    def status(self, host: int) -> str:
        return self.statuses[self.configurations[host] % KINDS]

    def ask(self, path: str) -> tuple[Any, float]:
        answer, seconds = timed(lambda: get(self.port, path))
        return json.loads(answer), seconds

    def time_in_sqlite(self) -> dict[str, float]:
        """Of each question, on a table in memory with three columns."""
        database = sqlite3.connect(":memory:")
        database.execute("CREATE TABLE hosts (name, team, status)")
        rows = ((f"node-{host}", f"t{host % 7}", self.status(host)) for host in self.configurations)
        database.executemany("INSERT INTO hosts VALUES (?, ?, ?)", rows)
        return {name: timed(partial(database.executescript, sql))[1] for name, (_, sql) in QUESTIONS.items()}

    def send(self, title: str, configurations: dict[int, int]) -> Iterator[Figure]:
        outcomes: list[bool] = []
        times: dict[str, list[float]] = {name: [] for name in QUESTIONS}
        reports = (report(host, self.endings[number]) for host, number in configurations.items())
        stop = threading.Event()
        wanted = itertools.takewhile(lambda _: not stop.is_set(), reports)
        sending = send_reports(self.port, wanted, 48, lambda _, acknowledged: outcomes.append(acknowledged))
        with ThreadPoolExecutor() as background, ExitStack() as stack:
            stack.callback(stop.set)
            sent = background.submit(lambda: timed(partial(asyncio.run, sending)))
            while not sent.done() or len(times["list"]) < 2:
                wait([sent], timeout=0.2 * self.setting.growth)
                for name, (path, _) in QUESTIONS.items():
                    times[name].append(self.ask(path)[1])
        expect("reports that were not acknowledged", outcomes.count(False), 0)
        self.configurations |= configurations
        failing = [host for host in self.configurations if self.status(host) == "incompatible"]
        expect("hosts in the list", self.ask(QUESTIONS["list"][0])[0]["total"], sum(host % 7 == 3 for host in failing))
        expect("failing hosts", self.ask(QUESTIONS["overview"][0])[0]["statuses"]["incompatible"], len(failing))

        rate, peer = len(outcomes) / sent.result()[1], ("write and fsync", sync_rate(self.endings[0]))
        yield Figure(f"{len(outcomes):,} {title} reports", rate, "/s", peer, Goal(2000, at_least=True))
        for name, theirs in self.time_in_sqlite().items():
            p95 = statistics.quantiles(times[name], n=20, method="inclusive")[-1]
            goal = Goal(100 * self.setting.growth)
            yield Figure(
                f"  {name} meanwhile, 95th percentile", 1000 * p95, "ms", ("SQLite, idle", 1000 * theirs), goal
            )

    def what_if(self, assumed: str) -> Figure:
        answer, ours = self.ask(f"/v1/what-if?assume={assumed}")
        after, theirs = timed(lambda: [status_by_cli(one, f"--assume={assumed}") for one in self.snapshots[:KINDS]])
        turns = [(self.status(host), after[number % KINDS]) for host, number in self.configurations.items()]
        expect("hosts that break", answer["totals"]["breaks"], sum(old != "incompatible" == new for old, new in turns))
        expect("hosts that heal", answer["totals"]["heals"], sum(old == "incompatible" != new for old, new in turns))
        count = len(self.snapshots)
        peer = (f"{count:,} times the CLI's", theirs / KINDS * count)
        return Figure(f"what-if {assumed}", ours, "s", peer, Goal(2 * self.setting.growth))


def fleet(setting: Setting) -> Iterator[Figure]:
    """100,000 hosts in 300 configurations, over 48 connections. Then up to 50,000 report again, a tenth changed."""
    count = setting.times(100_000, least=100)
    hosts = [number * 7919 % count for number in range(count)]  # In no order.
    with syclcheckd(f"--max-hosts={count}") as daemon:
        known = Fleet(setting, daemon.port)
        distinct = len(known.snapshots)
        yield from known.send("first", {host: host % distinct for host in hosts})
        again = enumerate(hosts[: min(count // 2, 50_000)])
        yield from known.send("later", {host: (host + (turn % 10 == 0)) % distinct for turn, host in again})
        yield from map(known.what_if, ("nvidia-driver=580.65", "cuda=13.0"))
        yield Figure("peak memory", daemon.megabytes("VmHWM"), "MB", goal=Goal(500 * setting.growth))
        daemon.kill()
        starting = timed(daemon.start)[1] + known.ask("/v1/hosts?limit=0")[1]
        kept = statuses_of_hosts(daemon.port)
        expect(
            "hosts that are wrong after a kill",
            sum(kept.get(f"node-{host}") != known.status(host) for host in hosts),
            0,
        )
        yield Figure("start after a kill", starting, "s")
