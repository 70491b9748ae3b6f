"""How far a simulated rover strays in 1,000 random cards, with line sensing and without."""

import argparse
import statistics
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from robodrive.model.mat import Mat
from tests.support.trials import drift

CARDS = 1000
SEEDS = range(100, 110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--square-mm", type=float, default=Mat().square_mm)
    mat = Mat(parser.parse_args().square_mm)
    print(f"Simulated: {len(SEEDS)} seeds of {CARDS} cards, on {mat.square_mm:g} mm squares")
    met = True
    with ProcessPoolExecutor() as pool:
        for sensing in (True, False):
            for calibrated in (False, True):
                trial = partial(drift, cards=CARDS, calibrated=calibrated, sensing=sensing, mat=mat)
                runs = list(pool.map(trial, SEEDS))
                errors_mm = sorted(error for run in runs for error in run.errors_mm)
                p99_mm = errors_mm[int(0.99 * len(errors_mm))]
                strayed = sorted(len(run.errors_mm) for run in runs if run.left_its_square)
                print(
                    f"{'line sensing' if sensing else 'dead reckoning'}, "
                    f"{'after calibrate' if calibrated else 'uncalibrated'}: "
                    f"median {statistics.median(errors_mm):.1f} mm, 99 % within {p99_mm:.1f} mm, "
                    f"worst {errors_mm[-1]:.1f} mm; left its square in {len(strayed)} runs"
                    + (f", at cards {strayed}" if strayed else "")
                )
                if sensing:
                    met &= not strayed and (
                        not calibrated or (p99_mm <= 15 and errors_mm[-1] <= 30)
                    )
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
