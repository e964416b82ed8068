"""Checks each fenced block of Markdown pages. Usage: check_snippets.py SALTUS PAGE...

sal       A whole model, which must run to its end. One whose first line is `# NAME.sal` is
          kept under that name for the page's later blocks.
console   Each `$ saltus ...` is run, and must print the lines under it. `...` stands for any
          text in a line. With no lines under it, it must succeed.
cpp, python, cmake
          It must stand, spacing aside, in a file under examples/ or tests/. A comment of just
          `...` stands for lines left out.
sh, text  Set-up commands, and what is no code. These are not run.

A page works in a folder of its own, which holds examples/ and the CSV files from there.
"""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
SOURCES = {"cpp": "*.[ch]pp", "python": "*.py", "cmake": "CMakeLists.txt"}


def run(saltus: Path, arguments: list[str], folder: Path) -> tuple[int, str]:
    done = subprocess.run(
        [saltus, *arguments], cwd=folder, capture_output=True, text=True, check=False
    )
    return done.returncode, done.stdout + done.stderr


def model_faults(saltus: Path, block: str, folder: Path) -> Iterator[str]:
    named = re.match(r"# (\w+\.sal)\b", block)
    name = named[1] if named else "model.sal"
    (folder / name).write_text(block, encoding="utf-8")
    status, output = run(saltus, ["run", name], folder)
    if status != 0:
        yield output


def console_faults(saltus: Path, block: str, folder: Path) -> Iterator[str]:
    before, *sessions = re.split(r"^\$ (?:saltus|\./run)\b", block, flags=re.MULTILINE)
    if before or not sessions:
        yield "a console block starts with '$ saltus'"
    for session in sessions:
        command, *lines = session.strip().splitlines()
        status, output = run(saltus, shlex.split(command, comments=True), folder)
        if status != 0 and not lines:
            yield output
        for line in lines:
            parts = (re.escape(" ".join(part.split())) for part in line.split("..."))
            if not re.search(".*".join(parts), re.sub(" +", " ", output)):
                yield f"'{command}' does not print '{line}', but:\n{output}"
                break


def source_faults(language: str, block: str) -> Iterator[str]:
    parts = re.split(r"^ *(?://|#) \.\.\.$", block, flags=re.MULTILINE)
    wanted = ["".join(part.split()) for part in parts]
    for folder in ("examples", "tests"):
        for file in (ROOT / folder).rglob(SOURCES[language]):
            source = "".join(file.read_text(encoding="utf-8").split())
            if all(part in source for part in wanted):
                return
    yield "no file under examples/ or tests/ holds this code"


def block_faults(saltus: Path, language: str, block: str, folder: Path) -> Iterator[str]:
    if language == "sal":
        yield from model_faults(saltus, block, folder)
    elif language == "console":
        yield from console_faults(saltus, block, folder)
    elif language in SOURCES:
        yield from source_faults(language, block)
    elif language not in ("sh", "text"):
        yield "mark the block as sal, console, cpp, python, cmake, sh or text"


def page_faults(saltus: Path, page: Path) -> Iterator[str]:
    text = page.read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(ROOT / "examples", folder / "examples")
        for data in (ROOT / "examples").glob("*.csv"):
            shutil.copy(data, folder)
        for fence in FENCE.finditer(text):
            line = text.count("\n", 0, fence.start()) + 1
            for fault in block_faults(saltus, fence[1], fence[2], folder):
                yield f"{page}:{line}: {fault}"


def main() -> int:
    saltus = Path(sys.argv[1]).resolve()
    faults = [fault for page in sys.argv[2:] for fault in page_faults(saltus, Path(page))]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
