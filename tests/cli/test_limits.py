"""Each stated limit of the CLI: at it an answer, past it a refusal that names it, within a cap on memory and time."""

import hashlib
import json
import os

import pytest
from caps import DOUBLING, ENDLESS_KEY, MIB, assert_limit, capped, without_sanitizers

COMMAND = "--no-probe --assume compiler=icpx@2025.3.2 -- icpx -fsycl @a.rsp a.cpp"
BUILD = "--no-probe -p ."
NODE = "--snapshot node.json"
SITE = "--no-probe --rules site"
RULE = {
    "schema_version": 1,
    "id": "a",
    "title": "A rule",
    "severity": "warning",
    "stage": "build",
    "evidence": "reported",
    "when": "flags.debug",
    "cause": "A cause.",
    "fix": "A fix.",
    "sources": ["https://example.org/a"],
}

pytestmark = without_sanitizers


def database(commands):
    return {"compile_commands.json": json.dumps([{"directory": ".", "command": command} for command in commands])}


def chain(length):
    return {"a.rsp": "@2.rsp", **{f"{n}.rsp": f"@{n + 1}.rsp" if n < length else "-g" for n in range(2, length + 1)}}


def node(addition):
    return {"node.json": '{"schema_version": 1, "system": {}, ' + addition + "}"}


def values(count):
    """So many of them are members of one object that a search for each would pass the cap on time."""
    members = ",".join(f'"{n}": 0' for n in range(200_000))
    return node(f'"x": {{{members}}}, "y": [{"0," * (count - 200_006)}0]')


def rule(**changes):
    return {"site/a.toml": "".join(f"{key} = {json.dumps(value)}\n" for key, value in {**RULE, **changes}.items())}


def padded(files, size):
    return {path: text.ljust(size) for path, text in files.items()}


def architectures(count):
    return {"a.rsp": "-fsycl-targets=" + ",".join(f"nvidia_gpu_sm_{n + 10}" for n in range(count))}


