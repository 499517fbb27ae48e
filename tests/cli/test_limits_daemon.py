"""Each stated limit of the daemon, as in test_limits.py. Those of connections are in test_daemon_connections.py."""

import gzip
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
from caps import DOUBLING, ENDLESS_KEY, MIB, cap, without_sanitizers
from made_up_fleet import BUILD_SM_80, facts, snapshot
from running_daemon import refused_start

pytestmark = without_sanitizers


@pytest.mark.parametrize("option", ["--config", "--token-file"])
def test_the_daemons_own_files(box, option):
    box.write("large", "#" * (MIB + 1))
    assert "1 MiB" in refused_start(box, "--listen", "127.0.0.1:0", option, "large")


def report(**members):
    return {"host": "a", "snapshot": snapshot(), **members}


def folders(count, within=""):
    return [f"/absent{within}/{number}" for number in range(count)]


JOB = {"command": {"program": "icpx", "arguments": ["-fsycl", "a.cpp"], "directory": "/"}}
WAIVER = {"rule": "cuda-arch-removed", "reason": "So."}

# The route, the limit, the body for a given size, and words of the refusal.
REQUESTS = [
    ("verdict", 100_000, lambda count: {"argv": ["icpx", *["-w"] * (count - 1)], "probe": False}, "100000 entries"),
    ("verdict", 2000, lambda count: {"env": {f"V{n}": "" for n in range(count)}, "probe": False}, "2000 entries"),
    ("verdict", 1000, lambda count: {"files": {f"{n}": "" for n in range(count)}, "probe": False}, "1000 entries"),
    (
        "verdict",
        200,
        lambda count: {"compile_commands": [{"command": f"icpx -std={n} -c a.cpp"} for n in range(count)]},
        "200 distinct",
    ),
    ("verdict", 131072, lambda size: {"argv": ["icpx", "a" * size], "probe": False}, "131072 bytes"),
    ("verdict", 20_000, lambda count: {"jobs": [JOB] * count, "probe": False}, "20000 entries"),
    ("verdict", 1000, lambda count: {"argv": ["icpx"], "env": {"PATH": ":".join(folders(count))}}, "1000 folders"),
    ("verdict", 1000, lambda count: {"assume": ["cuda=12.4"] * count, "probe": False}, "1000 entries"),
    ("verdict", 1000, lambda count: {"ignore": [WAIVER["rule"]] * count, "probe": False}, "1000 entries"),
    ("verdict", 1000, lambda count: {"waive": [WAIVER] * count, "probe": False}, "1000 entries"),
    ("verdict", 1000, lambda count: {"transcript": [{"argv": ["icpx"], "output": ""}] * count}, "1000 entries"),
    ("verdict", MIB, lambda size: {"transcript": [{"argv": ["icpx"], "output": "a" * size}]}, f"{MIB} bytes"),
    (
        "verdict",
        32,
        lambda count: {
            "compile_commands": [{"command": f"icpx -std={n} @a -c a.cpp"} for n in range(count)],
            "files": {"a": " " * MIB},
            "probe": False,
        },
        "32 MiB",
    ),
    ("reports", 255, lambda size: report(host="a" * size), "255 bytes"),
    ("reports", 32, lambda count: report(labels={f"k{n}": "v" for n in range(count)}), "32 entries"),
    ("reports", 200, lambda count: report(commands=[BUILD_SM_80] * count), "200 entries"),
]


def test_requests_at_a_limit_and_past_it(daemon):
    cap(daemon)
    for route, limit, body_of, words in REQUESTS:
        within = daemon.ask(f"/v1/{route}", body_of(limit))
        assert within.status == 200, within.text
        assert words in daemon.ask(f"/v1/{route}", body_of(limit + 1)).problem(400)["detail"]


def test_the_files_of_a_request_cannot_end_the_daemon(daemon):
    cap(daemon)
    request = {"probe": False, "compile_commands": [{"command": "icpx -c a.cpp"}]}
    for files, words in (({".syclcheck.toml": ENDLESS_KEY}, "32 levels"), ({"build.ninja": DOUBLING}, "expand past")):
        assert words in daemon.ask("/v1/verdict", {**request, "files": files}).problem(400)["detail"]


def test_paths_that_it_looks_at(daemon):
    def ask(count):
        paths = [":".join(folders(1000, within=number)) for number in range(count)]
        commands = [{"command": f"PATH={path} icpx -std={n} -c a.cpp"} for n, path in enumerate(paths)]
        return daemon.ask("/v1/verdict", {"compile_commands": commands})

    cap(daemon)
    assert ask(2).status == 200
    assert "20,000 paths" in ask(200).problem(400)["detail"]


def test_the_time_for_judging(daemon):
    targets = "-fsycl-targets=" + ",".join(f"nvidia_gpu_sm_{n + 10}" for n in range(256))
    jobs = [{"command": {**JOB["command"], "arguments": ["-fsycl", targets, f"-std={n}"]}} for n in range(2000)]
    refusal = cap(daemon).ask("/v1/verdict", {"jobs": jobs, "probe": False}).problem(400)
    assert "longer than the limit" in refusal["detail"]


def test_a_gzipped_log(daemon):
    one = gzip.compress((b"All is well.".ljust(127) + b"\n") * (MIB // 128))
    cap(daemon)
    assert daemon.ask("/v1/explain", one * 256).status == 200
    assert "256 MiB" in daemon.ask("/v1/explain", one * 257).problem(400)["detail"]


def test_parameters(daemon):
    def ask(count):
        return daemon.ask("/v1/hosts?" + "&".join(["label=a=b"] * count))

    assert ask(100).status == 200
    assert "100 parameters" in ask(101).problem(400)["detail"]


def test_requests_that_wait_for_one_compiler(box, start):
    box.tool(box.bin / "icpx", "hang")
    daemon = cap(start("--probe-seconds", "600"))
    with ThreadPoolExecutor(257) as pool:
        asked = [pool.submit(daemon.ask, "/v1/verdict", {"argv": ["icpx", f"-std={n}"]}) for n in range(257)]
        try:
            next(as_completed(asked, 20)).result().problem(503)
            assert sum(request.done() for request in asked) == 1
        finally:
            daemon.stop()


def validations(stamp, numbers):
    built = {"compiler_stamp": stamp, "validation_built": ["squares"]}
    return [facts(**built, validation_flags=f"icpx -O{number}") for number in numbers]


def test_shared_validations_are_counted_for_each_compiler(sqlite_fleet):
    cap(sqlite_fleet.daemon)
    sqlite_fleet.report("a", snapshot(validations=validations("one", range(1500)) + validations("two", range(10))))
    assert sqlite_fleet.sql("SELECT count(*) FROM validations") == ["1010"]
    sqlite_fleet.report("b", snapshot(validations=validations("three", range(990)) + validations("two", range(500))))
    assert sqlite_fleet.sql("SELECT count(*) FROM validations") == ["2490"]
