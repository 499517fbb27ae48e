"""What programs can rely on: the names that a build has, and its JSON answers on a made-up machine."""

import json
import re
import shutil
import subprocess

from made_up_fleet import BUILD_SM_80, Fleet, snapshot
from running_daemon import SYCLCHECKD, wait_for
from sandbox import NVPTX, ROOT, settle

BROKEN = f"icpx {NVPTX} a.cpp"
WORKING = "nvcc -arch=sm_80 a.cu"
# A program with the head of a CUDA fat binary, and one empty cubin for sm_80.
PROGRAM = """[[gnu::section(".nv_fatbin"), gnu::used]] const unsigned code[22] = {
    0xba55ed50, 0x100001, 72, 0, 0x1010002, 64, 8, 0, 0, 0, 0x10007, 80};
int main() {}"""
LOGS = {
    "cause": "Intel(R) oneAPI DPC++/C++ Compiler 2025.3.2 (2025.3.2.20260112)\n"
    "ptxas fatal   : Value 'sm_50' is not defined for option 'gpu-name'\n",
    "symptom": "clang++: error: ptxas command failed with exit code 254\n",
    "mystery": "frobnicate: error: the widget is sad\n",
}


def flags_in(help_text):
    lines = re.findall(r"^  (-\S+)", help_text, re.MULTILINE)
    return {flag for line in lines for flag in re.findall(r"-[\w-]+", line)}


def list_names(box, daemon):
    """Lines of the form `kind name`."""
    names = {f"rule {rule['id']}" for rule in json.loads(box.run("rules --format json").stdout)["rules"]}
    facts = re.findall(r"^ *(\w+\.[\w.]+) +(\w+)", box.run("rules --facts").stdout, re.MULTILINE)
    names |= {f"fact {name} {kind}" for name, kind in facts}
    manual = box.run("--help").stdout
    for subcommand in ["", *re.findall(r"^  (\w+)  ", manual.partition("Subcommands:")[2], re.MULTILINE)]:
        flags = flags_in(box.run(f"{subcommand} --help").stdout)
        names |= {" ".join(f"syclcheck {subcommand} {flag}".split()) for flag in flags}
    names |= {f"assume {key}" for key in re.search("Keys: (.*)", manual)[1].split(", ")}
    names |= {f"syclcheckd {flag}" for flag in flags_in(subprocess.check_output([SYCLCHECKD, "--help"], text=True))}

    api = daemon.ask("/openapi.json").json
    for path, operations in api["paths"].items():
        shared = operations.pop("parameters", [])
        for method, operation in operations.items():
            names.add(f"route {method.upper()} {path}")
            for given in shared + operation.get("parameters", []):
                parameter = api["components"]["parameters"].get(given.get("$ref", "").rpartition("/")[2], given)
                names.add(f"parameter {method.upper()} {path} {parameter['name']}")
    names |= {f"metric {line}" for line in re.findall("^# TYPE (syclcheck.*)", daemon.ask("/metrics").text, re.M)}
    for document in ("request", "report", "rule", "table"):
        schema = json.loads((ROOT / f"schemas/{document}.schema.json").read_text())
        names |= {f"field-of-{document} {field}" for field in schema["properties"]}

    module = (ROOT / "cmake/SyclCheck.cmake").read_text()
    for function, keywords in re.findall(r"^function\((sycl\w+)\)\s+cmake_parse_arguments\(.*? (\".*)", module, re.M):
        names |= {f"cmake {function} {keyword}" for keyword in re.findall(r"\w+", keywords)}
    return names


