"""Hooks for MkDocs. The site has the repository's layout, so the same links work in both."""

import os
import re
import subprocess
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
LINK_TARGET = re.compile(r"(?<=\]\()[^):#\s]+")
GENERATED_REFERENCE = [{"C++ interface": "cpp/index.html"}, {"Python interface": "python.md"}]


def on_config(config: MkDocsConfig) -> None:
    """Makes the menu from the index's sections, each of which is a table of pages."""
    config.nav = [{"About": "README.md"}, {"The manual": "docs/index.md"}]
    for section in (ROOT / "docs/index.md").read_text("utf-8").split("\n## ")[1:]:
        entries = []
        for title, target in re.findall(r"^\| \[(.+?)\]\((.+?)\)", section, re.M):
            entries.append({title: os.path.normpath(f"docs/{target}")})
            if target == "api.md":
                entries += GENERATED_REFERENCE
        if entries:
            config.nav.append({section.splitlines()[0]: entries})


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Takes every Markdown file, whatever those link to, and the generated reference."""
    chosen = {file.src_uri: file for file in files if not Path(file.src_dir or "").is_relative_to(ROOT / "docs")}

    def add(name: str, source: Path) -> None:
        chosen[name] = File.generated(config, name, abs_src_path=str(source))

    for page in markdown_files():
        add(str(page.relative_to(ROOT)), page)
        for target in LINK_TARGET.findall(page.read_text("utf-8")):
            path = (page.parent / target).resolve()
            if not path.is_relative_to(ROOT):
                continue  # MkDocs reports it
            name = str(path.relative_to(ROOT))
            if is_source(path):
                text = f"# {name}\n\n````{path.suffix[1:]}\n{path.read_text('utf-8')}````\n"
                chosen[f"{name}.md"] = File.generated(config, f"{name}.md", content=text)
            elif path.is_file():
                add(name, path)

    for name in ("python.md", "wide.css"):
        add(name, HERE / name)
    scratch = Path(os.environ["SITE_SCRATCH"])
    for path in (scratch / "cpp").rglob("*.*"):
        add(str(path.relative_to(scratch)), path)
    return Files(chosen.values())


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    """Leads a link to a folder to its README, and a link to a source file to the page that shows it."""

    def on_site(target: re.Match[str]) -> str:
        path = (ROOT / page.file.src_uri).parent / target[0]
        if path.is_dir():
            return f"{target[0].rstrip('/')}/README.md"
        return f"{target[0]}.md" if is_source(path) else target[0]

    return LINK_TARGET.sub(on_site, markdown)


def markdown_files() -> list[Path]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "*.md", ":!.ci"]
    paths = [ROOT / name for name in subprocess.check_output(command, cwd=ROOT, text=True).splitlines()]
    return [path for path in paths if path.exists()]


def is_source(path: Path) -> bool:
    return path.is_file() and path.suffix not in (".md", ".svg", ".png")
