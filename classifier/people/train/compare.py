"""Measures the people detector, and Presidio beside it, on the same text.

Each input is a file of labelled spans, or a folder of traces, of which the formats that
training holds out are read. A span counts as removed when every word of it is covered.
Words in spans of other types count neither way.
"""

import argparse
import json
import re
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from gather.prose import trace_strings

WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
TYPES = ("PERSON", "ADDRESS")

Range = tuple[int, int]  # in characters


@dataclass
class Text:
    text: str
    field: str
    role: str
    spans: list[tuple[str, Range]]


# A tool returns what it would remove from each text, and the CPU seconds it took.
Tool = Callable[[list[Text]], tuple[list[list[Range]], float]]


def in_characters(text: str, start: int, end: int) -> Range:
    data = text.encode()
    return len(data[:start].decode()), len(data[:end].decode())


def read(path: Path) -> list[Text]:
    if path.is_dir():
        return [Text(text.encode(errors="replace").decode(), field, "other", []) for field, text in trace_strings(path, held_out=True)]
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8-sig").split("\n") if line.strip()]
    return [Text(row["text"], "", "user", [(s["type"], in_characters(row["text"], s["start"], s["end"])) for s in row["spans"]]) for row in rows]


def traceveil(texts: list[Text]) -> tuple[list[list[Range]], float]:
    request = json.dumps([{"Text": t.text, "Field": t.field, "Role": t.role} for t in texts])
    done = subprocess.run(["go", "run", "./spans"], cwd=Path(__file__).parent, input=request, stdout=subprocess.PIPE, text=True, check=True)
    reply = json.loads(done.stdout)
    found = [[in_characters(t.text, f["Start"], f["End"]) for f in findings or []] for t, findings in zip(texts, reply["findings"], strict=True)]
    return found, reply["seconds"]


def presidio(model: str) -> Tool:
    """Presidio's batch analyzer, asked for persons and locations only. Loading is not timed."""
    from presidio_analyzer import AnalyzerEngine, BatchAnalyzerEngine
    from presidio_analyzer.nlp_engine import SpacyNlpEngine

    nlp = SpacyNlpEngine(models=[{"lang_code": "en", "model_name": model}])
    engine = BatchAnalyzerEngine(AnalyzerEngine(nlp_engine=nlp))

    def run(texts: list[Text]) -> tuple[list[list[Range]], float]:
        start = time.process_time()
        results = engine.analyze_iterator([t.text for t in texts], language="en", batch_size=64, entities=["PERSON", "LOCATION"])
        return [[(r.start, r.end) for r in result] for result in results], time.process_time() - start

    return run


def tally(t: Text, found: list[Range], show: bool) -> Counter[str]:
    removed = {at for start, end in found for at in range(start, end)}
    labelled = {at for _, (start, end) in t.spans for at in range(start, end)}
    counts: Counter[str] = Counter()

    def note(fault: str, start: int, end: int) -> None:
        if show:
            print(fault, t.field, repr(f"{t.text[max(0, start - 35) : start]}⟦{t.text[start:end]}⟧{t.text[end : end + 30]}"))

    for kind, (start, end) in t.spans:
        gone = all(word.start() in removed and word.end() - 1 in removed for word in WORD.finditer(t.text, start, end))
        counts.update({kind: 1, f"{kind} removed": gone})
        if kind in TYPES and not gone:
            note(f"missed, but for {[t.text[a:b] for a, b in found if a < end and start < b]}:", start, end)
    others = [word.start() for word in WORD.finditer(t.text) if word.start() not in labelled]
    counts.update(words=len(others), lost=sum(at in removed for at in others))
    for start, end in found:
        if labelled.isdisjoint(range(start, end)):
            note("lost", start, end)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path, nargs="+")
    parser.add_argument("--presidio", metavar="MODEL", help="also run Presidio, with this spaCy model's name or folder")
    parser.add_argument("--show", action="store_true", help="print each fault")
    args = parser.parse_args()
    tools: dict[str, Tool] = {"traceveil": traceveil}
    if args.presidio:
        tools["presidio"] = presidio(args.presidio)
    for path in args.inputs:
        texts = read(path)
        megabytes = sum(len(t.text.encode()) for t in texts) / 1e6
        for name, tool in tools.items():
            found, seconds = tool(texts)
            total: Counter[str] = Counter()
            for t, ranges in zip(texts, found, strict=True):
                total.update(tally(t, ranges, args.show))
            recall = "".join(f"{kind} {total[f'{kind} removed'] / total[kind]:.1%} of {total[kind]}, " for kind in TYPES if total[kind])
            print(f"{path.stem} ({megabytes:.2f} MB), {name}: {recall}other words kept {1 - total['lost'] / total['words']:.3%}, {megabytes / seconds:.3g} MB per CPU-second")


if __name__ == "__main__":
    main()
