"""The pipeline by stage, and the list of resources."""

from tests.e2e import inspection
from tests.e2e.harness import program
from tests.e2e.inspection import groups, id_of, resources, stage, values

modern, fixed = inspection.modern, inspection.fixed


def used_stages(server, draw):
    stages = server.xml(f"FD/Pipeline/Pipeline.xml?draw={draw}").findall("Stage")
    return " ".join(one.get("name") for one in stages if one.get("used") == "TRUE")


def uses(resource):
    return resource.findtext("ReadBy"), resource.findtext("WrittenBy")


def test_the_command_tree_leads_to_each_stage(modern):
    urls = {node.get("url") for node in modern.xml("CommandTree.xml").iter()}
    for name in "IA VS HS DS GS SO RS PS OM CS".split():
        for page in ("State.xml", "Shader.xml", "Constants.xml", "Textures.xml", "Buffers.xml"):
            assert f"/FD/Pipeline/{name}/{page}" in urls
            assert stage(modern, f"{name.lower()}/{page}?draw=4").get("name") == name


def test_unused_stages_are_marked(modern):
    assert [used_stages(modern, draw) for draw in (1, 4, 7, 8, 9)] == [
        "RS OM", "IA VS RS PS OM", "CS", "IA VS GS RS PS OM", "IA VS HS DS RS PS OM"]


def test_state_is_marked_against_the_default_and_the_draw_before(modern):
    def marks(draw, name):
        value = stage(modern, f"OM/State.xml?draw={draw}").find(f"Value[@name='{name}']")
        return value.text, value.get("default"), value.get("previous")

    assert marks(4, "GL_DEPTH_TEST") == ("GL_TRUE", "GL_FALSE", "GL_FALSE")
    assert marks(5, "GL_DEPTH_TEST") == ("GL_FALSE", None, "GL_TRUE")
    assert marks(5, "GL_DEPTH_FUNC") == ("GL_LEQUAL", "GL_LESS", None)
    assert marks(4, "GL_BLEND_DST_RGB") == ("GL_ZERO", None, None)
    assert marks(4, "GL_STENCIL_PASS_DEPTH_PASS") == ("GL_REPLACE", "GL_KEEP", None)
    assert values(stage(modern, "RS/State.xml?draw=6&marked=1")) == {
        "GL_SAMPLE_MASK": "GL_TRUE", "GL_SAMPLE_MASK_VALUE[0]": "0x2"}


def test_shaders_show_their_source(modern):
    assert "EmitVertex();" in modern.get("FD/Pipeline/GS/Shader.txt?draw=8")
    vertex = stage(modern, "VS/Shader.xml?draw=4")
    assert vertex.get("program") == id_of(modern, "quads")
    assert "position * scale" in vertex.findtext("Shader/Source")
    assert vertex.find("Shader/Log") is not None and vertex.find("LinkLog") is not None
    assert "no shader" in modern.error("FD/Pipeline/GS/Shader.txt?draw=4", 404)
    assert "from 0 to 10" in modern.error("FD/Pipeline/VS/State.xml?draw=11", 400)


def test_missing_source_is_said_to_be_missing(stillframe):
    stillframe.bare(program("scenes"), "cached_binary", "--frames", 1)  # which fills its cache
    server = stillframe.open(stillframe.capture(program("scenes"), "cached_binary")).push()
    assert "binary" in stage(server, "PS/Shader.xml?draw=2").findtext("NoSource")
    assert "missing" in server.error("FD/Pipeline/PS/Shader.txt?draw=2", 404)
    assert "no source" in server.error("FD/Mesh.xml?draw=2&stage=output", 400)
    assert "source" in server.error("FD/ShaderTrace.xml?draw=2&x=64&y=64", 400)


def test_constants_are_given_by_name_in_their_own_stage(modern):
    assert values(stage(modern, "VS/Constants.xml?draw=4")) == {"scale": "0.5, 1"}
    fragment = stage(modern, "PS/Constants.xml?draw=4")
    assert values(fragment) == {"counts": "3", "image": "0"}
    assert fragment.find("Value[@name='counts']").get("type") == "usampler2DArray"
    assert groups(fragment) == {
        "Look": {"gain": "2.5", "steps[0]": "1, 2", "steps[1]": "3, 4", "turn": "5, 7, 6, 8"}}
    totals = groups(stage(modern, "CS/Constants.xml?draw=7"))["Totals"]
    assert list(totals.items()) == [
        ("count", "3"), ("pairs[0].up", "1"), ("pairs[0].down", "-1"), ("pairs[1].up", "6"),
        ("pairs[1].down", "-6"), ("pairs[2].up", "6"), ("pairs[2].down", "-6")]


