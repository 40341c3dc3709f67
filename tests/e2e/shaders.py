"""Writes scripts for the shader_script program, and reads the shader debugger's replies."""

import re
import textwrap

from tests.e2e.harness import program

PIXEL = "x=10&y=20"  # of the 64 by 64 that a draw covers; gl_FragCoord is 10.5, 107.5 there


def plain_vertex_shader(version):
    old = int(version.split()[1]) < 130
    return (f"{version}\n{'attribute' if old else 'in'} vec4 position;\n"
            "void main() { gl_Position = position; }")


class Script:
    """A frame that a whole file of tests shares. Its first draw is a clear."""

    def __init__(self, context):
        self.lines = [f"@context {context}"]
        self.draws = 1

    def add(self, *commands, link="link", **stages):
        """Returns the number of the last command's draw. Line 1 of a shader is its first with
        text, and a list of sources makes a shader object of each."""
        stages = {stage: [textwrap.dedent(one).strip() for one in
                          ([sources] if isinstance(sources, str) else sources)]
                  for stage, sources in stages.items()}
        if "fragment" in stages:
            stages.setdefault("vertex", [plain_vertex_shader(stages["fragment"][0].split("\n")[0])])
        for stage, sources in stages.items():
            self.lines += [f"@{stage}\n{source}" for source in sources]
        self.lines.append(f"@{link}" if stages else "@use 0")
        for command in commands or ["draw 6"]:
            self.lines.append("@" + command)
            self.draws += bool(re.match("draw|elements|begin|dispatch", command))
        return self.draws

    def capture(self, stillframe, env=None):
        path = stillframe.folder / f"script-{id(self)}.txt"
        path.write_text("\n".join(self.lines) + "\n")
        return stillframe.capture(program("shader_script"), path, name=path.stem + ".sfc",
                                  options=("--frame", 2), env=env)

    def serve(self, stillframe):
        return stillframe.open(self.capture(stillframe)).push()


def values(element):
    return {one.get("name"): one.get("value") for one in element.findall("Variable")}


class Trace:
    """Fails unless the trace's outputs compare with the real draw's as `check` says."""

    def __init__(self, server, draw, place=PIXEL, check="equal"):
        self.xml = server.xml(f"FD/ShaderTrace.xml?draw={draw}&{place}")
        self.steps = self.xml.findall("Step")
        self.summary = self.xml.find("Trace").attrib
        self.warnings = " ".join(one.text for one in self.xml.findall("Warning"))
        self.inputs, self.uniforms, self.outputs = (
            values(self.xml.find(tag)) for tag in ("Inputs", "Uniforms", "Outputs"))
        self.compared = {one.get("name"): one.attrib for one in self.xml.findall("Check/Output")}
        assert self.xml.find("Check").get("result") == check, (self.compared, self.warnings)

    def each(self, attribute):
        return [step.get(attribute) for step in self.steps]

    @property
    def lines(self):
        return [int(line) for line in self.each("line")]

    @property
    def story(self):
        """Each step as its line and what it set."""
        return [(int(step.get("line")), values(step)) for step in self.steps]

    def history(self, name):
        return [values(step)[name] for step in self.steps if name in values(step)]

    def type_of(self, name):
        return self.xml.find(f"Step/Variable[@name='{name}']").get("type")
