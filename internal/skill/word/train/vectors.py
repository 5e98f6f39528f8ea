"""Prints each word of all-MiniLM-L6-v2's vocabulary with its meaning as 384 bits in hex.

The words come most frequent first. Each is embedded alone. The vectors are centred,
turned at random so that every axis carries as much, and cut down to their signs.
"""

import json
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download

MODEL = "Xenova/all-MiniLM-L6-v2"
BATCH = 512


def embed(vocabulary: dict[str, int], words: list[str]) -> np.ndarray:
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    ids = np.array([[vocabulary["[CLS]"], vocabulary[word], vocabulary["[SEP]"]] for word in words])
    batches = (ids[at : at + BATCH] for at in range(0, len(ids), BATCH))
    inputs = ({"input_ids": b, "attention_mask": np.ones_like(b), "token_type_ids": np.zeros_like(b)} for b in batches)
    return np.concatenate([session.run(None, batch)[0].mean(axis=1) for batch in inputs])


def main() -> None:
    vocabulary = json.loads(Path(hf_hub_download(MODEL, "tokenizer.json")).read_text())["model"]["vocab"]
    words = [word for word in sorted(vocabulary, key=vocabulary.get) if len(word) > 1 and word.isascii() and word.isalpha()]
    vectors = embed(vocabulary, words)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    turn, _ = np.linalg.qr(np.random.default_rng(0).standard_normal((384, 384)))
    for word, signs in zip(words, np.packbits(vectors @ turn > 0, axis=1)):
        print(word, signs.tobytes().hex())


if __name__ == "__main__":
    main()
