"""Each kind of file, as editors, Windows and CI systems save it: the same answer, or a refusal that names the cause."""

import json

import pytest
from made_up_fleet import snapshot
from running_daemon import refused_start
from sandbox import NVPTX, ROOT, rules_of
from test_explain import LOG, explain, prefixed

FORMATS = ROOT / "tests/formats"
CUDA_13 = "--no-probe --assume compiler=icpx@2025.3.2 --assume cuda=13.0"
BROKEN = f"icpx {NVPTX} a.cpp"
OBJECT = "CMakeFiles/app.dir/a.o"
DATABASE = json.dumps([{"directory": ".", "command": f"icpx -fsycl -o {OBJECT} -c a.cpp"}], indent=1)
NINJA = (
    f"# CMake\nrule CXX_LINKER\n  command = icpx $LIBS $in -o $out\nbuild app: CXX_LINKER {OBJECT}\n  LIBS = -lsycl\n"
)
SITE = "--no-probe --assume compiler=nvcc@12.2 --rules site -- nvcc a.cu"

# The file, its text, the question, and the rule that shows that it was read.
READ = {
    "response file": ("a.rsp", NVPTX.replace(" ", "\n"), f"{CUDA_13} -- icpx @a.rsp a.cpp", "cuda-arch-removed"),
    "database": ("b.json", DATABASE, f"{CUDA_13} -p b.json", "link-flags-assumed"),
    "build.ninja": ("build.ninja", NINJA, f"{CUDA_13} -p .", "link-without-fsycl"),
    "link.txt": (
        "CMakeFiles/app.dir/link.txt",
        f"icpx -lsycl {OBJECT} -o app\n",
        f"{CUDA_13} -p .",
        "link-without-fsycl",
    ),
    "snapshot": (
        "node.json",
        json.dumps(snapshot("13.0.88", "580.65"), indent=1),
        f"--snapshot node.json -- {BROKEN}",
        "cuda-arch-removed",
    ),
    "waivers": (".syclcheck.toml", (FORMATS / "waivers-1.toml").read_text(), f"{CUDA_13} -- {BROKEN}", "waived"),
    "site rule": ("site/A.TOML", (FORMATS / "site-1/site-cuda-retired.toml").read_text(), SITE, "site-cuda-retired"),
    "bundle": (
        "k.json",
        (FORMATS / "bundle-1.json").read_text(),
        "--no-probe --knowledge k.json -- nvcc -G a.cu",
        '"sample"',
    ),
}


@pytest.mark.parametrize("kind", READ)
def test_a_bom_crlf_and_empty_lines_change_nothing(box, kind):
    path, text, question, rule = READ[kind]
    box.write("compile_commands.json", DATABASE)
    box.write(path, text)
    clean = box.verdict(question)
    assert rule in json.dumps(clean["findings"])
    # With one, link.txt would name another program to CMake too.
    bom = "" if kind == "link.txt" else "\ufeff"
    for saved in (bom + text.replace("\n", "\r\n"), f"\r\n\n{text}\n\r\n", text.rstrip("\n")):
        box.write(path, saved)
        assert box.verdict(question) == clean


@pytest.mark.parametrize("kind", ["response file", "database", "snapshot", "waivers", "site rule", "bundle"])
def test_utf_16_is_refused_with_the_files_name(box, kind):
    path, text, question, _ = READ[kind]
    box.write(path, text.encode("utf-16"))
    refusal = box.refusal(question)
    assert (path in refusal, "UTF-8" in refusal.upper()) == (True, True), refusal


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("schema_version = 1", 'schema_version = "1"', "It must be: 1"),
        ('try_another = ["cuda"]', 'try_another = "cuda"', "It must be: array"),
        ('"error"', '"Error"', 'Valid values: ["error"'),
        (READ["site rule"][1], "# Soon.\n", "it is empty"),
    ],
    ids=["quoted number", "no list", "capital", "empty"],
)
def test_a_slip_in_a_rule_is_told_with_its_cure(box, old, new, message):
    box.write("site/a.toml", READ["site rule"][1].replace(old, new))
    assert message in box.refusal(SITE)


