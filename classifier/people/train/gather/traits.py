"""What each word is: a given name, a surname, an ordinary word, a place.

Lists cannot tell that "Obama" is a person and "Spotify" is not, and they call "Will" and
"Love" names without saying how likely that is. So classifiers are fitted to word vectors,
with the lists as noisy labels, and then rate every word that has a vector.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors import safe_open
from spacy.vocab import Vocab

from .pools import Pools, column, jieba_words

Level = tuple[str, str, int]
Matrix = NDArray[np.float32]

WORD = re.compile(r"[A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u02af\u1e00-\u1eff]{2,}")
MULTILINGUAL = "google-bert/bert-base-multilingual-cased"


class Vectors:
    """Word vectors, with words ranked by frequency."""

    def __init__(self, words: dict[str, int], matrix: Matrix) -> None:
        self.rank = {word: row for word, row in sorted(words.items(), key=lambda item: item[1]) if WORD.fullmatch(word)}
        self.matrix = matrix / (np.linalg.norm(matrix, axis=1, keepdims=True) + 1e-9)

    def rate(self, yes: set[str], no: set[str]) -> dict[str, float]:
        """Fits a balanced logistic regression, and returns its probability for each word."""
        known = [word for word in self.rank if (word in yes) != (word in no)]
        x = np.pad(self.matrix[[self.rank[word] for word in known]], ((0, 0), (0, 1)), constant_values=1)
        y = np.array([word in yes for word in known], dtype=np.float32)
        share = np.where(y == 1, 0.5 / y.mean(), 0.5 / (1 - y.mean())).astype(np.float32)
        w = np.zeros(x.shape[1], dtype=np.float32)
        for _ in range(7):  # Newton's method
            p = 1 / (1 + np.exp(-x @ w))
            curvature = (x.T * (share * p * (1 - p))) @ x + 0.3 * np.eye(len(w), dtype=np.float32)
            w -= np.linalg.solve(curvature, x.T @ (share * (p - y)) + 0.3 * w)
        p = 1 / (1 + np.exp(-(self.matrix @ w[:-1] + w[-1])))
        return {word: float(p[row]) for word, row in self.rank.items()}


def english_vectors(work: Path, version: str) -> Vectors:
    vocab = Vocab().from_disk(work / f"vectors-{version}/en_core_web_lg/en_core_web_lg-{version}/vocab", exclude=["lookups"])
    return Vectors({vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}, np.asarray(vocab.vectors.data))


def multilingual_vectors() -> Vectors:
    words = Path(hf_hub_download(MULTILINGUAL, "vocab.txt")).read_text(encoding="utf-8").split("\n")
    with safe_open(hf_hub_download(MULTILINGUAL, "model.safetensors"), "np") as file:
        return Vectors({word: row for row, word in enumerate(words)}, file.get_tensor("bert.embeddings.word_embeddings.weight"))


def words_in(pools: Pools, *prefixes: str) -> Counter[str]:
    """For each capitalised word, the number of pools that hold it."""
    chosen = (" ".join(values) for pool, values in sorted(pools.items()) if pool.startswith(prefixes))
    return Counter(word for text in chosen for word in sorted(set(WORD.findall(text))) if word[0].isupper())


def steps(value: float, *bounds: float) -> int:
    return sum(value >= bound for bound in bounds)


def latin(names: Path, work: Path, pools: Pools) -> Iterator[Level]:
    english, multilingual = english_vectors(work, "3.5.0"), multilingual_vectors()
    dictionary = {word for word in (work / "debian/usr/share/dict/american-english-large").read_text(encoding="utf-8").split() if word.islower() and word.isalpha()}
    german = {word for word in pools["german-noun"] if len(word) <= 12}
    given, surnames = words_in(pools, "given/"), words_in(pools, "surname/")
    listed = set(given) | set(surnames)
    towns = set(pools["town"] + pools["country"] + pools["state"] + pools["region"])
    foreign = {word for word in multilingual.rank if word.islower() and word not in dictionary and word.title() not in given}

    people = {word for word in listed - towns if word.lower() not in dictionary} | set(pools["given/common"][:200] + pools["surname/common"][:100])
    frequent = {word for word, rank in english.rank.items() if rank < 80_000 and word[0].isupper()}
    things = ({word.title() for word in dictionary | foreign} | german | towns | frequent) - listed | set(pools["country"])
    popular = set(pools["given/common"] + pools["surname/common"])
    personal = english.rate(people, things)
    for word, p in english_vectors(work, "3.8.0").rate(people, things).items():  # these ignore case
        if word in personal and (word.lower() not in dictionary or word not in popular):
            personal[word] = (personal[word] + p) / 2
    for word, p in multilingual.rate(people, things).items():
        personal[word] = (3 * personal.get(word, p) + p) / 4
    lower_personal = english.rate({word.lower() for word in people}, {word for word in dictionary if word.title() not in listed})
    placelike = english.rate(towns - listed, (things | people) - towns)

    rank = english.rank
    # Without these pools, the only words with a vector that training saw as names would be listed ones.
    unlisted = [word for word in rank if word.istitle() and len(word) > 3 and rank[word] < 330_000 and word not in listed and word not in towns and word.lower() not in dictionary]
    pools["given/rated"] = pools["surname/rated"] = [word for word in unlisted if personal[word] > 0.7]
    pools["rated-thing"] = [word for word in unlisted if personal[word] < 0.15]
    common_given = set(pools["given/common"] + pools["given/world"] + column(names / "ssa_top1000_first.tsv")[:1500]) - set(pools["city"]) | set(pools["given/common"][:300])
    common_surnames, known_surnames = set(pools["surname/common"] + pools["surname/world"]), set(pools["surname/us"][:20_000])
    cities = set(pools["city"] + pools["country"] + pools["state"])
    for word in [*rank, *multilingual.rank, *given, *surnames, *sorted(towns | german | dictionary)]:
        lower, title = word.lower(), word.title()
        if not WORD.fullmatch(word) or rank.get(word, 0) > 330_000 and title not in listed and word not in dictionary:
            continue
        if word[0].isupper() and word in personal and (not word.isupper() or title not in personal):
            yield lower, "personal", 1 + steps(personal[word], 0.08, 0.25, 0.45, 0.65, 0.82, 0.93)
        if word in given:
            yield lower, "given", 3 if word in common_given else 2 if given[word] > 2 else 1
        if word in surnames:
            yield lower, "surname", 3 if word in common_surnames else 2 if word in known_surnames or surnames[word] > 2 else 1
        if word in towns or word.istitle() and placelike.get(word, 0) > 0.9:
            yield lower, "place", 3 if word in cities and placelike.get(word, 0) > 0.7 else 2 if placelike.get(word, 0) > 0.8 else 1
        if word in foreign or word in german and personal.get(word, 0) < 0.5:
            yield lower, "foreign", 1
        if word.islower():
            proper = rank.get(title, 10**6) * 2.5 < rank.get(word, 10**6)
            named = proper and lower_personal.get(word, 1) > 0.5 and personal.get(title, 0) > 0.5
            if not named and (word in dictionary or not proper and rank.get(word, 10**6) < 120_000):
                yield lower, "common", 1 + steps(-rank.get(word, 10**6), -30_000, -4000) * (not proper)
        if word in listed and len(word) > 2 and personal.get(word, 0) > 0.6 and rank.get(word, 10**6) < (120_000 if word in given else 25_000):
            if rank[word] * 2.5 < rank.get(lower, 10**6) and lower_personal.get(lower, 1) > 0.5 and lower not in foreign:
                yield lower, "lone", 1


def chinese(debian: Path, pools: Pools) -> Iterator[Level]:
    for surname, count in sorted(Counter(pools["zh-surname"]).items()):
        yield surname[0], "surname", 1 + steps(count, 3, 15)
    given = Counter("".join(name[1:] for name in pools["zh-known-name"] + pools["zh-old-name"]) + "".join(pools["zh-given"]) * 20)
    for character, count in sorted(given.items()):
        yield character, "given", steps(count, 4, 30, 150)
    for word, count, tag in jieba_words(debian):
        if len(word) == 1:
            yield word, "common", steps(count, 500, 5000, 30_000)
        elif len(word) > 3 or count < (3 if len(word) == 2 else 10):
            continue
        elif tag == "ns":
            yield word, "place", 1 + steps(count, 30, 1000)
        elif tag.startswith("nr") and (count < 200 or len(word) == 3 or tag == "nrt"):
            yield word, "personal", len(word)
        else:
            yield word, "common", 1 + steps(count, 40, 600)


def gather(names: Path, work: Path, pools: Pools) -> list[Level]:
    """Levels in order of frequency. Of several levels for one trait, the first counts.

    It also adds the pools of words that the classifiers rated.
    """
    return list(dict.fromkeys([*latin(names, work, pools), *chinese(work / "debian", pools)]))
