"""Puts the questions to RenderDoc, in a process of its own, and prints the figures as JSON.

Its times leave out starting Python and loading its library, and its pictures stay raw bytes.
"""

import json
import resource
import signal
import sys
import time
from collections.abc import Iterator
from typing import Any

import renderdoc

from tests.bench.peers.questions import LONGEST_COUNTING_MS, PIXEL, Figures, browse, milliseconds


def draws_in(actions: Any) -> Iterator[Any]:
    for action in actions:
        if action.flags & (renderdoc.ActionFlags.Drawcall | renderdoc.ActionFlags.Clear):
            yield action
        yield from draws_in(action.children)


def debugging(controller: Any, last: Any) -> Figures:
    events: list[Any] = []

    def follow() -> None:
        controller.SetFrameEvent(last.eventId, False)
        events.extend(controller.PixelHistory(last.outputs[0], *PIXEL, renderdoc.Subresource(),
                                              renderdoc.CompType.Typeless))

    def step() -> None:
        controller.SetFrameEvent(events[-1].eventId, False)
        trace = controller.DebugPixel(*PIXEL, 0xFFFFFFFF, 0xFFFFFFFF)
        if trace.debugger is None:
            sys.exit("it cannot step through that pixel")
        while controller.ContinueDebug(trace.debugger):
            pass

    return {"history": milliseconds(follow), "stepping": milliseconds(step)}


def main(path: str) -> None:
    start = time.perf_counter()
    renderdoc.InitialiseReplay(renderdoc.GlobalEnvironment(), [])
    file = renderdoc.OpenCaptureFile()
    file.OpenFile(path, "", None)
    result, controller = file.OpenCapture(renderdoc.ReplayOptions(), None)
    if controller is None:
        sys.exit(result.Message())
    draws = list(draws_in(controller.GetRootActions()))

    def show(number: int) -> None:
        draw = draws[number - 1]
        controller.SetFrameEvent(draw.eventId, False)
        target = draw.outputs[0] if draw.outputs[0] != renderdoc.ResourceId() else draw.depthOut
        controller.GetTextureData(target, renderdoc.Subresource())

    show(len(draws) // 2)
    figures = {"open": (time.perf_counter() - start) * 1000, **browse(len(draws), show)}
    figures["memory"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    if controller.GetAPIProperties().pipelineType == renderdoc.GraphicsAPI.Vulkan:
        figures |= debugging(controller, draws[-1])
    print(json.dumps(figures | {"counters": LONGEST_COUNTING_MS}), flush=True)
    signal.alarm(LONGEST_COUNTING_MS // 1000)
    figures["counters"] = milliseconds(
        lambda: controller.FetchCounters(controller.EnumerateCounters()))
    print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
