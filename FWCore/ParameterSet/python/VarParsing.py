"""Options of a configuration, given on the command line as `name=value`."""

from __future__ import annotations

import os
import sys

from FWCore.Utilities.FileUtils import loadListFromFile, sectionNofTotal
from septum.errors import did_you_mean

from ._errors import missingAttribute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TRUTH = {
    **dict.fromkeys(("true", "t", "yes", "y", "on", "1"), True),
    **dict.fromkeys(("false", "f", "no", "n", "off", "0"), False),
}

# The name, default and meaning of each option; the default gives its type.
_MAX_EVENTS = ("maxEvents", -1, "Events to process; -1 for all")
_PRESETS: dict[str, list[tuple[str, Any, str]]] = {
    "analysis": [
        _MAX_EVENTS,
        ("inputFiles", [], "Files to read"),
        ("secondaryInputFiles", [], "Further files that hold the same events"),
        ("outputFile", "output.root", "File to write; its name gains the number of events and the tag"),
        ("secondaryOutputFile", "", "A second file to write"),
        ("filePrepend", "", "Text to put before the name of each input file"),
        ("tag", "", "Text to add to the name of the output file"),
        ("totalSections", 0, "Number of parts into which the list of input files is cut"),
        ("section", 0, "The part to process, from 1"),
    ],
    "standard": [
        _MAX_EVENTS,
        ("files", [], "Files to read"),
        ("secondaryFiles", [], "Further files that hold the same events"),
        ("output", "output.root", "File to write; its name gains the number of events"),
        ("secondaryOutput", "", "A second file to write"),
        ("storePrepend", "", "Text to put before each input file whose name starts with /store/"),
    ],
}
_PRESETS["python"] = _PRESETS["analysis"]


class _Option:
    def __init__(self, name: str, isList: bool, kind: str, info: str) -> None:
        self.name, self.isList, self.kind, self.info = name, isList, kind, info
        self.value: Any = [] if isList else None
        self.splitsAtCommas = self.clearsDefault = True
        self.takesTags = False

    def converted(self, value: Any) -> Any:
        text = str(value).strip()
        try:
            if self.kind == "bool":
                return _TRUTH[text.lower()]
            if self.kind == "int":
                return int(text, 0 if text.lstrip("+-")[1:2].isalpha() else 10)
            return float(text) if self.kind == "float" else str(value)
        except (KeyError, ValueError):
            raise RuntimeError(f"option '{self.name}' takes a value of type {self.kind}, not {value!r}") from None

    def take(self, value: Any) -> None:
        """A list gains the value, or its items; any other option becomes it."""
        if not self.isList:
            self.value = None if value is None else self.converted(value)
        elif isinstance(value, str):
            parts = [part.strip() for part in value.split(",")] if self.splitsAtCommas else [value]
            self.value += [self.converted(part) for part in parts if part]
        elif not hasattr(value, "__iter__"):
            self.value += [] if value is None else [self.converted(value)]
        elif value is not self.value:
            for item in value:
                self.take(item)


