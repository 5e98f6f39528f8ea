"""Collects the words and plain text that training needs, from installed packages.

Usage: python -m gather DATA WORK. It writes three files to WORK:

    pools.tsv    pool, value          what the grammar fills its slots with
    traits.tsv   word, trait, level   what the lexicon is built from
    prose.jsonl  {"source", "text"}   text without labels
"""

import json
import sys
from collections.abc import Iterable
from pathlib import Path

from . import pools, prose, traits


def write(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(line + "\n" for line in lines)


def main(data: Path, work: Path) -> None:
    names, debian = data / "pii/names", work / "debian"
    values = pools.gather(names, debian)
    levels = traits.gather(names, work, values)
    texts = prose.gather(data / "traces", work)
    write(work / "pools.tsv", (f"{pool}\t{json.dumps(value, ensure_ascii=False)}" for pool in sorted(values) for value in values[pool]))
    write(work / "traits.tsv", (f"{word}\t{trait}\t{level}" for word, trait, level in levels))
    write(work / "prose.jsonl", (json.dumps({"source": source, "text": text}, ensure_ascii=False) for source, text in texts))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
