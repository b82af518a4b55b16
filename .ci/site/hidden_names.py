"""Prints the internal names that the C++ reference leaves out, given Doxygen's XML of all names.

Doxygen would also drop the members that a class inherits from a hidden base, such as `edm::Event::get`. So the internal
bases of public classes stay.
"""

import sys
from pathlib import Path
from xml.etree import ElementTree

INTERNAL = "septum::internal"


def hidden_names(folder: Path) -> set[str]:
    index = ElementTree.parse(folder / "index.xml").findall("compound")
    scopes = {each.attrib["refid"]: each for each in index if each.get("kind") not in ("file", "dir", "page")}
    shown = [key for key, scope in scopes.items() if not name_of(scope).startswith(INTERNAL)]
    for key in shown:
        bases = (base.get("refid", "") for base in ElementTree.parse(folder / f"{key}.xml").iter("basecompoundref"))
        shown += [base for base in bases if base in scopes and base not in shown]

    hidden, needed = set(), set()
    for key, scope in scopes.items():
        # A function, variable or alias can be hidden only by its bare name, and then in every scope.
        members = {name_of(member) for member in scope.findall("member")}
        if key in shown:
            needed |= {name_of(scope), *name_of(scope).split("::"), *members}
        else:
            hidden |= members if scope.get("kind") == "namespace" else {name_of(scope)}
    return {name for name in hidden - needed if not name.startswith("operator")}


def name_of(element: ElementTree.Element) -> str:
    """Without template arguments, so that it stands for the specializations too."""
    return element.findtext("name", "").partition("<")[0]


print(*sorted(hidden_names(Path(sys.argv[1]))))
