"""The fitting command."""

import argparse
import json
import sys
from pathlib import Path

from blitzcam.datasets.art.library import open_library
from blitzcam.datasets.evaluation.cache import cached_trial
from blitzcam.datasets.evaluation.reliability import write_plot
from blitzcam.game.errors import BlitzcamError
from blitzcam.models.calibration.fitting import Example, fit
from blitzcam.models.calibration.samples import Sample, lessons_of, samples_of
from blitzcam.vision.inference.calibration import FILE_NAME
from blitzcam.vision.inference.nets import models_folder
from blitzcam.vision.inference.runtime import SHIPPED

TRIALS = {
    "round": 70,
    "mixed": 400,
    "purple": 8,
    "stamped": 16,
    "tight": 4,
    "slid": 12,
    "covered": 4,
    "leftovers": 16,
    "taught": 30,
    "any-deck": 16,
    "published": 16,
    "borderless": 16,
    "part-taught": 12,
    "slid-taught": 40,
    "seamless": 24,
    "teaching": 100,
    "ribbon-up": 200,
    "ribbon-down": 90,
    "ribbon-taught": 90,
    "centre": 40,
    "ligretto": 16,
    "whole-table": 120,
}
"""How many of each kind. The hard kinds are more than their share of real rounds, since the errors are there."""
FIRST_SEED = 1000
"""Clear of the seeds that the evaluation reports from."""


def main() -> int:
    summary = f"Fit the photo pipeline's probabilities, and write {FILE_NAME} beside the nets in use."
    parser = argparse.ArgumentParser("python -m blitzcam.models.calibration", description=summary)
    parser.add_argument("--art", type=Path, help="a folder with cards/, tables/ and hands/")
    parser.add_argument("--fonts", type=Path, help="a folder with gothic/ and round/")
    parser.add_argument("--out", type=Path, default=Path("runs/evaluation"), help="for the trials and the plot")
    options = parser.parse_args()
    try:
        library = open_library(options.art, options.fonts, held_out=True)
        file, plot = models_folder() / FILE_NAME, options.out / "reliability-of-the-fit.svg"
        # The trials are first read with the shipped weights, since the folder's own may be for other features.
        file.write_bytes((SHIPPED / FILE_NAME).read_bytes())
        samples: list[Sample] = []
        lessons: list[Example] = []
        for kind, count in TRIALS.items():
            print(f"Reading {count} trials of {kind}", file=sys.stderr)
            for seed in range(FIRST_SEED, FIRST_SEED + count):
                trial = cached_trial(options.out / "trials", kind, seed, library)
                samples += samples_of(trial)
                lessons += lessons_of(trial)
        calibration, predictions = fit(samples, lessons)
        file.write_text(json.dumps(calibration, indent=2) + "\n", encoding="utf-8")
        write_plot(plot, predictions)
    except (BlitzcamError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    print(f"Fitted on {len(samples)} photos. Wrote {file} and {plot}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
