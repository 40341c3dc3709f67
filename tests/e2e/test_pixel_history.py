"""Pixel history and overlays, against draws whose every fragment is known."""

from tests.e2e import debugging
from tests.e2e.debugging import colors, differing, history, numbers, serve

fates, fixed_fates = debugging.fates, debugging.fixed_fates
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
MAGENTA, YELLOW = (255, 0, 255), (255, 255, 0)


def results(events):
    return {draw: event.get("result") for draw, event in events.items()}


def overlay(server, draw, name):
    return colors(server, f"FD/GetFrameBufferImage.png?draw={draw}&overlay={name}")


def test_each_fate_is_named(fates):
    events = history(fates, 41, 87)
    assert results(events) == {1: "passed", 2: "passed", 3: "depth", 4: "stencil", 5: "scissor",
                               6: "culled", 7: "discarded", 8: "passed", 10: "clipped",
                               11: "passed"}
    assert not [warning.text for event in events.values() for warning in event.findall("Warning")]
    everything = "r g b a depth stencil"
    assert numbers(events[2].find("Before"), everything) == [0, 0, 0, 1, 1, 0]
    assert numbers(events[2].find("After"), everything) == [1, 0, 0, 1, 0.5, 1]
    assert numbers(events[3].find("Output"), "r g b a depth") == [0, 1, 0, 1, 0.75]
    assert events[3].find("After").attrib == events[3].find("Before").attrib
    assert differing(fates) == 0


def test_overlapping_fragments_are_told_apart(fates):
    event = history(fates, 41, 87)[8]
    fragments = event.findall("Fragment")
    assert [(one.get("result"), one.get("primitive"), one.get("face")) for one in fragments] == [
        ("passed", "1", "front"), ("depth", "1", "front"), ("passed", "1", "front")]
    for fragment, depth in zip(fragments, (0.25, 0.75, 0.125)):
        assert numbers(fragment.find("Output"), "r g depth") == [2, 0.2, depth]
    assert numbers(event.find("After"), "r g depth") == [1, 0.4, 0.125]


def test_history_follows_the_selected_draws_target(fates):
    events = history(fates, 1, 126, "&draw=14")
    assert results(events) == {13: "passed", 14: "passed"}
    assert numbers(events[14].find("After")) == [-2, 0.25, 300, 1]
    assert results(history(fates, 120, 2)) == {1: "passed"}


def test_fixed_function_history_leaves_lists_and_colours_alone(fixed_fates):
    events = history(fixed_fates, 40, 87)
    assert results(events) == {1: "passed", 2: "passed", 3: "alpha", 4: "passed"}
    assert numbers(events[3].find("Output")) == [0, 1, 0, 0.25]
    assert numbers(events[4].find("After"), "r g b depth") == [0, 0, 1, 0.25]
    assert numbers(history(fixed_fates, 66, 124)[6].find("After")) == [0, 0, 1, 1]
    assert overlay(fixed_fates, 4, "draw")[MAGENTA] == 256
    assert differing(fixed_fates) == 0


def test_multisampled_history_says_what_it_leaves_out(stillframe):
    server = serve(stillframe, "known_fragments", "--samples", "4")
    events = history(server, 41, 87)
    assert [results(events)[draw] for draw in (2, 3, 4)] == ["passed", "depth", "stencil"]
    assert "multisampled" in events[2].findtext("Warning")
    assert overlay(server, 3, "depth")[GREEN] == 3072


def test_what_does_not_exist_gets_the_range(fates):
    assert "x from 0 to 127" in fates.error("FD/PixelHistory.xml?x=128&y=0", 400)
    assert "one of: 0" in fates.error("FD/PixelHistory.xml?x=0&y=0&draw=2&output=3", 400)
    assert "0 to 15" in fates.error("FD/GetFrameBufferImage.png?draw=16&overlay=draw", 400)
    assert "wireframe" in fates.error("FD/GetFrameBufferImage.png?overlay=edges", 400)


def test_draw_overlay_shows_hidden_draws_too(fates):
    for draw in (3, 5, 6, 7):
        assert overlay(fates, draw, "Draw")[MAGENTA] == 4096
    assert overlay(fates, 1, "draw") == {MAGENTA: 128 * 128}
    picture = fates.image("FD/GetFrameBufferImage.png?draw=2&overlay=draw").convert("RGB")
    assert (picture.getpixel((63, 64)), picture.getpixel((63, 63))) == (MAGENTA, (0, 0, 0))


def test_wireframe_has_the_diagonal_but_no_inside(fates):
    picture = fates.image("FD/GetFrameBufferImage.png?draw=3&overlay=wireframe").convert("RGB")
    marked = {(x, y) for x in range(36, 92) for y in range(36, 92)
              if picture.getpixel((x, y)) == YELLOW}
    assert len(marked) >= 55 and all(abs(x - y) <= 1 for x, y in marked)


def test_depth_and_stencil_overlays_count_exactly(fates):
    def passed_and_failed(draw, test):
        counts = overlay(fates, draw, test)
        return counts.get(GREEN, 0), counts.get(RED, 0)
    assert passed_and_failed(3, "depth") == (3072, 1024)
    assert passed_and_failed(3, "stencil") == (4096, 0)
    assert passed_and_failed(4, "stencil") == (256, 512)
    assert passed_and_failed(4, "depth") == (768, 0)
    assert passed_and_failed(6, "depth") == (0, 0)
    assert differing(fates) == 0


def test_overdraw_counts_the_frame_so_far(fates):
    assert overlay(fates, 3, "overdraw") == {(0, 0, 0): 9216, BLUE: 6144, (0, 255, 255): 1024}
    assert overlay(fates, 8, "overdraw")[RED] == 64


def test_nan_shows_although_the_target_cannot_hold_it(fates):
    assert overlay(fates, 9, "nan")[RED] == 128
    assert all(red == green == blue for red, green, blue in overlay(fates, 8, "nan"))
