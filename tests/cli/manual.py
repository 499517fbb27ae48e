"""The examples, links and anchors of README.md and docs/*.md, read from the pages as they stand."""

import re
import textwrap
from typing import NamedTuple

from sandbox import ROOT

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]
FENCED = r"^ *```(?P<language>\w*)\n(?P<fenced>(?s:.*?))^ *```$"
INDENTED = r"(?<=\n\n)(?P<indented>(?: {4}.*\n|\n(?= {4}))+)"
INLINE = r"`(?P<inline>[^`]+)`"
CODE = re.compile(f"{FENCED}|{INDENTED}|{INLINE}", re.MULTILINE)
PROMPT = re.compile(r"^\w*\$ +", re.MULTILINE)


class Example(NamedTuple):
    line: int
    language: str
    text: str
    shown: str = ""


def language_of(block):
    if re.match(r"\w+\(", block):
        return "cmake"
    return "toml" if re.match(r"[\w.]+ = ", block) else "sh"


def commands_in(block, line):
    """After prompts, the other lines are output. Without any, each line is a command, and a gap begins its remark."""
    if PROMPT.match(block):
        for part in re.split(r"^(?=\w*\$ )", block, flags=re.MULTILINE)[1:]:
            command, _, shown = re.sub(r" *\\\n *", " ", PROMPT.sub("", part)).partition("\n")
            yield Example(line, "sh", command, shown.strip())
            line += part.count("\n")
        return
    for part in re.findall(r"(?:.*\\\n)*.*\n", block):
        command = re.split(r"  +| #|^#", re.sub(r" *\\\n *", " ", part).strip())[0]
        if command:
            yield Example(line, "sh", command)
        line += part.count("\n")


def examples_of(page):
    """Each block, and each call in running text that is more than the name of a subcommand."""
    text = (ROOT / page).read_text()
    for match in CODE.finditer(text):
        line = text.count("\n", 0, match.start(match.lastgroup)) + 1
        code = textwrap.dedent(match[match.lastgroup])
        if match["inline"]:
            if re.match(r"syclcheckd?\s+(-|\S+\s+[^.])", code):
                yield Example(line, "sh", " ".join(code.split()))
        elif (language := match["language"] or language_of(code)) in ("sh", "bash", "console"):
            yield from commands_in(code, line)
        else:
            yield Example(line, language, code)


def table_of(page, heading):
    """The rows of the table whose first cell is `heading`, each cell as the pieces of code in it."""
    rows = re.search(rf"^\| {re.escape(heading)} \|.*\n.*\n((?:\|.*\n)+)", (ROOT / page).read_text(), re.MULTILINE)[1]
    return [[re.findall(INLINE, cell) for cell in row.split(" | ")] for row in rows.splitlines()]


def links_of(page):
    return re.findall(r"\]\(([^)\s]+)\)", CODE.sub("", (ROOT / page).read_text()))


def anchors_of(path):
    """As GitHub makes them from the headings."""
    prose = CODE.sub(lambda match: match["inline"] or "", path.read_text())
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]