class Interview:
    """Asks each question, and keeps `answers`: the exit status or HTTP status, and the document, by question."""

    def __init__(self, box, start, web_server):
        self.box, self.web_server, self.answers = box, web_server, {}
        box.nvptx_machine("12.4.131")
        box.cuda("opt/cuda-13", "13.0.88")
        web_server.replies["/hook"] = (204, {}, b"")
        shutil.copytree(ROOT / "tests/formats", box.work, dirs_exist_ok=True)
        self.fleet = Fleet(box, start, box.work / "fleet.sqlite", None)
        self.fleet.start("--rules", "site-1", "--webhook", f"{web_server.url}/hook")
        self.daemon = self.fleet.daemon

    def ask_the_program(self):
        box = self.box
        box.write("good.json", json.dumps(snapshot()))
        box.write("bad.json", json.dumps(snapshot("13.0.88", "470.82")))
        commands = [f"icpx {NVPTX} -c a.cpp", "icpx -fsycl a.o -o app"]
        box.write("compile_commands.json", json.dumps([{"file": "a.cpp", "command": line} for line in commands]))
        box.write("main.cpp", PROGRAM)
        subprocess.run(["g++", "main.cpp"], cwd=box.work, check=True)
        box.write("bad-site/a.toml", "id =")
        for name, log in LOGS.items():
            box.write(f"{name}.log", log)
            self.run(f"explain --no-probe {name}.log")
        settle()
        for question in (
            "",
            f"-- {WORKING}",
            f"--snapshot bad.json -- {BROKEN}",
            f"--snapshot bad.json --ignore cuda-arch-removed -- {BROKEN}",
            f"--no-probe --strict -- {BROKEN} @missing.rsp",
            "--snapshot good.json -p .",
            f"--format sarif --snapshot bad.json -- {BROKEN}",
            "inspect --no-probe --assume device=sm_75 a.out",
            "inspect a.out",
            f"fix --snapshot bad.json -- {BROKEN}",
            "fix --verify -- nvcc -arch=sm_35 a.cu",
            f"verify -- {WORKING}",
            "configure --snapshot good.json",
            "matrix",
            f"probe -- {WORKING}",
            f"diff good.json bad.json -- {BROKEN}",
            "rules --rules site-1 site-cuda-retired",
            "rules test bad-site",
            "rules bundle --knowledge bundle-1.json",
            "rules update bundle-1.json",
        ):
            self.run(question)

    def ask_the_daemon(self):
        request = {"command": BROKEN, "snapshot": snapshot("13.0.88")}
        for route in ("verdict", "fix"):
            self.ask(f"POST /v1/{route}", request)
        self.ask("PUT /v1/verdict", {"argv": 1})
        self.ask("POST /v1/explain", LOGS["cause"])
        for route in ("verdict?command=icpx+a.cpp", "environment", "rules/site-cuda-retired", "matrix"):
            self.ask(f"GET /v1/{route}")
        self.ask("GET /healthz")

    def ask_the_fleet(self):
        for host in ("a", "b", "c"):
            self.fleet.report(host, labels={"Team": "ml"}, age=10)
        self.fleet.report("runner", pool="ci")
        self.ask("POST /v1/reports", {"host": "c", "snapshot": snapshot("13.0.88"), "commands": [BUILD_SM_80]})
        self.run("report --snapshot good.json --host d", "--server", self.daemon.url)
        self.answers["webhook"] = (200, json.loads(wait_for(lambda: self.web_server.seen)[0][2]))
        for route in (
            *("overview", "hosts?limit=3", "hosts/c", "hosts/c/history", "hosts/c/snapshot", "groups", "changes"),
            *("diff?from=c", "what-if?assume=cuda=13.0", "what-if?assume=cuda=12.4", "hosts/nobody"),
            f"capable?command={BUILD_SM_80.replace(' ', '+')}",
        ):
            self.ask(f"GET /v1/{route}")
        self.run("fleet hosts", "--server", self.daemon.url)

    def ask_as_administrator(self):
        self.ask("DELETE /v1/hosts/b")
        self.fleet.token = self.ask("POST /v1/tokens", {"name": "root", "role": "admin"})["token"]
        other = self.fleet.ask("/v1/tokens", {"name": "ci", "role": "report", "hosts": ["ci-*"]}).json
        self.ask("DELETE /v1/tokens/{}", None, other["id"])
        self.ask("GET /v1/tokens")
        self.answers["syclcheckd tokens"] = (0, json.loads(self.fleet.errand("tokens")))

    def run(self, question, *unrecorded):
        options, separator, command = f" {question}".partition(" -- ")
        form = "" if "--format" in options else "--format json"
        result = self.box.run(f"{options} {form} {' '.join(unrecorded)} {separator} {command}")
        assert result.stdout, result.stderr
        self.answers[f"syclcheck {question}".strip()] = (result.returncode, json.loads(result.stdout))

    def ask(self, question, body=None, operand=""):
        method, path = question.format(operand).split()
        answer = self.fleet.ask(path, body, method)
        self.answers[question] = (answer.status, answer.json)
        return answer.json
