"""Protein embeddings from ESM-2. This is the only module that needs PyTorch."""

import os
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from splicewise.errors import SplicewiseError

LONGEST_PIECE = 1022  # ESM-2 was trained on no more
BATCH_TOKENS = {"cuda": 1 << 16, "cpu": 1 << 11}
# Fitted models hold only for the weights that they saw, whatever the hub serves later.
REVISIONS = {"facebook/esm2_t12_35M_UR50D": "6fbf070e65b0b7291e7bbcd451118c216cff79d8"}


def locate(name: str) -> tuple[str, str]:
    """The folder or repository, and the revision, of `NAME` or `NAME@REVISION`.

    >>> locate("facebook/esm2_t6_8M_UR50D@c731040")
    ('facebook/esm2_t6_8M_UR50D', 'c731040')
    """
    repository, _, revision = (name, "", "") if os.path.isdir(name) else name.partition("@")
    return repository, revision or REVISIONS.get(repository, "main")


class Embedder:
    """An ESM-2 model, by its Hugging Face name or its folder, on a GPU if there is one."""

    def __init__(self, name: str, threads: int = 1) -> None:
        try:
            import torch
            import transformers
        except ImportError as error:
            raise SplicewiseError(
                f"ESM-2 needs {error.name}; install Splicewise with its extra, splicewise[esm]"
            ) from error
        torch.set_num_threads(threads)
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        source, revision = locate(name)
        try:
            tokenizer = transformers.EsmTokenizer.from_pretrained(source, revision=revision)
            model = transformers.EsmModel.from_pretrained(
                source, revision=revision, add_pooling_layer=False
            )
        except OSError as error:
            raise SplicewiseError(f"cannot load {name}: {str(error).splitlines()[0]}") from error
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.model = model.to(self.device).eval()
        vocabulary = tokenizer.get_vocab()
        self.tokens = np.array([vocabulary.get(chr(byte), vocabulary["X"]) for byte in range(256)])
        self.start, self.end, self.padding = (vocabulary[t] for t in ("<cls>", "<eos>", "<pad>"))

    def embed(self, sequences: Sequence[str]) -> NDArray[np.float16]:
        """For each protein, the mean of the last layer over its residues.

        A long protein is cut into equal pieces, and all its residues count alike.
        """
        pieces = [
            (row, self.tokens[piece])
            for row, text in enumerate(sequences)
            for piece in np.array_split(
                np.frombuffer(text.encode(), np.uint8), -(-len(text) // LONGEST_PIECE)
            )
        ]
        pieces.sort(key=lambda piece: -len(piece[1]))
        sums = np.zeros((len(sequences), self.model.config.hidden_size), np.float32)
        for batch in self._batches(pieces):
            rows, tokens = zip(*batch, strict=True)
            np.add.at(sums, list(rows), self._sums(tokens))
        lengths = np.array([len(text) for text in sequences])
        return (sums / lengths[:, None]).astype(np.float16)

    def _batches(self, longest_first: list) -> Iterator[list]:
        first = 0
        while first < len(longest_first):
            count = BATCH_TOKENS[self.device] // (len(longest_first[first][1]) + 2)
            yield longest_first[first : first + count]
            first += count

    def _sums(self, pieces: Sequence[NDArray]) -> NDArray:
        import torch

        padded = np.full((len(pieces), len(pieces[0]) + 2), self.padding)
        for row, piece in zip(padded, pieces, strict=True):
            row[: len(piece) + 2] = np.r_[self.start, piece, self.end]
        tokens = torch.from_numpy(padded).to(self.device)
        present = tokens != self.padding
        outside = (~present | (tokens == self.start) | (tokens == self.end))[..., None]
        with torch.inference_mode():
            last = self.model(tokens, attention_mask=present.long()).last_hidden_state
            return last.masked_fill(outside, 0).sum(dim=1).cpu().numpy()
