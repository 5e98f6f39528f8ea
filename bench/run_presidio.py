"""Runs Presidio's default analyzer and anonymizer on a sample of standard input.

It prints the bytes that they got through in two CPU seconds, and the seconds. Loading is
not timed. The text goes in pieces of 4,000 characters, since spaCy refuses a long one.
"""

import random
import sys
import time

import tldextract
from presidio_analyzer import AnalyzerEngine
from presidio_anonymizer import AnonymizerEngine

PIECE = 4000
SECONDS = 2.0


def main() -> None:
    # The email recognizer would download the public suffix list. This uses the packaged copy.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    analyzer, anonymizer = AnalyzerEngine(), AnonymizerEngine()

    def redact(piece: str) -> int:
        anonymizer.anonymize(piece, analyzer.analyze(piece, language="en"))
        return len(piece.encode())

    redact("Ann Lee is at ann@example.org.")  # recognizers load on first use
    text = sys.stdin.buffer.read().decode(errors="replace")
    offsets = list(range(0, len(text), PIECE))
    random.Random(1).shuffle(offsets)
    size, start = 0, time.process_time()
    for at in offsets:
        size += redact(text[at : at + PIECE])
        if time.process_time() - start >= SECONDS:
            break
    print(size, time.process_time() - start)


if __name__ == "__main__":
    main()