def test_a_rule_file_is_no_rule_folder(box):
    assert "name the folder that holds it" in box.refusal(f"--no-probe --rules {box.site_rule()}")


@pytest.mark.parametrize("written", [r"C:\dpcpp\bin\icx.exe", r'"C:\Program Files\bin\icx.exe"'])
def test_a_database_from_windows_keeps_its_backslashes(box, written):
    command = rf"{written} -DNAME=\"a -DOTHER=\" {NVPTX} -c C:\src\a.cpp"
    box.write("compile_commands.json", json.dumps([{"directory": "C:/build", "command": command}]))
    [configuration] = box.verdict(f"{CUDA_13} -p .")["configurations"]
    assert (configuration["command"][0], configuration["files"]) == (written.strip('"'), [r"C:\src\a.cpp"])
    assert configuration["build"] == "fails"


LOGS = {
    "buildkite": prefixed("\x1b_bk;t=1745322209921\a"),
    "journal": prefixed("Jul  8 16:39:29 node-1 build.sh[4711]: "),
    "ts": prefixed("Jul 18 16:39:29 "),
    "mpirun": prefixed("[1,0]<stderr>:"),
    "srun": prefixed("0: "),
    "utf-16 with colours": LOG.replace("fatal", "\x1b[31mfatal\x1b[0m").replace("\n", "\r\n").encode("utf-16"),
    **{
        f"pasted colours {sign!a}": LOG.replace("fatal", f"{sign}[1;31mfatal{sign}[0m{sign}[K")
        for sign in ("^[", "\u241b", "\ufffd")
    },
}


@pytest.mark.parametrize("form", LOGS)
def test_a_log_from_another_system(box, form):
    clean = explain(box, LOG)["findings"]
    assert explain(box, LOGS[form])["findings"] == clean != []


def test_what_only_looks_like_a_colour_code_stays(box):
    line = "frobnicate: error: ^[[:alpha:]] does not match \ufffd[3] or ^["
    assert explain(box, line)["log"]["first_error"][0]["text"] == line


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("--config", "probe_seconds = 5".encode("utf-16"), "utf-8"),
        ("--config", 'probe_seconds = "5"', "probe_seconds must be a whole number"),
        ("--config", "Probe_Seconds = 5", "Did you mean 'probe_seconds'"),
        ("--config", "probe-seconds = 5", "Did you mean 'probe_seconds'"),
        ("--config", 'data = "~/fleet"', "data begins with ~"),
        ("--config", 'rules = ["~/rules"]', "rules begins with ~"),
        ("--token-file", "0123456789abcdef".encode("utf-16"), "UTF-8"),
        ("--token-file", "SYCLCHECK_TOKEN: 0123456789abcdef", "one a line"),
        ("--token-file", "\r\n", "must hold tokens"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_the_daemon_names_what_is_wrong_with_its_files(box, option, text, message):
    box.write("saved", text)
    refusal = refused_start(box, "--listen", "127.0.0.1:0", option, "saved")
    assert ("saved" in refusal, message in refusal) == (True, True), refusal


def test_request_bodies(daemon):
    request = json.dumps({"command": BROKEN, "snapshot": snapshot("13.0.88", "580.65")}, indent=1)
    report = json.dumps({"host": "a", "commands": [BROKEN], "snapshot": snapshot("13.0.88", "580.65")}, indent=1)
    for route, text in (("/v1/verdict", request), ("/v1/fix", request), ("/v1/reports", report)):
        saved = "\ufeff" + text.replace("\n", "\r\n") + "\r\n"
        assert daemon.ask(route, saved.encode()).json["status"] == "incompatible"
        assert "UTF-8" in daemon.ask(route, text.encode("utf-16")).problem(400)["detail"]
    repeated = request.replace("{", '{"command": "g++ a.cpp", "probe": 1, "probe": false,', 1)
    assert rules_of(daemon.ask("/v1/verdict", repeated).json) == ["cuda-arch-removed"]