class VarParsing:
    class multiplicity:
        singleton, list = "singleton", "list"

    class varType:
        bool, int, float, string, tagString = "bool", "int", "float", "string", "tagString"

    def __init__(self, *presets: str) -> None:
        self._options: dict[str, _Option] = {}
        self._tags: list[tuple[str, str, str]] = []
        for preset in presets:
            if preset.lower() not in _PRESETS:
                raise RuntimeError(f"VarParsing takes one of {', '.join(_PRESETS)}, not '{preset}'")
            for name, default, info in _PRESETS[preset.lower()]:
                multiplicity = "list" if default == [] else "singleton"
                self.register(name, default, multiplicity, "int" if isinstance(default, int) else "string", info)
                self._options[name].takesTags = "output" in name.lower()
            self.setupTags(tag="numEvent%d", ifCond="maxEvents > 0", tagArg="maxEvents")
            if "tag" in self._options:
                self.setupTags(tag="%s", ifCond="tag", tagArg="tag")

    def register(
        self,
        name: str,
        default: Any = "",
        mult: str = "singleton",
        mytype: str = "int",
        info: str = "",
        *,
        noCommaSplit: bool = False,
        noDefaultClear: bool = False,
    ) -> None:
        if name in self._options or name.startswith("_") or hasattr(VarParsing, name):
            raise RuntimeError(f"the option '{name}' cannot be registered: the name is taken")
        if mult not in ("singleton", "list"):
            raise RuntimeError(f"option '{name}': {mult!r} is not one of VarParsing.multiplicity")
        option = self._options[name] = _Option(name, mult == "list", "", info)
        self.setType(name, mytype)
        option.splitsAtCommas, option.clearsDefault = not noCommaSplit, not noDefaultClear
        if option.isList:
            option.take(default)
        else:
            option.value = default

    def _option(self, name: str) -> _Option:
        if name not in self._options:
            known = did_you_mean(name, self._options) or f"; the options are {', '.join(self._options) or 'none'}"
            raise RuntimeError(f"there is no option '{name}'{known}")
        return self._options[name]

    def has_key(self, name: str) -> bool:
        return name in self._options

    def setType(self, name: str, mytype: str) -> None:
        if mytype not in ("bool", "int", "float", "string", "tagString"):
            raise RuntimeError(f"option '{name}': {mytype!r} is not one of VarParsing.varType")
        self._option(name).kind = mytype
        self._option(name).takesTags = mytype == "tagString"

    def setNoCommaSplit(self, name: str, value: bool = True) -> None:
        self._option(name).splitsAtCommas = not value

    def setNoDefaultClear(self, name: str, value: bool = True) -> None:
        self._option(name).clearsDefault = not value

    def setDefault(self, name: str, *values: Any) -> None:
        """Sets an option; a list keeps what it has and gains the values."""
        option = self._option(name)
        if not option.isList and len(values) != 1:
            raise RuntimeError(f"option '{name}' takes one value, not {len(values)}")
        for value in values:
            option.take(value)

    def clear(self, name: str) -> None:
        option = self._option(name)
        option.value = [] if option.isList else ""

    clearList = clear

    def loadFromFile(self, name: str, filename: str) -> None:
        if not self._option(name).isList:
            raise RuntimeError(f"option '{name}' is not a list, and so cannot be loaded from a file")
        self.setDefault(name, loadListFromFile(filename))

    def setupTags(self, *, tag: str, ifCond: str = "", tagArg: str = "") -> None:
        """Adds `tag % tagArg` to the output names if `ifCond`, an expression over the options, holds."""
        self._tags.append((tag, ifCond, tagArg))

    def _tagged(self, fileName: str) -> str:
        values = {name: option.value for name, option in self._options.items()}
        stem, extension = os.path.splitext(fileName)
        if not extension[1:].isalpha():
            stem, extension = fileName, ".root"
        for tag, condition, argument in self._tags:
            if not condition or eval(condition, values):
                stem += "_" + (tag % self._option(argument).value if argument else tag)
        return stem + extension

    def __getattr__(self, name: str) -> Any:
        options = self.__dict__.get("_options", {})
        if name not in options:
            raise missingAttribute("VarParsing", name, options)
        option = options[name]
        return self._tagged(option.value) if option.takesTags and option.value else option.value

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_"):
            self.__dict__[name] = value
        else:
            self.setDefault(name, value)

    def parseArguments(self) -> None:
        # Under a wrapper, the configuration file is not the first word.
        files = [place for place, word in enumerate(sys.argv) if word.endswith(".py") and "=" not in word]
        arguments = sys.argv[1 + (files[0] if files else 0) :]
        given: set[str] = set()
        for argument in arguments:
            if argument.lower() not in ("help", "--help", "-h", "print", "--print"):
                self._parse(argument, given)
        self._arrangeInputFiles()
        words = {argument.lower() for argument in arguments}
        if words & {"help", "--help", "-h"}:
            self.help()
        if words & {"print", "--print"}:
            print(self)

    def _parse(self, argument: str, given: set[str]) -> None:
        name, hasValue, value = argument.partition("=")
        stem, _, command = name.rpartition("_")
        if name in self._options or command.lower() not in ("load", "clear"):
            stem, command = name, ""
        option = self._option(stem)
        if command.lower() == "clear":
            self.clear(stem)
            given.discard(stem)
            return
        if not hasValue:
            raise RuntimeError(f"option '{stem}' needs a value: write {name}=VALUE, with no spaces")
        if not option.isList and stem in given:
            raise RuntimeError(f"option '{stem}' takes one value, but is given twice")
        if option.isList and option.clearsDefault and stem not in given:
            self.clear(stem)
        given.add(stem)
        if command:
            self.loadFromFile(stem, value)
        else:
            option.take(value)

    def _arrangeInputFiles(self) -> None:
        values = {name: option.value for name, option in self._options.items()}
        files, prefix, start = self._options.get("inputFiles"), values.get("filePrepend"), ""
        if files is None:
            files, prefix, start = self._options.get("files"), values.get("storePrepend"), "/store/"
        if files is None or not files.isList:
            return
        if values.get("totalSections") and "section" in values:
            files.value = sectionNofTotal(files.value, values["section"], values["totalSections"])
        if prefix:
            files.value = [prefix + name if name.startswith(start) else name for name in files.value]

    def help(self) -> None:
        print(f"Options are written name=value; a list also takes name=a,b, name_load=FILE and name_clear.\n{self}")
        sys.exit(0)

    def __str__(self) -> str:
        return "\n".join(
            f"  {name} = {getattr(self, name)!r}\n      ({'list of ' * option.isList}{option.kind}) {option.info}"
            for name, option in self._options.items()
        )
