"""Prints diary.csv: an invented diary of 30 patients over two weeks, with some days skipped."""

import datetime
import random

FIRST_DAY = datetime.date(2024, 3, 4)
# So that the first day is like any other.
DAYS_UNRECORDED = 20


def main() -> None:
    draw = random.Random(1)
    lines = ["patient,date,age,stress,sleep,pain"]
    for patient in range(1, 31):
        age, stress, sleep, pain = draw.randint(25, 75), 5.0, 7.0, 4.0
        for day in range(-DAYS_UNRECORDED, 14):
            pain = 5 + 0.4 * pain - 0.6 * sleep + 0.04 * age + draw.gauss(0, 0.7)
            stress = 2 + 0.6 * stress + draw.gauss(0, 1)
            sleep = 9 - 0.4 * stress + draw.gauss(0, 0.6)
            if day >= 0 and draw.random() > 0.05:
                date = FIRST_DAY + datetime.timedelta(days=day)
                lines.append(f"p{patient:02},{date},{age},{stress:.1f},{sleep:.1f},{pain:.1f}")
    print("\n".join(lines))


if __name__ == "__main__":
    main()
