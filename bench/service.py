"""Verdicts of the daemon under wrk, which has one thread on the same cores."""

import json
import random
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from figures import Figure, Goal, WrongAnswer, expect
from servers import get, nginx, syclcheckd
from setting import ROOT, SYCLCHECK, Setting

VERDICT = "/v1/verdict"
CACHED = f"{VERDICT}?command=icpx+-fsycl+-fsycl-targets=nvptx64-nvidia-cuda+kernel.cpp"
SERVE_FILE = "root .; error_page 405 =200 $uri;"
COMPILERS = ["icpx@2024.2.1", "icpx@2025.0.4", "icpx@2025.3.2", "dpcpp@6.1.0", "dpcpp@2022-06-30"]
TOOLKITS = ["11.5", "11.8", "12.2", "12.4", "12.8", "12.9", "13.0"]
ARCHS = ["sm_50", "sm_70", "sm_75", "sm_80", "sm_86", "sm_89", "sm_90", "sm_120"]


class Load(NamedTuple):
    requests: int
    rate: float
    p99_ms: float


def wrk(port: int, path: str, connections: int, seconds: int, *arguments: str) -> Load:
    options = ["--threads=1", f"--connections={connections}", f"--duration={seconds}s", "--timeout=30s"]
    argv = ["wrk", *options, f"--script={ROOT}/bench/load.lua", f"http://127.0.0.1:{port}{path}", "--", *arguments]
    output = subprocess.run(argv, check=True, capture_output=True, text=True).stdout
    requests, failed, microseconds, p99 = map(int, output.splitlines()[-1].split())
    if failed or not requests:
        raise WrongAnswer(f"not every request got a 200:\n{output}")
    return Load(requests, requests / microseconds * 1e6, p99 / 1000)


def metric(port: int, name: str) -> int:
    return int(re.findall(rf"(?m)^syclcheck_{re.escape(name)} (\d+)", get(port, "/metrics").decode())[0])


def gist(verdict: dict[str, Any]) -> list[str]:
    return [verdict["status"], *(f"{finding['rule']}: {finding['cause']}" for finding in verdict["findings"])]


def daemon(setting: Setting) -> Iterator[Figure]:
    """One cached verdict over 64 connections, with the 20 toolchains watched. nginx serves the same bytes as a file."""
    connections, seconds = setting.times(64, least=64), min(3, setting.times(3))
    with syclcheckd(f"--max-connections={max(1024, 2 * connections)}") as server:
        verdict = get(server.port, CACHED)
        expect("the first finding", gist(json.loads(verdict))[1].partition(":")[0], "cuda-arch-removed")
        with nginx(SERVE_FILE, file=verdict) as peer:
            loads = [wrk(port, CACHED, connections, seconds) for _ in range(3) for port in (server.port, peer)]
        ours, theirs = loads[::2], loads[1::2]
        counted = metric(server.port, 'verdicts_total{status="incompatible"}')
        expect("answers that were not `incompatible`", max(0, sum(load.requests for load in ours) - counted), 0)
        expect("the verdict afterwards", get(server.port, CACHED), verdict)
    rate, peer_rate = (statistics.median(load.rate for load in some) for some in (ours, theirs))
    p99, peer_p99 = (statistics.median(load.p99_ms for load in some) for some in (ours, theirs))
    name = f"cached, {connections} connections"
    yield Figure(name, rate, "/s", ("nginx", peer_rate), Goal(0.5, of_ratio=True, at_least=True))
    yield Figure(f"{name}, 99th percentile", p99, "ms", ("nginx", peer_p99), Goal(5 * setting.growth))


def random_what_if(draw: random.Random) -> str:
    """A request whose driver's version ends in %d."""
    argv = ["icpx", "-fsycl", f"-fsycl-targets=nvidia_gpu_{draw.choice(ARCHS)}", f"-O{draw.randrange(3)}", "a.cpp"]
    parts = {"compiler": draw.choice(COMPILERS), "cuda": draw.choice(TOOLKITS), "gcc": str(draw.randint(9, 14))}
    parts |= {"device": draw.choice(ARCHS), "nvidia-driver": f"{draw.randrange(520, 585, 5)}.%d"}
    return json.dumps({"argv": argv, "probe": False, "assume": parts})


def answer_of_cli(body: str) -> list[str]:
    request = json.loads(body)
    assumed = [f"--assume={key}={value}" for key, value in request["assume"].items()]
    argv = [SYCLCHECK, "--no-probe", "--format=json", *assumed, "--", *request["argv"]]
    return gist(json.loads(subprocess.run(argv, capture_output=True).stdout))


def what_if(setting: Setting) -> Iterator[Figure]:
    """100,000 what-ifs over 64 connections, no two alike. Two a second are held against the CLI's answers."""
    draw, count, seconds = random.Random(1), setting.times(100_000), min(3, setting.times(3))
    bodies = [random_what_if(draw) for _ in range(20_000)]
    Path("bodies").write_text("\n".join(bodies))
    loads: list[Load] = []
    sizes: list[float] = []
    samples: dict[str, bytes] = {}
    with syclcheckd() as server, ThreadPoolExecutor() as background:
        while (done := sum(load.requests for load in loads)) < count or len(loads) < 2:
            first = done + 1000 * (len(loads) + 1) + 10**6  # Past those that wrk cut off, and past the samples.
            load = background.submit(wrk, server.port, VERDICT, 64, seconds, "bodies", str(first))
            for _ in range(2 * seconds):
                body = random_what_if(draw) % len(samples)
                samples[body] = get(server.port, VERDICT, body)
                time.sleep(0.4)
            loads.append(load.result())
            sizes.append(server.megabytes("VmRSS"))
        expect("what-ifs from the cache", metric(server.port, "verdict_cache_hits_total"), 0)
        peak = server.megabytes("VmHWM")
    for body, answer in samples.items():
        expect(body, gist(json.loads(answer)), answer_of_cli(body))
    with nginx(SERVE_FILE, file=sorted(samples.values(), key=len)[len(samples) // 2]) as port:
        peer = wrk(port, VERDICT, 64, seconds, "bodies", "0")
    rate = statistics.median(load.rate for load in loads)
    yield Figure(f"{done:,} distinct", rate, "/s", ("nginx", peer.rate), Goal(5000, at_least=True))
    yield Figure("peak memory", peak, "MB", goal=Goal(100))
    yield Figure(
        "memory at the end", sizes[-1], "MB", ("halfway", sizes[(len(sizes) - 1) // 2]), Goal(1.1, of_ratio=True)
    )