# The question, the limit, the files for a given size, and words of the refusal.
LIMITS = {
    "response file": (
        COMMAND,
        16 * MIB,
        lambda size: {"a.rsp": f"{'x' * 125}.o " * (MIB // 8) + " " * (size - 16 * MIB)},
        "16 MiB",
    ),
    "response files together": (
        COMMAND,
        16 * MIB,
        lambda size: {"a.rsp": "@b @b".ljust(size - 14 * MIB), "b": " " * 7 * MIB},
        "16 MiB",
    ),
    "response files": (COMMAND, 1000, chain, "1000 files"),
    "words": (COMMAND, 10**6, lambda count: {"a.rsp": "a " * count}, "1,000,000 words"),
    "targets": (COMMAND, 256, architectures, "256 targets"),
    "known flags": (COMMAND, 32768 - len("-fsycl"), lambda size: {"a.rsp": "-std=".ljust(size, "x")}, "32 KiB"),
    "configurations": (
        BUILD,
        2000,
        lambda count: database(f"icpx -fsycl --cuda-path=/{n} -c a.cpp" for n in range(count)),
        "2000 distinct",
    ),
    "links": (
        BUILD,
        2000,
        lambda count: database(["icpx -fsycl -c a.cpp", *(f"icpx -fsycl -std={n} a.o -o app" for n in range(count))]),
        "2000 distinct",
    ),
    "link.txt": (
        BUILD,
        16 * MIB,
        lambda size: {
            **database(["icpx -c a.cpp -o CMakeFiles/a.dir/a.o"]),
            "CMakeFiles/a.dir/link.txt": "icpx CMakeFiles/a.dir/a.o -o a".ljust(size),
        },
        "16 MiB",
    ),
    "snapshot": (NODE, 16 * MIB, lambda size: padded(node('"x": 0'), size), "16 MiB"),
    "list of a snapshot": (NODE, 5000, lambda count: node(f'"compilers": [{",".join(["{}"] * count)}]'), "5000"),
    "devices": (NODE, 1024, lambda count: node(f'"devices": [{",".join(["{}"] * count)}]'), "1024"),
    "text": (NODE, 131072, lambda size: node(f'"host": "{"x" * size}"'), "131072 bytes"),
    "values": (NODE, 10**6, values, "1,000,000 values"),
    "nesting": (NODE, 32, lambda depth: node('"x": ' + "[" * (depth - 1) + "]" * (depth - 1)), "32 levels"),
    "waiver file": ("--no-probe", MIB, lambda size: {".syclcheck.toml": "#" * size}, "1 MiB"),
    "waivers": (
        "--no-probe",
        1000,
        lambda count: {".syclcheck.toml": '[[waive]]\nrule = "cuda-arch-removed"\nreason = "So."\n' * count},
        "1000 entries",
    ),
    "rule file": (SITE, MIB, lambda size: padded(rule(), size), "1 MiB"),
    "text of a rule": (SITE, 8192, lambda size: rule(when=("not " * 2040 + "flags.debug").ljust(size)), "8 KiB"),
}


@pytest.mark.parametrize("name", LIMITS)
def test_at_a_limit_and_past_it(box, name):
    question, limit, files_of, words = LIMITS[name]
    assert_limit(lambda size: capped(box, question, files_of(size)), limit, words)


def bundle(count):
    documents = [{"body": RULE, "source": "a"}] * count
    digest = hashlib.sha256(json.dumps(documents, separators=(",", ":"), sort_keys=True).encode()).hexdigest()
    return {"k.json": json.dumps({"schema_version": 1, "sha256": digest, "documents": documents})}


SMALL_BUT_ENDLESS = {
    "dotted key": ("--no-probe", lambda: {".syclcheck.toml": ENDLESS_KEY}, "32 levels"),
    "dotted header": (SITE, lambda: {"site/a.toml": "[" + "\"a\" . 'b'." * 90_000 + "a]"}, "32 levels"),
    "inline tables": (SITE, lambda: {"site/a.toml": "a=" + f"{{{'a.' * 31}a=" * 250 + "1" + "}" * 250}, "32 levels"),
    "negations": (SITE, lambda: rule(when="not " * 200_000 + "flags.debug"), "8 KiB"),
    "long id": (SITE, lambda: rule(id="a" * 8000), "80 characters"),
    "ninja variables": (BUILD, lambda: {**database(["icpx -c a.cpp"]), "build.ninja": DOUBLING}, "expand past"),
    "pairs": (
        BUILD,
        lambda: database(f"icpx -std={n} {step}" for n in range(1000) for step in ("-c a.cpp", "a.o -o app")),
        "20,000 distinct pairs",
    ),
    "rule files": (SITE, lambda: {f"site/{n}.toml": "" for n in range(10_001)}, "10,000 files"),
    "bundled files": ("--no-probe --knowledge k.json", lambda: bundle(10_001), "10000 entries"),
}


@pytest.mark.parametrize("name", SMALL_BUT_ENDLESS)
def test_a_small_input_cannot_take_all_memory_or_time(box, name):
    question, files, words = SMALL_BUT_ENDLESS[name]
    result = capped(box, question, files())
    assert (result.returncode, words in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize(
    ("question", "path", "words"),
    [
        (COMMAND, "a.rsp", "16 MiB"),
        (BUILD, "build.ninja", "1024 MiB"),
        (NODE, "node.json", "16 MiB"),
        ("--no-probe", ".syclcheck.toml", "1 MiB"),
        (SITE, "site/a.toml", "1 MiB"),
        ("--no-probe --knowledge k.json", "k.json", "32 MiB"),
        ("rules update k.json", "k.json", "32 MiB"),
    ],
)
def test_a_huge_file_is_refused_without_being_read(box, question, path, words):
    os.truncate(box.write(path), 1024 * MIB + 1)
    result = capped(box, question, database(["icpx -c a.cpp"]))
    assert (result.returncode, path in result.stderr, words in result.stderr) == (2, True, True), result.stderr


def test_waits(box):
    assert_limit(lambda seconds: capped(box, f"--no-probe --timeout {seconds}", {}), 3600, "3600 seconds")
    assert "86400" in box.refusal("verify --deadline 86401 -- icpx -fsycl a.cpp")


def test_a_daemons_answer(box, web_server):
    verdict = json.dumps({**box.verdict("--no-probe"), "more": ["x" * 1020] * (255 * 1024)}).encode()

    def run(size, memory=800 * MIB):
        web_server.replies["/v1/verdict"] = (200, {}, verdict.ljust(size))
        return capped(box, f"--no-probe --server {web_server.url}", {}, memory)

    assert_limit(run, 256 * MIB, "256 MiB")
    starved = run(256 * MIB, memory=400 * MIB)
    assert (starved.returncode, starved.stderr) == (2, "syclcheck: there is not enough memory\n")
