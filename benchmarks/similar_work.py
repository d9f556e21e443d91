"""Rank planted copies in synthetic classes, and time the comparison.

python -m benchmarks.similar_work
"""

import time

from mdalab.grading.reports.similarity import find_similar_pairs
from tests.grading.reports.synthetic_answers import QUESTION, build_class


def main() -> None:
    print("submissions  classes  planted  listed  ranked first  other pairs  CPU s per class")
    for size, class_count in [(200, 20), (1000, 2)]:
        planted_count = listed_count = first_count = other_count = 0
        seconds = 0.0
        for seed in range(class_count):
            submissions, planted = build_class(size, seed)
            start = time.process_time()
            ranking = [pair.indices for pair in find_similar_pairs(submissions, QUESTION)]
            seconds += time.process_time() - start
            is_planted = [indices in planted for indices in ranking]
            planted_count += len(planted)
            listed_count += sum(is_planted)
            first_count += [*is_planted, False].index(False)  # above every independent pair
            other_count += is_planted.count(False)
        print(
            f"{size:11}{class_count:9}{planted_count:9}{listed_count:8}{first_count:14}"
            f"{other_count:13}{seconds / class_count:17.2f}"
        )


if __name__ == "__main__":
    main()
