#include "client/views/view_list.h"

namespace stillframe::client::views {

using ViewMaker = View*(models::Session&);
ViewMaker newDrawsView, newPictureView, newPipelineView, newUniformsView, newShaderView,
    newMeshView, newResourcesView, newProfilerView, newTraceView, newCompareView, newCommandsView,
    newLogView, newHistoryView, newAdviceView, newChangesView, newFindingsView, newKernelsView,
    newTimelineView, newKernelView, newObjectsView, newShaderStepsView, newTimeView, newGraphView,
    newCallsView;

std::span<const ViewEntry> viewList() {
    using enum ViewEntry::Place;
    static constexpr ViewEntry entries[] = {
        {"draws", "Draws", List, "FD/DrawCallList.xml", newDrawsView},
        {"picture", "Picture", Picture, "FD/GetFrameBufferImage.png", newPictureView},
        {"pipeline", "Pipeline", Inspector, "FD/Pipeline/Pipeline.xml", newPipelineView},
        {"uniforms", "Uniforms", Inspector, "FD/Pipeline/Pipeline.xml", newUniformsView},
        {"shader", "Shader", Inspector, "FD/Pipeline/Pipeline.xml", newShaderView},
        {"mesh", "Mesh", Inspector, "FD/Mesh.xml", newMeshView},
        {"resources", "Resources", Inspector, "FD/Resources.xml", newResourcesView},
        {"profiler", "Profiler", Inspector, "FP/CounterInfo.xml", newProfilerView, false},
        {"trace", "Trace", Inspector, "FC/CaptureLog.txt", newTraceView, false},
        {"compare", "Compare", Inspector, "FD/GetFrameBufferImage.png", newCompareView},
        {"graph", "Graph", Inspector, "FD/Passes.xml", newGraphView},
        {"time", "Time spent", Inspector, "FC/TimeSpent.xml", newTimeView, false},
        {"steps", "Shader steps", Inspector, "FD/ShaderTrace.xml", newShaderStepsView, false},
        {"kernels", "Kernels", Inspector, "FP/Kernels.xml", newKernelsView},
        {"kernel", "Kernel source", Inspector, "FD/Stack.xml", newKernelView},
        {"timeline", "Timeline", Inspector, "FP/Timeline.json", newTimelineView},
        {"objects", "Buffers and programs", Inspector, "LOG/Objects.xml", newObjectsView},
        {"log", "Log", Inspector, "CommandTree.xml", newLogView},
        {"commands", "Commands", Inspector, "CommandTree.xml", newCommandsView},
        {"findings", "Findings", List, "FD/Check.xml", newFindingsView},
        {"history", "Pixel history", Pixel, "FD/PixelHistory.xml", newHistoryView},
        {"calls", "Calls", Context, "FD/Outline.xml", newCallsView},
        {"advice", "Advice", Context, "FD/Advice.xml", newAdviceView},
        {"changes", "Changes", Pixel, "FD/Experiments/List.xml", newChangesView},
    };
    return entries;
}

} // namespace stillframe::client::views
