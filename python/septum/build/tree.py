"""A folder that holds exactly the files and links described, and is touched only where it differs."""

import os
from pathlib import Path

from septum.build.stamp import write_if_changed


class Tree:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.entries: dict[str, str | Path] = {}

    def text(self, name: str, content: str) -> None:
        """The first entry of a name wins."""
        self.entries.setdefault(name, content)

    def link(self, name: str, target: Path) -> None:
        self.entries.setdefault(name, target)

    def write(self) -> list[Path]:
        self._remove_others()
        for name, entry in self.entries.items():
            if isinstance(entry, str):
                write_if_changed(self.folder / name, entry)
            else:
                write_link(self.folder / name, entry)
        return [self.folder / name for name in self.entries]

    def _remove_others(self) -> None:
        for parent, folders, files in os.walk(self.folder, topdown=False):
            is_cache = os.path.basename(parent) == "__pycache__"
            for name in (*folders, *files):
                path = Path(parent, name)
                meant = Path(parent).with_name(name.split(".")[0] + ".py") if is_cache else path
                if path.is_dir() and not path.is_symlink():
                    if not any(path.iterdir()):
                        path.rmdir()
                elif str(meant.relative_to(self.folder)) not in self.entries:
                    path.unlink()


def write_link(link: Path, target: Path) -> None:
    """Relative, so that the tree can be moved."""
    link.parent.mkdir(parents=True, exist_ok=True)
    destination = os.path.relpath(target.parent.resolve() / target.name, link.parent.resolve())
    if not link.is_symlink() or os.readlink(link) != destination:
        link.unlink(missing_ok=True)
        link.symlink_to(destination)
