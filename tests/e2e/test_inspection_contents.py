"""The contents of textures, targets and buffers."""

import random
import struct
import zlib

import numpy
import pytest

from tests.e2e import inspection
from tests.e2e.harness import program
from tests.e2e.inspection import id_of, resources, table, values

modern, fixed = inspection.modern, inspection.fixed


def numbers(element, *names):
    return [float(element.get(name)) for name in names]


def texel(server, label, query):
    return server.xml(f"FD/Texels.xml?id={id_of(server, label)}&{query}").find("Texel")


def first_exr_rows(exr, width):
    """The first block of a ZIP-compressed file of four float channels, by row and channel."""
    assert exr[:4] == b"v/1\x01"
    at = 8
    while exr[at] != 0:
        at = exr.index(0, exr.index(0, at) + 1) + 1
        at += 4 + struct.unpack_from("<i", exr, at)[0]
    block, = struct.unpack_from("<Q", exr, at + 1)
    size, = struct.unpack_from("<i", exr, block + 4)
    steps = numpy.frombuffer(zlib.decompress(exr[block + 8:block + 8 + size]), numpy.uint8)
    halves = (numpy.cumsum(steps.astype(int) - 128) + 128).astype(numpy.uint8).reshape(2, -1)
    return numpy.frombuffer(halves.T.tobytes(), "<f4").reshape(-1, 4, width)


def test_a_pixel_is_unclamped_and_counts_from_the_top_left(modern):
    def pixel(x, y):
        found = modern.xml(f"FD/Pixel.xml?draw=4&x={x}&y={y}").find("Pixel")
        return numbers(found, "r", "g", "b", "a", "depth", "stencil")

    assert pixel(0, 0) == pytest.approx([2.5, -7, -5, 1, 0.75, 9], abs=1e-6)
    assert pixel(127, 63) == pytest.approx([2.5, -7, -4, 1, 0.75, 9], abs=1e-6)
    assert pixel(0, 64) == [0.25, 0.25, 0.25, 1, 1, 3]
    assert modern.xml("FD/Pixel.xml?draw=6&x=0&y=0").find("Pixel").get("depth") is None


def test_the_window_has_depth_and_stencil(modern):
    pixel = modern.xml("FD/Pixel.xml?draw=10&x=0&y=0").find("Pixel")
    assert numbers(pixel, "r", "g", "b", "depth", "stencil") == [1, 0, 0, 1, 0]
    assert modern.image("FD/Texture.png?draw=1&id=Window:1&aspect=depth").getcolors() == [
        (128 * 128, (255, 255, 255))]


def test_any_mip_layer_face_and_sample(modern):
    assert numbers(texel(modern, "mips <&>", "mip=1&x=1&y=0"), "r", "g", "b") == pytest.approx(
        [3 / 255, 1 / 255, 252 / 255])
    assert texel(modern, "layers", "layer=2&x=0&y=0").get("r") == "4000000001"
    assert [texel(modern, "cube", f"face={face}&x=0&y=1").get("r") for face in ("px", "NY")] == [
        "0.5", "3.5"]
    assert [texel(modern, "samples", f"draw=6&sample={sample}&x=5&y=5").get("r")
            for sample in range(4)] == ["0", "1", "0", "0"]
    assert texel(modern, "samples", "draw=6&x=5&y=5").get("r") == "0.25"
    assert texel(modern, "depths", "draw=3&aspect=stencil&x=0&y=0").get("stencil") == "3"


def test_luminance_shows_as_a_shader_sees_it(fixed):
    assert numbers(texel(fixed, "plain", "x=0&y=0"), "r", "g", "b", "a") == [0.2, 0.2, 0.2, 1]


def test_minimum_maximum_and_histogram(modern):
    blue = modern.xml("FD/Texture.xml?draw=4&bins=3&range=-6,3").find("Channel[@name='b']")
    assert numbers(blue, "min", "max", "mean") == [-5, 0.25, -0.9375]
    assert blue.findtext("Histogram") == "4096 0 12288"
    red = modern.xml(f"FD/Texture.xml?id={id_of(modern, 'cube')}&face=nz").find("Channel")
    assert numbers(red, "min", "max", "nan", "infinite") == [-8, 5.5, 1, 1]


def test_channels_and_ranges_are_mapped(modern):
    def corners(query):
        image = modern.image("FD/Texture.png?draw=4&" + query)
        return image.getpixel((0, 0)), image.getpixel((0, 127))

    assert corners("channels=r&range=0,10") == ((64, 64, 64), (6, 6, 6))
    assert corners("channels=rg&range=auto") == ((255, 0, 0), (195, 195, 0))
    assert corners("id=depth&range=auto&flip=1") == ((255, 255, 255), (0, 0, 0))
    assert corners("id=stencil") == ((9, 9, 9), (3, 3, 3))


def test_exr_keeps_exact_values(modern):
    rows = first_exr_rows(modern.bytes("FD/Texture.exr?draw=4"), 128)
    assert rows[0, :, 0].tolist() == [1, -5, -7, 2.5], "A, B, G, R"
    assert rows[0, :, 64].tolist() == [1, 0.25, 0.25, 0.25]


