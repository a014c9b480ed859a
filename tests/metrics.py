"""Scores of a translation from sacreBLEU and NLTK, as JSON, for the tests to compare with.

Usage: metrics.py TOKENIZER TRANSLATION REFERENCE...

NLTK's NIST differs from mteval's where there are several references, so it is given only for one.
"""

import json
import sys
from pathlib import Path

from nltk.metrics.distance import edit_distance
from nltk.translate.nist_score import corpus_nist
from sacrebleu.metrics import BLEU, CHRF


def main() -> None:
    tokenizer, *paths = sys.argv[1:]
    system, *references = (Path(path).read_text("utf-8").split("\n")[:-1] for path in paths)
    bleu = BLEU(tokenize=tokenizer, force=True)
    scores = {
        "bleu": bleu.corpus_score(system, references).score,
        "chrf": CHRF().corpus_score(system, references).score,
    }
    if tokenizer == "13a" and len(references) == 1:
        ours = [bleu.tokenizer(line).split() for line in system]
        right = [bleu.tokenizer(line).split() for line in references[0]]
        scores["nist"] = corpus_nist([[words] for words in right], ours)
        scores["wer"] = 100 * sum(map(edit_distance, ours, right)) / sum(map(len, right))
    print(json.dumps(scores))


if __name__ == "__main__":
    main()
