"""Checks the manual: links lead somewhere, its code is tested, and it lists every setting."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("*/README.md"))]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def essence(code):
    """Layout, comments and includes may differ between a page and its file."""
    return re.sub(r"#include .*|(^|\s)(//|# ).*|\s", "", code)


def anchors_of(page):
    titles = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def problems(page, tested):
    text = page.read_text()
    for language, code in BLOCK.findall(text):
        if language in ("c", "cpp", "python", "cmake") and essence(code) not in tested:
            yield f"this code is in no file of test or examples:\n{code}"
    for link in re.findall(r"\]\(([^):]+)\)", re.sub(r"`[^`\n]*`", "", BLOCK.sub("", text))):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield f"the link {link} leads nowhere"


def unlisted_settings():
    """The plugins' names of this form are macros, and the test driver's have their own table."""
    listed = (ROOT / "docs/settings.md").read_text()
    for folder in ("src", "cli", "python"):
        for file in (ROOT / folder).rglob("*.[ch]pp"):
            if file.parent.name not in ("plugin", "ze_test_driver"):
                for name in re.findall(r'"((?:SPOKE|DPCTL)_\w+)"', file.read_text()):
                    if f"`{name}`" not in listed:
                        yield f"settings.md lacks {name}, which {file.name} reads"


def main():
    files = [file for folder in ("test", "examples") for file in (ROOT / folder).rglob("*")]
    sources = [file for file in files if file.suffix in (".c", ".cpp", ".py", ".test")]
    tested = "\0".join(essence(file.read_text(errors="replace")) for file in sources)
    found = [f"{page.name}: {problem}" for page in PAGES for problem in problems(page, tested)]
    found += unlisted_settings()
    print("\n".join(found))
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
