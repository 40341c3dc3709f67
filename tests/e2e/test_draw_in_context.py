"""What the window shows around a draw: parts of a picture, faulted values, and live objects."""

import pytest

from tests.e2e import debugging, faithful, vulkan
from tests.e2e.direct3d import scene
from tests.e2e.harness import program

RED, GREEN, GREY, BLACK = (255, 0, 0), (0, 255, 0), (102, 102, 102), (0, 0, 0)
SQUARES = {(40, 40, 40), (56, 56, 56)}


@pytest.fixture(scope="module")
def passes(module_stillframe):
    return debugging.serve(module_stillframe, "labelled_passes")


def colors(server, draw, overlay):
    return debugging.colors(server, f"FD/GetFrameBufferImage.png?draw={draw}&overlay={overlay}")


def counts(server):
    reply = server.xml("LiveObjects.xml")
    return int(reply.findtext("Frame")), {
        one.get("kind"): (int(one.get("count")), int(one.get("bytes", -1)))
        for one in reply.findall("Objects")}


def test_a_draw_and_a_pass_alone(passes):
    # The sign is there before it is drawn: the frame before has left it.
    whole = {RED: 64 * 128, GREEN: 32 * 64, GREY: 64 * 128 - 32 * 64}
    assert colors(passes, 2, "none") == whole
    assert colors(passes, 2, "only-pass") == {RED: 64 * 128, BLACK: 64 * 128}
    assert colors(passes, 3, "only-pass")[RED] == 64 * 128 - 32 * 64
    alone = colors(passes, 3, "only-draw")
    assert alone.pop(GREEN) == 64 * 64 and set(alone) == SQUARES
    assert colors(passes, 2, "none") == whole and debugging.differing(passes) == 0
    passes.error("FD/GetFrameBufferImage.png?draw=0&overlay=only-pass", 400)


def check_alone(server, draw):
    """The draw's pixels are those that it changes, at least; its pass has cleared its target."""
    def picture(number, overlay):
        route = f"FD/GetFrameBufferImage.png?draw={number}&overlay={overlay}"
        return list(server.image(route).convert("RGB").getdata())
    after = picture(draw, "none")
    triples = list(zip(picture(draw - 1, "none"), after, picture(draw, "only-draw")))
    assert all(alone == now or (then == now and alone in SQUARES) for then, now, alone in triples)
    assert any(then != now for then, now, _ in triples)
    assert any(alone in SQUARES for _, _, alone in triples)
    assert picture(draw, "only-pass") == after


def test_vulkan_draws_alone(stillframe):
    check_alone(vulkan.opened(stillframe, "known"), 2)


@pytest.mark.parametrize("version", [9, 11])
def test_direct3d_draws_alone_and_strides(wine, version):
    server = wine.serve_file(version, wine.capture(*scene(version, "known")))
    draw = int(server.xml("FD/Stats.xml").findtext("TotalDrawCallCount"))
    check_alone(server, draw)
    server.get(f"FD/Experiments/SetState?draw={draw}&name=stride[vertices0]&value=0")
    assert set(colors(server, draw, "only-draw")) == SQUARES


def test_a_finding_names_its_pixel_and_its_values(stillframe, passes):
    nan = passes.xml("FD/Advice.xml").find("Finding[@kind='nan-output']")
    assert (nan.get("draw"), nan.get("output")) == ("3", "1")
    assert 32 <= int(nan.get("x")) < 96 and int(nan.get("y")) < 64
    culled = debugging.serve(stillframe, "planted_bugs", "winding")
    names = culled.xml("FD/Advice.xml").find("Finding[@cause='culled']").get("values").split(";")
    shown = {one.get("name") for one in culled.xml("FD/Pipeline/RS/State.xml?draw=3").iter("Value")}
    assert "GL_FRONT_FACE" in names and set(names) <= shown


def test_a_stride_can_be_tried(stillframe):
    server = debugging.serve(stillframe, "labelled_passes", "--short-stride")
    assert server.xml("FD/Advice.xml").find("Finding[@kind='short-stride']").get("values") == \
        "corner/stride"
    server.get("FD/Experiments/SetState?draw=3&name=stride[paint]&value=20")
    alone = colors(server, 3, "only-draw")
    assert alone.pop(GREEN) == 64 * 64 and set(alone) == SQUARES
    assert "at most 2048" in server.error(
        "FD/Experiments/SetState?draw=3&name=stride[corner]&value=4000", 400)
    server.get("FD/Experiments/Reset")
    assert debugging.differing(server) == 0


def test_a_leak_is_counted_and_the_program_is_unharmed(stillframe):
    server = stillframe.run(program("labelled_passes"), "--leak")
    for _ in range(2):
        frame, kinds = counts(server)
        assert kinds["textures"] == (2 + frame, 128 * 128 * (4 + 8) + frame * 16 * 16 * 4)
        assert kinds["buffers"] == (3, 3 * 80) and kinds["framebuffers"] == (1, -1)
    server.push("FC").get("FC/Capture")
    faithful.check_same(server.image("FC/Presented.png").convert("RGB"),
                        faithful.own_picture(stillframe, [program("labelled_passes")], 3))
    assert "held" in server.error("LiveObjects.xml", 400)


def test_vulkan_objects(stillframe):
    server = vulkan.serve(stillframe, "run", "--", "vkcube")
    kinds = counts(server)[1]
    assert kinds["pipelines"] == (1, -1) and kinds["allocations"][1] > 256 * 256 * 4
    assert counts(server)[1] == kinds


@pytest.mark.parametrize("version", [9, 11])
def test_direct3d_objects(wine, version):
    def textures(megabytes):
        server = wine.serve_program(version, *scene(version, "big_textures"), "--megabytes",
                                    megabytes)
        before = counts(server)[1]["textures"]
        server.push("FC").get("FC/Capture&Release=1")
        assert counts(server)[1]["textures"] == before
        return before
    fewer, more = textures(16), textures(32)
    assert (more[0] - fewer[0], more[1] - fewer[1]) == (1, 2048 * 2048 * 4)
