"""The replay page in headless Chromium. Without Chromium or Playwright, only its size is tested."""

import pytest

from plansearch.view.drawing import render
from plansearch.view.recording import MAX_EDGES
from plansearch.view.subject import Subject
from tests.view.samples import AWKWARD, AwkwardRoads, Roads, cafe, open_field, recorded, track

pytestmark = pytest.mark.slow

PIXELS = "() => (view.draw(player.time), picture.toDataURL())"
STROKES_OF_FRAME = """frame => {
    const pens = CanvasRenderingContext2D.prototype, stroke = pens.stroke;
    let count = 0;
    pens.stroke = () => count++;
    view.draw(frame);
    pens.stroke = stroke;
    return count;
}"""


def panel(page):
    return page.locator("#moment, #state, #g, #h, #f").all_text_contents()


def test_the_keyboard_steps_through_the_search_and_the_plan(visit):
    page = visit(recorded(Roads(), "astar"))
    page.keyboard.press("ArrowRight")
    assert panel(page) == ["Expansion 1", "S", "0", "0", "0"]
    assert page.locator("#successors tbody tr").all_text_contents()[-1] == "added to DD1∞∞"
    for key in ["ArrowRight"] * 4 + ["ArrowLeft"]:
        page.keyboard.press(key)
    assert panel(page) == ["Expansion 4", "A", "1", "4", "5"]
    assert page.locator("#successors tbody b").all_text_contents() == ["reopened"]
    page.keyboard.press("End")
    assert panel(page) == ["The plan: step 3 of 3", "G", "7", "0", "7"]
    page.keyboard.press("Home")
    assert panel(page)[0] == "Before the first step"


def test_the_mouse_scrubs_plays_and_pauses(visit):
    subject = recorded(track("bend"))
    page = visit(subject)
    opening = page.evaluate(PIXELS)
    page.click("#scrubber")
    assert panel(page)[0].startswith("Expansion")
    halfway = page.evaluate(PIXELS)
    page.uncheck("[name=frontier]")
    assert len({opening, halfway, page.evaluate(PIXELS)}) == 3
    page.click("#play")
    assert page.text_content("#play") == "Pause"
    page.keyboard.press("Space")
    assert page.text_content("#play") == "Play"
    page.select_option("#speed", "4")
    for button in ("#last", "#back", "#play"):
        page.click(button)
    page.get_by_text("Play", exact=True).wait_for()
    assert panel(page)[:3] == ["The plan: step 10 of 10", subject.domain.describe(subject.states[-1]), "10"]


def test_zooming_in_and_out_comes_back_to_the_same_picture(visit):
    page = visit(recorded(track("dead-end"), "gbf", "edist", max_expansions=800))
    page.keyboard.press("End")
    whole = page.evaluate(PIXELS)
    page.keyboard.press("+")
    assert page.evaluate(PIXELS) != whole
    page.click("#fit")
    page.wait_for_function("() => view.shot?.version === view.camera.version")
    assert page.evaluate(PIXELS) == whole


def test_users_text_stays_text(visit):
    page = visit(recorded(AwkwardRoads(), title=AWKWARD))
    page.keyboard.press("End")
    assert page.title() == page.text_content("h1") == AWKWARD
    assert page.text_content("#state") == "$_$ <b>&amp;G</script>"
    assert page.text_content("#action") == "reached by $a^$ </script>"


@pytest.mark.parametrize(
    ("make", "ending"),
    [
        (lambda: recorded(cafe(), "idastar", max_expansions=30), "Expansion 30"),
        (lambda: recorded(Roads(), "anytime"), "The plan: step 3 of 3"),
        (lambda: Subject(Roads()), "Before the first step"),
        (lambda: Subject(Roads(), range(1000)), "The plan: step 999 of 999"),
        (lambda: Subject(cafe(), [cafe().initial_state()]), "The plan has no steps"),
        (lambda: Subject(track("bend"), [((4, 5), (0, 0))] * 9000), "The plan: step 8,999 of 8,999"),
    ],
)
def test_odd_searches_play_to_their_end(visit, make, ending):
    page = visit(make())
    page.evaluate(
        "() => { for (let part = 0; part <= 7; part++) stopAt(LAST_FRAME * part / 7), view.draw(player.time); }"
    )
    assert panel(page)[0] == ending


def test_the_fullest_recording_is_under_10_megabytes_and_says_that_it_is_thinned():
    subject = recorded(open_field(200), "bf", max_expansions=7000)
    page = render(subject, "html")
    assert len(page) * MAX_EDGES / len(subject.recording.edges) < 10_000_000
    assert b"Thinned to 1 expansion in 2: 3,500 of 7,000." in page


def test_scrubbing_a_long_search_redraws_few_of_its_edges(visit):
    long_search = recorded(open_field(12), "bf", max_expansions=2000)
    page = visit(long_search)
    page.keyboard.press("End")
    page.evaluate("view.draw(player.time)")
    most = max(page.evaluate(STROKES_OF_FRAME, frame) for frame in (1900, 100, 1000))
    assert most < len(long_search.recording.edges) / 3
