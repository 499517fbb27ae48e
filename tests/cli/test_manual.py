"""The manual's examples, read from its pages and run. One that is neither known nor left out for a reason fails."""

import re
import shutil
import tomllib

import pytest
from cmake_project import flat
from made_up_fleet import snapshot
from manual import PAGES, anchors_of, examples_of, links_of, table_of
from manual_reader import COMMAND, Reader
from sandbox import ROOT, SYCLCHECK
from test_cmake import CAUSE, SYCL, make_project

CMAKE = {f"{page}:{one.line}": one.text for page in PAGES for one in examples_of(page) if one.language == "cmake"}
LEFT_OUT = {
    r"scripts/(quickstart|test|sanitize|fuzz)\b|build-address/": "builds syclcheck, or needs another build of it",
    r"python3 bench/lab": "downloads toolchains",
    r"docker ": "needs a Docker engine",
    r"systemctl ": "needs systemd, and changes the system",
    r"install -m 755 slurm-prolog |Prolog=": "changes Slurm's settings; test_ci_snippets.py runs the prolog itself",
}
# These meet the made-up machine's faults, or its lack of ROCm. Every other example must end with 0.
STATUSES = {
    r"syclcheck -- icpx -fsycl -fsycl-targets=nvptx64": 1,
    r"(make 2>&1 \| )?syclcheck explain($| build.log| \[OPTIONS\])": 1,
    r"syclcheck explain -- make": 2,
    r"syclcheck --run-on node.json -- icpx -fsycl -fsycl-targets=nvidia": 1,
    r"syclcheck configure .*device=gfx90a": 1,
}
# What a few lines of a rule or a table lack to be a whole file.
TABLE = """schema_version = 1
id = "site-part"
title = "A part"
sources = ["https://example.org/part"]
"""
RULE = f"""{TABLE}severity = "error"
stage = "build"
evidence = "reported"
when = "flags.debug"
cause = "A cause."
fix = "A fix."
"""


def first_match(table, command, default=None):
    return next((value for pattern, value in table.items() if re.match(pattern, command)), default)


def is_shown(shown, output):
    """The output begins as shown, however it is wrapped; `...` stands for anything."""
    pieces = (re.escape(" ".join(piece.split())) for piece in re.split(r"^\.\.\.$", shown, flags=re.MULTILINE))
    return re.match(".*".join(pieces), " ".join(output.split()))


def load_toml(box, text):
    """A whole rule stays in `site`, for the page's commands."""
    content = tomllib.loads(text)
    if "id" in content:
        box.write(f"site/{content['id']}.toml", text)
        result = box.run("rules test site")
    elif "waive" in content:
        box.write(".syclcheck.toml", text)
        result = box.run("--no-probe --assume compiler=icpx@2025.3")
    else:
        box.write("part/site-part.toml", (TABLE if "columns" in content else RULE) + text)
        result = box.run("--no-probe --assume compiler=icpx@2025.3 --rules part")
    assert (result.returncode, result.stderr, "notice:" in result.stdout) == (0, "", False), (text, result.stdout)


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples_of(page))])
def test_the_examples_of_a_page(page, nvidia, start, certificate, request):
    nvidia.env.pop("CUDA_VISIBLE_DEVICES")
    nvidia.env["SSL_CERT_FILE"] = str(certificate[0])
    reader = Reader(nvidia, start, lambda: request.getfixturevalue("postgres").new_database())
    examples = list(examples_of(page))
    assert {example.language for example in examples} <= {"sh", "toml", "cmake"}
    for example in examples:
        if example.language == "toml":
            load_toml(nvidia, example.text)
    for line, language, command, shown in examples:
        if language != "sh" or first_match(LEFT_OUT, command):
            continue
        if command.startswith("curl") and not shutil.which("curl"):
            pytest.skip("needs curl")
        status, output = reader.type_in(command)
        place = f"{page}:{line}: {command}\n{output}"
        assert status == first_match(STATUSES, command, 0) and is_shown(shown, output), place
        # A report that only waits ends with 0 too.
        assert "syclcheck report " not in command or "Reported" in output, place


@pytest.mark.parametrize("place", CMAKE)
def test_a_cmake_example_stops_a_broken_toolchain(box, installed, place):
    text = CMAKE[place]
    assert not re.search(r"(?<!file)://", text), "a foreign address"
    project = make_project(box, shutil.which("cmake"))
    head = "cmake_minimum_required(VERSION 3.20)\nproject(app CXX)\nadd_executable(app main.cpp)\n"
    box.write(project.source / "CMakeLists.txt", head + SYCL + text)
    result = project.configure(
        f"-DCMAKE_PREFIX_PATH={installed}",
        f"-DFETCHCONTENT_SOURCE_DIR_SYCLCHECK={ROOT}",
        f"-DSYCLCHECK_EXECUTABLE={SYCLCHECK}",
    )
    assert result.returncode != 0 and CAUSE in flat(result), result.stdout


def test_the_examples_of_assume(box):
    for keys, examples in table_of("docs/cli.md", "Key of `--assume`"):
        for key in keys:
            for value in examples or ["12.1"]:
                result = box.run(f"--no-probe --assume {key}={value}")
                assert result.returncode in (0, 1), result.stderr


def test_the_fleets_questions(sqlite_fleet, box):
    sqlite_fleet.report("one", age=3 * 86400)
    sqlite_fleet.report("one", snapshot(cuda="13.0.88"))
    fleet = f"fleet --server {sqlite_fleet.daemon.url}"
    for _, questions, _, _ in table_of("docs/fleet.md", "Question"):
        for question in questions:
            words = re.sub(r"[][]", "", re.sub("NAME|OTHER", "one", question)).replace("COMMAND", COMMAND)
            result = box.run(f"{fleet} {words}")
            assert (result.returncode, result.stderr) == (0, ""), question


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings(page):
    for link in links_of(page):
        if not link.startswith("https://"):
            file, _, anchor = link.partition("#")
            target = (ROOT / page).parent / file if file else ROOT / page
            assert target.exists() and (not anchor or anchor in anchors_of(target)), link


def test_the_readme_names_every_page():
    assert set(PAGES[1:]) - set(links_of("README.md")) == set()
