"""Rebuilds the adapter and its calibration."""

import argparse
import random
from pathlib import Path

from rich.progress import track

from keepword.core.models import load_words
from keepword.memory.readings import Readings
from training.calibrate import calibrate
from training.corpus import read_corpus
from training.families import read_examples
from training.planting import with_planted
from training.rows import held_out_domains, pad, rows_of
from training.screen import fit_screen, with_risks
from training.tune import tune
from training.words import tune_words

BASE_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument(
        "--corpus", type=Path, help="a folder of labelled JSON Lines; rows of the split `train` are added"
    )
    parser.add_argument("--base", default=BASE_MODEL, help="a DeBERTa-v3 NLI cross-encoder")
    parser.add_argument("--start", type=Path, help="carry on from this adapter")
    parser.add_argument("--passes", type=int, default=3, help="0 keeps the adapter in --out, and fits the rest")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent.parent / "judge/adapter")
    args = parser.parse_args()

    rng = random.Random(0)
    written = [*read_examples(), *(read_corpus(args.corpus) if args.corpus else ())]
    examples = list(pad(list(with_planted(written, rng)), rng))
    held_out = held_out_domains(examples)
    args.out.mkdir(parents=True, exist_ok=True)
    tune_words([example for example in written if example.domain not in held_out], args.out, rng)
    readings = Readings(load_words(args.out, None))
    rows = [
        row
        for number, example in enumerate(track(examples, "Reading"))
        for row in rows_of(number, example, example.domain in held_out, readings)
    ]
    fit_screen(rows, args.out)
    rows = with_risks(rows, args.out)
    if args.passes:
        tune(args.base, rows, args.out, args.passes, rng, args.start)
    calibrate(args.base, args.out, examples, rows)


if __name__ == "__main__":
    main()
