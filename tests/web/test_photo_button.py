"""The camera button, on a tablet."""

from playwright.sync_api import expect

from tests.support.browser import TABLET, button, lay, page_at, press
from tests.support.card_photos import saved, simple_picture
from tests.support.classroom import eventually, serving


def take(page, rows):
    with page.expect_file_chooser() as opened:
        press(page, "Photo")
    assert opened.value.element.get_attribute("capture") == "environment"
    photo = saved(simple_picture(rows), "JPEG")
    opened.value.set_files({"name": "image.jpg", "mimeType": "image/jpeg", "buffer": photo})


def test_photographed_cards_are_laid_to_be_looked_over(browser, tmp_path):
    with (
        serving("ice-gate", tmp_path) as ready,
        page_at(browser, ready.pupil_link, **TABLET) as page,
    ):
        laid = page.locator("#rows [data-laid]")
        lay(page, "laser")
        take(page, [[100, 100, None, 102, 100]])
        expect(page.locator("#toast")).to_contain_text("Is a card hidden after card 2")
        expect(laid).to_have_count(1)
        take(page, [[100, 100, 102]])
        expect(page.locator("#toast")).to_contain_text("Look them over")
        expect(laid).to_have_count(3)
        expect(laid.last).to_have_accessible_name("Take back right, card 3")
        expect(button(page, "Photo")).not_to_have_attribute("aria-disabled", "true")
        press(page, "Undo that")
        expect(laid).to_have_count(1)


def test_nothing_else_changes_the_table_while_a_photo_is_read(browser, tmp_path):
    with (
        serving("ice-gate", tmp_path) as ready,
        page_at(browser, ready.pupil_link, **TABLET) as page,
    ):
        laid, held = page.locator("#rows [data-laid]"), []
        page.route("**/api/photo", lambda route: held.append(route))
        lay(page, "laser")
        take(page, [[100, 100, 102]])
        expect(button(page, "Reading...")).to_be_visible()
        page.evaluate("dispatchEvent(new Event('blur'))")
        button(page, "Clear").click()
        expect(page.locator("#toast")).to_contain_text("The photo is being read")
        expect(laid).to_have_count(1)
        eventually(lambda: page.wait_for_timeout(20) or held)[0].continue_()
        expect(laid).to_have_count(3)
