"""Text without labels: agent traces, manuals, source code, interface text and dictionary examples."""

import gzip
import html
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

TRACE_SUFFIXES = {".json", ".jsonl", ".ndjson", ".traj", ".sse", ".log", ".txt"}
# Skills are not traces, and the ReAct logs quote an encyclopedia, so they are full of real people.
LEFT_OUT = {"skills", "text-react"}


def strings(value: object, field: str = "") -> Iterator[tuple[str, str]]:
    """Each key and string with the key it is stored under, looking into JSON held in strings too."""
    if isinstance(value, dict):
        for key, child in value.items():
            yield "", key
            yield from strings(child, key)
    elif isinstance(value, list):
        for child in value:
            yield from strings(child, field)
    elif isinstance(value, str):
        try:
            inner = json.loads(value) if value.lstrip()[:1] in ("{", "[") else None
        except ValueError:
            inner = None
        yield from [(field, value)] if inner is None else strings(inner, field)


def trace_strings(traces: Path, held_out: bool) -> Iterator[tuple[str, str]]:
    """The fields and strings of the trace formats kept for training, or of the third that is held out."""
    for path in sorted(traces.glob("*/**/*")):
        folder = path.relative_to(traces).parts[0]
        if path.suffix not in TRACE_SUFFIXES or folder in LEFT_OUT or (zlib.crc32(folder.encode()) % 3 == 0) != held_out:
            continue
        text = path.read_text(encoding="utf-8", errors="replace")
        whole = list(strings(text))
        lines = (line.removeprefix("data:") for line in text.split("\n"))
        yield from whole if len(whole) > 1 else (pair for line in lines for pair in strings(line))


def paragraphs(text: str) -> list[str]:
    return [part.strip("\n") for part in re.split(r"\n\s*\n", text) if 10 < len(part) < 2000]


def gather(traces: Path, work: Path) -> Iterator[tuple[str, str]]:
    """Each text with the name of its source."""
    debian = work / "debian"
    lines = (line for _, text in trace_strings(traces, held_out=False) for line in text.split("\n"))
    yield from (("trace", line[:2000]) for line in dict.fromkeys(lines) if " " in line.strip() or line.istitle())
    for path in sorted(traces.glob("text-react/*")):
        yield from (("encyclopedia", part) for part in dict.fromkeys(re.split(r"\n|(?<=[a-z]{3}\.) ", path.read_text(encoding="utf-8"))) if part)
    for path in sorted([*traces.glob("skills/**/*.md"), *work.glob("modules/**/*.md*")]):
        yield from (("readme", part) for part in paragraphs(path.read_text(encoding="utf-8", errors="replace")))
    for path in sorted(debian.glob("usr/share/doc/python3.11/html/_sources/**/*.txt")):
        yield from (("python", part) for part in paragraphs(path.read_text(encoding="utf-8")))
    for path in sorted(debian.glob("usr/share/debian-reference/*.txt.gz")):
        text = gzip.decompress(path.read_bytes()).decode()
        yield from (("manual", " ".join(part.split())) for part in paragraphs(text))
    for language, step in ("zh-CN", 1), ("de", 3), ("en-US", 3):
        pages = sorted(debian.glob(f"usr/share/libreoffice/help/{language}/text/**/*.html"))[::step]
        parts = (part for page in pages for _, part in re.findall(r"(?s)<(p|h[1-4]) [^>]*>(.*?)</\1>", page.read_text(encoding="utf-8")))
        yield from (("manual", html.unescape(re.sub(r"<[^>]*>", "", part)).strip()) for part in dict.fromkeys(parts))
    django = debian / "usr/lib/python3/dist-packages/django"
    for path in sorted(django.rglob("*.py")):
        yield from (("code", part) for part in paragraphs(path.read_text(encoding="utf-8")))
    for path in sorted(django.rglob("*.po")):
        yield from (("interface", message) for message in re.findall(r'(?m)^msgstr "(.{8,})"$', path.read_text(encoding="utf-8")))
    for path in sorted(debian.glob("usr/share/wordnet/data.*")):
        yield from (("example", example) for example in re.findall(r'; "([^"]{12,})"', path.read_text(encoding="utf-8")))
