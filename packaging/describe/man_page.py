"""A program's man page."""

import re
from itertools import groupby

from help_text import Command

ESCAPES = str.maketrans({"\\": r"\e", "-": r"\-", "'": r"\(aq", "`": r"\(ga", "~": r"\(ti", "^": r"\(ha"})


def escaped(text: str) -> str:
    return r"\&" + text.translate(ESCAPES)


def prose(text: str) -> list[str]:
    """An indented line is a form of the command, and what follows a gap in it says what that does."""
    lines = []
    for paragraph in filter(None, text.split("\n\n")):
        for is_form, group in groupby(paragraph.split("\n"), lambda line: line.startswith(" ")):
            if not is_form:
                lines += [".PP", *map(escaped, group)]
                continue
            for line in group:
                form, *meaning = re.split("  +", line.strip(), maxsplit=1)
                lines += [".TP" if meaning else ".PP", rf"\fB{escaped(form)}\fR", *map(escaped, meaning)]
    return lines


def parameters(command: Command) -> list[str]:
    lines = []
    for name, text in command.arguments:
        lines += [".TP", rf"\fI{escaped(name)}\fR", escaped(text)]
    for option in command.options:
        value = rf" \fI{escaped(option.value)}\fR" if option.value else ""
        lines += [".TP", rf"\fB{escaped(', '.join(option.names))}\fR{value}", escaped(option.text)]
    return lines


def man_page(program: Command, version: str) -> str:
    lines = [f'.TH {program.name.upper()} 1 "" "{version}" "User Commands"', ".ad l", ".nh"]
    lines += [".SH NAME", rf"{program.name} \- {program.summary}", ".SH SYNOPSIS", escaped(program.usage)]
    lines += [".SH DESCRIPTION", *prose(program.description), *prose(program.footer)]
    lines += [".SH OPTIONS", *parameters(program)]
    if program.subcommands:
        lines.append(".SH SUBCOMMANDS")
    for command in program.subcommands:
        lines += [f".SS {escaped(command.usage)}", *prose(command.description), *parameters(command)]
        lines += prose(command.footer)
    other = "syclcheck" if program.name == "syclcheckd" else "syclcheckd"
    lines += [".SH SEE ALSO", f".BR {other} (1),", "and the manual in", ".I share/doc/syclcheck"]
    return "\n".join([*lines, "of the same installation.", ""])