def test_buffers_raw_and_as_rows(modern):
    totals = id_of(modern, "totals")
    assert struct.unpack("<3i", modern.bytes(f"FD/Buffer.bin?id={totals}&draw=6&size=12")) == (
        3, 1, -1)
    assert struct.unpack("<6i", modern.bytes(f"FD/Buffer.bin?id={totals}&draw=7&offset=4")) == (
        6, -6) * 3
    vertices = id_of(modern, "vertices")
    page = modern.xml(f"FD/Buffer.xml?id={vertices}&format=at:Float2,tint:nubyte4&first=1&count=2")
    assert page.findtext("TotalRows") == "4"
    assert [(row.get("number"), values(row)) for row in page.findall("Row")] == [
        ("1", {"at": "1, 0", "tint": "1, 0.2, 0, 1"}),
        ("2", {"at": "0, 1", "tint": "1, 0.2, 0, 1"})]
    assert table(modern, f"FD/Buffer.csv?id={vertices}&format=skip4,y:float&stride=12") == {
        "row": [0, 1, 2, 3], "y": [0, 0, 1, 1]}


@pytest.mark.parametrize("route, remedy", [
    ("Pixel.xml?draw=4&x=128&y=0", "x from 0 to 127"),
    ("Pixel.xml?draw=4&x=0", "needs y"),
    ("Pixel.xml?draw=4&x=0&y=0&target=1", "color0, depth, stencil"),
    ("Texture.png?id=texture:99", "texture:1, texture:2"),
    ("Texture.png?id=texture:1&mip=3", "from 0 to 2"),
    ("Texture.png?id=texture:3&layer=3", "from 0 to 2"),
    ("Texture.png?id=texture:1&face=px", "no cube map"),
    ("Texture.png?id=texture:2&face=up", "px, nx"),
    ("Texture.png?id=texture:1&aspect=depth", "Give color"),
    ("Texture.png?draw=6&sample=4", "from 0 to 3"),
    ("Texture.png?range=1,0", "the lowest and the highest"),
    ("Texture.png?channels=x", "r, g, b and a"),
    ("Buffer.bin?id=texture:1", "buffer:1"),
    ("Buffer.bin?id=buffer:1&offset=80", "from 0 to 79"),
    ("Buffer.xml?id=buffer:1&format=float4&first=5", "from 0 to 4"),
    ("Buffer.xml?id=buffer:1&format=quad", "float, double"),
    ("Buffer.xml?id=buffer:1&count=100001", "from 1 to 100000"),
])
def test_what_does_not_exist_is_refused_with_what_does(modern, route, remedy):
    assert remedy in modern.error("FD/" + route, 400)


@pytest.mark.parametrize("scene", [
    "texture_targets", "compressed_formats", "depth_formats", "legacy_formats", "integer_formats",
    "multisample_textures", "multisample_surface", "es3_texture_targets", "es3_compressed_formats",
    "es3_depth_formats", "es3_multisample_renderbuffers"])
def test_every_kind_of_image_can_be_read(stillframe, scene):
    server = stillframe.open(stillframe.capture(program("scenes"), scene)).push()
    images = [one for one in resources(server).values() if one.find("Width") is not None]
    assert images
    for image in images:
        size = int(image.findtext("Width")), int(image.findtext("Height"))
        layer, sample = (int(image.findtext(name)) - 1 for name in ("Layers", "Samples"))
        route = f"FD/Texture.png?id={image.get('id')}&layer={layer}&sample={sample}"
        assert server.image(route).size == size
    assert server.xml("FC/Fidelity.xml").findtext("DifferingPixels") == "0"


def test_large_buffers_that_the_frame_cannot_reach_are_left_out(stillframe):
    def last_words(*options):
        file = stillframe.capture(program("scenes"), "large_buffers",
                                  options=["--frame", 3, *options])
        server = stillframe.open(file).push("FD")
        replies = {number: server.request(f"FD/Buffer.bin?id=buffer:{number}&offset={2**20 - 4}")
                   for number in range(1, 41)}
        assert all(reply.status == 200 or "--all-resources" in reply.text
                   for reply in replies.values())
        return {number: int.from_bytes(reply.body, "little")
                for number, reply in replies.items() if reply.status == 200}

    # The first frame has put another buffer in the place of number 5.
    assert last_words() == {number: number for number in range(1, 15) if number != 5}
    assert last_words("--all-resources") == {number: number for number in range(1, 41)}


def test_large_textures_that_the_frame_cannot_reach_are_left_out(stillframe):
    def reds(*options):
        file = stillframe.capture(program("scenes"), "large_textures",
                                  options=["--frame", 3, *options])
        server = stillframe.open(file).push("FD")
        listed = resources(server)
        assert all(listed[f"texture:{number}"].findtext("Width") == "512"
                   for number in range(1, 42))
        route = "FD/Texture.png?id=texture:{}&draw=0".format
        replies = {number: server.request(route(number)) for number in range(1, 41)}
        assert all(reply.status == 200 or "--all-resources" in reply.text
                   for reply in replies.values())
        assert b"cannot rebuild" not in server.request("PushLayer=FC&FC/Fidelity.xml").body
        return {number: server.image(route(number)).getpixel((511, 0))[0]
                for number, reply in replies.items() if reply.status == 200}

    assert reds() == {number: number for number in range(1, 11)}
    assert reds("--all-resources") == {number: number for number in range(1, 41)}


@pytest.mark.parametrize("options", [[], ["--copy"], ["--store"]])
def test_a_draw_looks_the_same_however_it_is_reached(stillframe, options):
    server = stillframe.open(stillframe.capture(program("piled_draws"), *options)).push("FD")

    def pictures(draws):
        return {draw: server.request(f"FD/GetFrameBufferImage.png?draw={draw}").body
                for draw in draws}

    draws = [*range(3, 1200, 29), 75, 150, 1200]
    in_order = pictures(sorted(draws))
    assert len(set(in_order.values())) == len(draws)
    for seed in 1, 2:
        assert pictures(random.Random(seed).sample(draws, len(draws))) == in_order
