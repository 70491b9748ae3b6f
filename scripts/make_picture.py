"""Makes the README's picture: the real page, stepped part-way through a simulated run.

Run it from the root, with the test extras and Chromium installed: python -m scripts.make_picture
"""

import tempfile
from pathlib import Path

from playwright.sync_api import expect

from robodrive.files.board import load_board
from robodrive.files.bundled import solution_path
from robodrive.files.program import load_program
from tests.support.browser import chromium, page_at
from tests.support.classroom import Client, serving

PICTURE = Path("docs/images/robodrive.png")
BOARD = "turtles/thaw-the-way"
PUPILS = 4


def main() -> None:
    (turn,) = load_board(BOARD).turns_of(load_program(solution_path(BOARD)))
    cards = [card.word for card in turn.lines[-1].cards]
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(BOARD, Path(folder)) as ready,
        chromium() as browser,
        page_at(browser, ready.teacher_link, device_scale_factor=1.25) as page,
    ):
        for tablet in range(PUPILS):
            pupil = Client(ready.pupil_link, tablet)
            pupil.lay("forward")
            pupil.act("hand-in")
        teacher = Client(ready.teacher_link)
        teacher.at_rest()
        teacher.lay(" ".join(cards))
        for played in range(1, cards.index("laser") + 1):
            teacher.act("step")
            lit = page.locator("#running .card").nth(played)
            expect(lit).to_have_attribute("aria-current", "step")
            expect(page.locator("#run")).to_be_enabled()
        page.wait_for_timeout(500)
        PICTURE.parent.mkdir(exist_ok=True)
        page.screenshot(path=PICTURE)
    print(f"Wrote {PICTURE}")


if __name__ == "__main__":
    main()
