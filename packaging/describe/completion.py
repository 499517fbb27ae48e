"""A program's completion for each shell. What follows `--` is another command, and is completed as one."""

import re
from shlex import quote

from help_text import Command, Option


def own_options(command: Command, program: Command) -> list[Option]:
    """A subcommand takes the program's options too."""
    return [option for option in command.options if option not in program.options]


def first_words(command: Command) -> list[str]:
    return [subcommand.name for subcommand in command.subcommands] + command.verbs


BASH = """\
_{name}() {{
  local cur prev words cword split index subcommand=
  _init_completion -s || return
  for ((index = 1; index < COMP_CWORD; index++)); do
    if [[ ${{COMP_WORDS[index]}} == -- ]]; then
      _command_offset $((index + 1))
      return
    fi
  done
  for ((index = 1; index < cword; index++)); do
    case ${{words[index]}} in
      {with_value}) ((++index)) ;;
      -*) ;;
      *) subcommand=${{subcommand:+$subcommand }}${{words[index]}} ;;
    esac
  done
  local offers=
  case "$subcommand $prev" in
{values}
    *)
      if [[ $cur == -* ]]; then
        offers={options}
        case "$subcommand " in
{more_options}
        esac
      else
        case $subcommand in
{words}
          *) _filedir ;;
        esac
      fi
      ;;
  esac
  mapfile -t -O "${{#COMPREPLY[@]}}" COMPREPLY < <(compgen -W "$offers" -- "$cur")
  [[ ${{COMPREPLY-}} != *= ]] || compopt -o nospace
}}
complete -F _{name} {name}
"""


def bash(program: Command) -> str:
    def names(options: list[Option]) -> str:
        return quote(" ".join(name for option in options for name in option.names))

    values, more_options, words, with_value = [], [], [], set()
    for command in [*program.subcommands, program]:
        scope = "" if command is program else command.name
        for option in command.options:
            if option.value:
                with_value.update(option.names)
                action = "_filedir" if option.takes_path else f"offers={quote(' '.join(option.choices))}"
                patterns = " | ".join(f"{scope}*' {name}'" for name in option.names)
                values.append(f"    {patterns}) {action} ;;")
        if scope:
            more_options.append(f"          '{scope} '*) offers+=' '{names(own_options(command, program))} ;;")
        if first_words(command):
            words.append(f"          '{scope}') offers={quote(' '.join(first_words(command)))} ;;")
    return BASH.format(
        name=program.name,
        with_value=" | ".join(sorted(with_value)),
        values="\n".join(values),
        options=names(program.options),
        more_options="\n".join(more_options),
        words="\n".join(words),
    )


ZSH = """\
#compdef {name}
local separator=${{words[(i)--]}}
if (( separator < CURRENT )); then
  shift $separator words
  (( CURRENT -= separator ))
  _normal
  return
fi
local curcontext=$curcontext state state_descr line
local -A opt_args
local -a options_of_all=(
  {options}
)
_arguments -C $options_of_all {arguments} && return
[[ $state == subcommand ]] || return
case $words[1] in
{subcommands}
esac
"""


def zsh_text(text: str) -> str:
    return re.sub(r"([][\\:`$\"])", r"\\\1", text)


def zsh_options(options: list[Option]) -> list[str]:
    specifications = []
    for option in options:
        suffix = "-S '' " if any(choice.endswith("=") for choice in option.choices) else ""
        action = f"{{compadd {suffix}{' '.join(option.choices)}}}" if option.choices else " "
        value = f":{zsh_text(option.value)}:{'_files' if option.takes_path else action}" if option.value else ""
        for name in option.names:
            joint = "=" if option.value and name.startswith("--") else ""
            specifications.append(quote(f"*{name}{joint}[{zsh_text(option.text)}]{value}"))
    return specifications


def zsh_arguments(command: Command) -> list[str]:
    if command.subcommands:
        names = " ".join(rf'{each.name}\:"{zsh_text(each.summary)}"' for each in command.subcommands)
        return [quote(f"1:subcommand:(({names}))"), "'*::argument:->subcommand'"]
    verbs = [quote(f"1:word:({' '.join(command.verbs)})")] if command.verbs else []
    return [*verbs, "'*:file:_files'"] if command.arguments else []


def zsh(program: Command) -> str:
    cases = []
    for command in program.subcommands:
        specifications = ["$options_of_all", *zsh_options(own_options(command, program)), *zsh_arguments(command)]
        cases.append(f"  {command.name}) _arguments " + " \\\n    ".join(specifications) + " ;;")
    return ZSH.format(
        name=program.name,
        options="\n  ".join(zsh_options(program.options)),
        arguments=" ".join(zsh_arguments(program)),
        subcommands="\n".join(cases),
    )


FISH = """\
function __{name}_in_command
    contains -- -- (commandline -opc)
end
function __{name}_complete_command
    set -l words (commandline -opc)
    set -e words[1..(contains -i -- -- $words)]
    complete -C (string join ' ' -- (string escape -- $words) (commandline -ct))
end
# Succeeds if the words so far, less the options and their values, match this pattern.
function __{name}_after -a pattern
    __{name}_in_command; and return 1
    set -l words (commandline -opc)
    set -l plain
    for index in (seq 2 (count $words))
        string match -q -- '-*' $words[$index]; or contains -- $words[(math $index - 1)] {with_value}
        or set -a plain $words[$index]
    end
    string match -qr -- "^($pattern)\\$" "$plain"
end
complete -c {name} -n __{name}_in_command -f -a '(__{name}_complete_command)'
"""


def fish(program: Command) -> str:
    def offer(after: str, *arguments: str) -> str:
        condition = quote(f'__{program.name}_after "{after}"')
        return f"complete -c {program.name} -n {condition} {' '.join(map(quote, arguments))}\n"

    lines, with_value = [], set()
    for command in [program, *program.subcommands]:
        scope = "" if command is program else command.name
        for option in own_options(command, program) if scope else program.options:
            arguments = [word for name in option.names for word in ("-l" if name[1] == "-" else "-s", name.lstrip("-"))]
            if option.value:
                with_value.update(option.names)
                arguments += ["-r", "-F"] if option.takes_path else ["-x", "-a", " ".join(option.choices)]
            lines.append(offer(f"{scope}( .*)?" if scope else ".*", *arguments, "-d", option.text))
        lines += [offer(scope, "-f", "-a", each.name, "-d", each.summary) for each in command.subcommands]
        lines += [offer(scope, "-f", "-a", verb) for verb in command.verbs]
    return FISH.format(name=program.name, with_value=" ".join(sorted(with_value))) + "".join(lines)