def test_what_is_bound_where(modern):
    textures = groups(stage(modern, "PS/Textures.xml?draw=4"))
    assert {name: (one["label"], one["unit"]) for name, one in textures.items()} == {
        "image": ("mips <&>", "0"), "counts": ("layers", "3")}
    assert textures["image"]["GL_TEXTURE_WRAP_S"] == "GL_CLAMP_TO_EDGE"
    inputs = groups(stage(modern, "IA/Buffers.xml?draw=4"))
    assert [inputs["tint"][name] for name in ("label", "type", "offset", "stride")] == [
        "vertices", "GL_UNSIGNED_BYTE", "8", "12"]
    assert (inputs["shift"]["divisor"], inputs["indices"]["label"]) == ("1", "indices")
    assert groups(stage(modern, "PS/Buffers.xml?draw=4"))["Look"]["binding"] == "2"
    targets = groups(stage(modern, "OM/Textures.xml?draw=4"))
    assert {name: (one["label"], one["access"]) for name, one in targets.items()} == {
        "color0": ("floats", "write"), "depth": ("depths", "read, write"),
        "stencil": ("depths", "read, write")}


def test_fixed_function(fixed):
    vertex = values(stage(fixed, "VS/State.xml?draw=2&marked=1"))
    assert vertex["GL_LIGHT1.GL_DIFFUSE"] == "1, 0.5, 0, 1"
    assert vertex["GL_FRONT.GL_SHININESS"] == "20"
    assert vertex["GL_MODELVIEW_MATRIX"] == "1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 64, 0, 0, 1"
    assert values(stage(fixed, "PS/State.xml?draw=2&marked=1")) == {
        "GL_TEXTURE_2D[0]": "GL_TRUE", "GL_TEXTURE_ENV_MODE[0]": "GL_ADD", "GL_FOG": "GL_TRUE",
        "GL_FOG_MODE": "GL_LINEAR"}
    merger = values(stage(fixed, "OM/State.xml?draw=2"))
    assert [merger[name] for name in ("GL_ALPHA_TEST_FUNC", "GL_ALPHA_TEST_REF",
                                      "GL_BLEND_DST_RGB")] == ["GL_GREATER", "0.25", "GL_ONE"]
    assert groups(stage(fixed, "IA/Buffers.xml?draw=3"))["gl_Vertex"]["source"] == "client memory"
    assert "fixed function" in stage(fixed, "PS/Shader.xml?draw=2").findtext("NoSource")


def test_assembly_programs(fixed):
    assert fixed.get("FD/Pipeline/VS/Shader.txt?draw=6").startswith("!!ARBvp1.0\nMUL")
    assert values(stage(fixed, "VS/Constants.xml?draw=6")) == {
        "program.local[1]": "0.03125, 0.03125, 1, 2"}
    assert list(groups(stage(fixed, "PS/Textures.xml?draw=6"))) == ["unit2"]


def test_resources_have_their_memory_and_their_draws(modern):
    found = resources(modern)
    assert {name: (int(found[name].findtext("Bytes")), *uses(found[name])) for name in (
        "mips <&>", "cube", "layers", "floats", "depths", "samples", "look", "totals", "indices",
        "quads")} == {
        "mips <&>": (84, "4", ""), "cube": (96, "", ""), "layers": (12, "4", ""),
        "floats": (128 * 128 * 16, "10", "2 4"), "depths": (128 * 128 * 4, "4", "3 4"),
        "samples": (128 * 128 * 16, "", "5 6"), "look": (80, "4", ""), "totals": (28, "7", "7"),
        "indices": (12, "4", ""), "quads": (0, "4", "")}
    assert uses(found["window:1"]) == ("", "1 8 9 10")
    assert (found["cube"].get("id"), found["cube"].get("kind")) == ("texture:2", "TextureCube")


def test_only_enabled_units_count_as_read(fixed):
    found = resources(fixed)
    assert [uses(found[name])[0] for name in ("plain", "listed", "assembly")] == ["2", "5", "6"]


def test_digests_follow_the_contents(modern):
    before_clear, before_draw, before_blit = (
        resources(modern, f"?used=1&draw={draw}")["floats"] for draw in (2, 4, 10))
    assert before_blit.findtext("Binding") == "OM sourceColor"
    assert before_draw.findtext("Digest") != before_blit.findtext("Digest")
    assert before_clear.findtext("Digest") == before_blit.findtext("Digest"), "the frame before"


def test_each_share_group_has_its_own_ids(stillframe):
    server = stillframe.open(stillframe.capture(program("scenes"), "unshared_contexts")).push()
    assert {"texture:1", "texture:1@2"} <= set(resources(server))
    assert server.bytes("FD/Texture.png?id=texture:1") != server.bytes(
        "FD/Texture.png?id=texture:1@2")
