"""Times the built site: python -m tests.benchmarks.page [--against FOLDER] [--built FOLDER] [PART ...]."""

import argparse
import tempfile
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from app.publish.course import all_lessons
from tests.benchmarks import page_explore, page_start, page_tour, page_use
from tests.benchmarks.page_builds import FURTHER_ROUNDS, each_build, rechecked, side_by_side
from tests.site.hosting import built_site

SIDE_BY_SIDE = ["first", "repeat", "memory", "keys", "opening", "figures", "workbench"]
ALONE = ["panel", "explore"]  # the parts that can't measure another build beside this one


def rows(playwright, builds, wanted, routes, rounds):
    compared = partial(side_by_side, playwright, builds)
    each = partial(rechecked, playwright, builds, wanted=routes, rounds=rounds)
    in_turn = partial(page_use.opening_in_turn, routes=routes)
    parts = {
        "first": lambda: page_start.first_visits(playwright, builds),
        "repeat": lambda: page_start.repeat_visits(playwright, builds),
        "memory": lambda: page_tour.memory(playwright, builds),
        "keys": lambda: page_tour.keys(playwright, builds, routes, rounds),
        "opening": lambda: each(page_use.opening_from_home) + compared(in_turn, rounds + FURTHER_ROUNDS),
        "figures": lambda: each(page_use.figures),
        "workbench": lambda: compared(page_use.workbench, rounds=3),
        "panel": lambda: page_start.against_plain_panel(playwright, builds),
        "explore": lambda: each_build(playwright, builds[:1], lambda site: [*page_explore.explore(site)])[0],
    }
    for name in wanted:
        yield from parts[name]()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join([*SIDE_BY_SIDE, *ALONE]))
    parser.add_argument("--lessons", help="the routes, with commas between, for keys, opening and figures")
    parser.add_argument("--rounds", type=int, default=1, help="of those parts, before misses are rechecked")
    parser.add_argument("--against", type=Path, help="the built site of another commit")
    parser.add_argument("--built", type=Path, help="a built site to measure in place of this checkout's")
    given = parser.parse_args()
    wanted = given.parts or [*SIDE_BY_SIDE, *([] if given.against else ALONE)]
    routes = given.lessons.split(",") if given.lessons else [*all_lessons()]
    if unknown := set(wanted) - {*SIDE_BY_SIDE, *ALONE} or set(routes) - {*all_lessons()}:
        parser.error(f"there is no part or lesson called {unknown.pop()}")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        builds = [given.built or built_site(Path(scratch)), *filter(None, [given.against])]
        heads = [
            "Measure",
            "Result",
            *(["The other build", "Gain", "Over 10% worse"] if given.against else []),
        ]
        print(f"| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
        for row in rows(playwright, builds, wanted, routes, given.rounds):
            print(f"| {' | '.join(map(str, row))} |", flush=True)


if __name__ == "__main__":
    main()
