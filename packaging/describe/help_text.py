"""Reads what a program's --help says, as CLI11 lays it out."""

import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

HELP_COLUMN = 28


@dataclass
class Option:
    names: list[str]
    value: str  # What the help calls its value; empty for a flag.
    choices: list[str]
    text: str

    @property
    def takes_path(self) -> bool:
        return bool(re.search("FILE|DIR|PATH|WHICH", self.value))


@dataclass
class Command:
    name: str
    description: str
    usage: str
    footer: str
    arguments: list[tuple[str, str]]
    options: list[Option]
    verbs: list[str]  # The fixed words that its footer shows as a first argument.
    subcommands: list["Command"] = field(default_factory=list)

    @property
    def summary(self) -> str:
        return re.split(r"(?<=\.) |\n", self.description)[0].rstrip(".")


def rows(section: str) -> list[tuple[str, str]]:
    """A row's text starts at a fixed column, on the next line if its head reaches that far."""
    found: list[tuple[str, str]] = []
    for row in re.split(r"\n(?=  \S)", section):
        first, *rest = row.split("\n")
        is_long = first[HELP_COLUMN - 1 : HELP_COLUMN].strip() or rest
        head, text = (first, "") if is_long else (first[:HELP_COLUMN], first[HELP_COLUMN:])
        found.append((head.strip(), " ".join(" ".join([text, *rest]).split())))
    return found


def read_option(head: str, text: str) -> Option:
    names, _, value = re.sub(r" (\.\.\.|REQUIRED|(Excludes|Needs):.*)", "", head).partition(" ")
    choices: list[str] = []
    if declared := re.search(r"\{(.*)\}", value):
        value, choices = declared[1].replace(",", "|"), declared[1].split(",")
    elif listed := re.search(r"(?:^|: )((?:[a-z]+, )*[a-z]+ or [a-z]+)$", re.sub(r" \(.*?\)", "", text)):
        choices = re.split(", | or ", listed[1])
    elif keys := re.search(r"Keys: (.*)", text):
        choices = [f"{key}=" for key in keys[1].split(", ")]
    return Option(names.split(","), value, choices if value else [], text)


def read_verbs(footer: str, command: str) -> list[str]:
    """`command new-token NAME | revoke ID   what they do`, or the same after `...`, gives both words."""
    verbs = []
    for forms in re.findall(rf"^  (?:{command}|\.\.\.) (.*?)(?:  |$)", footer, re.MULTILINE):
        for form in forms.split(" | "):
            verbs += re.findall(r"^(?:--\S+ [A-Z]+ )*\[?([a-z][a-z-]*)", form)
    return verbs


def read_command(program: Path, *words: str) -> Command:
    text = subprocess.run([program, *words, "--help"], check=True, stdout=subprocess.PIPE, text=True).stdout
    description, usage, rest = re.split(r"^Usage: (.*)\n", text, maxsplit=1, flags=re.MULTILINE)
    section = re.compile(r"^(Positionals|Options|Subcommands):\n((?:  .*\n)+)", re.MULTILINE)
    sections = {title: rows(body.rstrip("\n")) for title, body in section.findall(rest)}
    footer = section.sub("", rest).strip("\n")
    return Command(
        name=words[-1] if words else program.name,
        description=description.strip("\n"),
        usage=usage,
        footer=footer,
        arguments=[(head.split()[0], text) for head, text in sections.get("Positionals", [])],
        options=[read_option(*row) for row in sections["Options"]],
        verbs=read_verbs(footer, " ".join([program.name, *words])) if "Positionals" in sections else [],
        subcommands=[read_command(program, *words, name) for name, _ in sections.get("Subcommands", [])],
    )
