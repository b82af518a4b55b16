"""Writes the two sources of a package's dictionary. The build runs it, in a process of its own since it loads ROOT.

A fault in the user's files is a warning and leaves the dictionary empty: the package is of use without one.
"""

import argparse
import html
import importlib
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_REFERENCES = re.compile(r"edm::(Ref|Ptr|Association)")
_PORTABLE_PRODUCTS = ("PortableHostCollection<", "PortableHostObject<")
_TAG = re.compile(r"""<\s*(/?\w+)((?:"[^"]*"|'[^']*'|[^"'>])*)>""")
_ATTRIBUTE = re.compile(r"""(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")


def _warn(selection: Path, text: str) -> None:
    print(f"septum: warning: {selection}: {text}", file=sys.stderr)


def _read(selection: Path) -> str:
    return selection.read_text("utf-8-sig", "replace")


def _write_root_dictionary(options: argparse.Namespace) -> None:
    rootmap = options.library.with_suffix(".rootmap")
    clean = options.output.with_name(options.selection.name)  # genreflex takes no byte order mark
    clean.write_text(_read(options.selection), "utf-8")
    command = [options.genreflex, options.header, "-s", clean, "-o", options.output, *options.flags]
    command += ["--library", options.library, f"--rootmap={rootmap}", f"--rootmap-lib={options.library.name}"]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode != 0:
        _warn(options.selection, f"there will be no dictionary, since genreflex failed:\n{result.stderr}")
        for file in (options.output, rootmap, options.library.with_name(f"{options.library.stem}_rdict.pcm")):
            file.write_text("")
    for rule in re.findall(r"Unused class rule: (.*)", result.stderr):
        _warn(options.selection, f"classes.h does not define {rule}")


def _transient_members(selection: Path) -> Iterator[tuple[str, str]]:
    """Each class and member. The file need not be XML: its names may hold a bare `<`."""
    text = re.sub(r"<!--.*?-->", "", _read(selection), flags=re.DOTALL)
    # Older packages have such a rule for each portable collection, which is read without one here.
    if any("ROOTReadStreamer" not in rule for rule in re.split(r"<\s*(?:io)?read\b", text)[1:]):
        _warn(selection, "ioread rules are not supported in event files, and are ignored")
    owner = ""
    for tag, rest in _TAG.findall(text):
        values = {name: html.unescape(double or single) for name, double, single in _ATTRIBUTE.findall(rest)}
        if tag in ("class", "struct"):
            owner = values.get("name", "")
        elif tag == "field" and (values.get("transient") == "true" or values.get("persistent") == "false"):
            yield owner, values.get("name", "")


def _template_arguments(name: str) -> Iterator[str]:
    depth = start = 0
    for position, letter in enumerate(name):
        if depth == 1 and letter in ",>":
            yield name[start:position].strip()
        depth += (letter == "<") - (letter == ">")
        if depth == 1 and letter in "<,":
            start = position + 1


class _Describer:
    """Asks ROOT only for the names of bases and members. The compiler then supplies their types and places."""

    def __init__(self, options: argparse.Namespace) -> None:
        root: Any = importlib.import_module("ROOT")
        root.gErrorIgnoreLevel = root.kError
        self.root = root
        self.root.gInterpreter.SetClassAutoLoading(False)  # it would load the last build's dictionary
        for flag in options.flags:
            if flag.startswith("-I"):
                self.root.gInterpreter.AddIncludePath(flag[2:])
        macros = "".join(f"#define {flag[2:].replace('=', ' ', 1)}\n" for flag in options.flags if flag[:2] == "-D")
        if not self.root.gInterpreter.Declare(f'{macros}#include "{options.header}"'):
            _warn(options.selection, "there will be no dictionary, since ROOT cannot read classes.h")
        self.transient = {
            (found.GetName(), member)
            for name, member in _transient_members(options.selection)
            if (found := self._find(name))
        }
        self.entries: dict[str, list[str] | None] = {}

    def _find(self, name: str) -> Any:
        found = self.root.TClass.GetClass(name.removeprefix("const "), True, True)
        return found if found and found.HasInterpreterInfo() and found.Size() > 0 else None

    def add(self, name: str, is_listed: bool) -> None:
        found = self._find(name)
        if not found or (name := found.GetName()) in self.entries or _REFERENCES.match(name):
            return
        if name.startswith("edm::Wrapper<"):
            self.add(next(_template_arguments(name)), True)
        elif found.GetDataMember("septumExtent"):  # a layout, which only its collections store
            return
        elif name.startswith(_PORTABLE_PRODUCTS):
            self.entries[name] = None
            if name.startswith("PortableHostObject<"):
                self.add(next(_template_arguments(name)), False)
        elif found.Property() & self.root.kIsDefinedInStd or name.startswith(("edm::", "ROOT::VecOps::RVec<")):
            if is_listed:
                self.entries[name] = None
            for argument in _template_arguments(name):
                self.add(argument, False)
        elif not found.Property() & self.root.kIsUnion:
            self.entries[name] = []  # first, since a member may lead back to it
            self.entries[name] = list(self._members(found))

    def _members(self, found: Any) -> Iterator[str]:
        for base in found.GetListOfBases():
            if base.Property() & self.root.kIsVirtualBase:
                yield 'members.push_back(dictionaryMember<VirtualBase>("base", 0));'
            elif base.GetName() != "TObject":  # its bits say where the object lay in memory
                self.add(base.GetName(), False)
                yield f"members.push_back(dictionaryBase<T, {base.GetName()}>());"
        for member in found.GetListOfDataMembers():
            name = member.GetName()
            is_transient = not member.IsPersistent() or (found.GetName(), name) in self.transient
            if not name.isidentifier():
                yield 'members.push_back(dictionaryMember<UnnamedMember>("member", 0));'
            elif not is_transient and not member.Property() & self.root.kIsStatic:
                self.add(member.GetTrueTypeName(), False)
                yield f"SEPTUM_DICTIONARY_MEMBER({name});"


def _write_structures(options: argparse.Namespace) -> None:
    rootmap = options.library.with_suffix(".rootmap").read_text("utf-8")
    entries: dict[str, list[str] | None] = {}
    if names := re.findall(r"^class (.*)", rootmap, re.MULTILINE):
        describer = _Describer(options)
        for name in names:
            describer.add(name, True)
        entries = describer.entries
    lines = [f'#include "{options.header}"'] if entries else []
    lines += ["#include <RtypesCore.h>", '#include "FWCore/Framework/interface/detail/Dictionary.h"']
    # ROOT leaves `std::` out of names. A user's class may be named like one of ours, so those are qualified.
    lines += ["using namespace std;", "namespace septum_dictionary {"]
    lines += [f"using septum::internal::{name};" for name in ("dictionaryBase", "dictionaryMember")]
    lines += ["namespace {", "using namespace septum::internal::unstorable;"]
    for number, (name, members) in enumerate(entries.items()):
        lister = ""
        if members is not None:
            lister = f"&list{number}<{name}>"
            lines += ["template <class T>", f"void list{number}(std::vector<septum::internal::Member>& members) {{"]
            lines += [*members, "}"]
        lines.append(f"septum::internal::DictionaryEntry<{name}> const entry{number}{{{lister}}};")
    registration = f'septum::internal::dictionaryCategory, "{options.library.stem[3:]}", {{nullptr, nullptr, ""}}'
    lines += [f"septum::internal::PluginRegistration const registration{{{registration}}};", "}", "}", ""]
    options.output.write_text("\n".join(lines), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("part", choices=("root", "structures"))
    for name in ("genreflex", "header", "selection", "library", "output"):
        parser.add_argument(name, type=Path)
    parser.add_argument("flags", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    # ROOT's interpreter runs the compiler to find the standard headers.
    os.environ.pop("LD_LIBRARY_PATH", None)  # where it would find the last build's declarations
    os.environ["PATH"] = f"{options.genreflex.parent}{os.pathsep}{os.environ.get('PATH', '')}"
    (_write_root_dictionary if options.part == "root" else _write_structures)(options)


if __name__ == "__main__":
    main()
