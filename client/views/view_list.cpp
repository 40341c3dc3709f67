#include "client/views/view_list.h"

namespace stillframe::client::views {

using ViewMaker = View*(models::Session&);
ViewMaker newDrawsView, newPictureView, newPipelineView, newUniformsView, newShaderView,
    newMeshView, newResourcesView, newProfilerView, newTraceView, newCompareView, newCommandsView,
    newLogView, newHistoryView, newAdviceView, newChangesView, newFindingsView, newKernelsView,
    newTimelineView, newKernelView, newObjectsView, newShaderStepsView, newTimeView;

std::span<const ViewEntry> viewList() {
    using enum ViewEntry::Place;
    static constexpr ViewEntry entries[] = {
        {"draws", "Draws", Left, "FD/DrawCallList.xml", newDrawsView},
        {"picture", "Picture", Middle, "FD/GetFrameBufferImage.png", newPictureView},
        {"pipeline", "Pipeline", Middle, "FD/Pipeline/Pipeline.xml", newPipelineView},
        {"uniforms", "Uniforms", Middle, "FD/Pipeline/Pipeline.xml", newUniformsView},
        {"shader", "Shader", Middle, "FD/Pipeline/Pipeline.xml", newShaderView},
        {"mesh", "Mesh", Middle, "FD/Mesh.xml", newMeshView},
        {"resources", "Resources", Middle, "FD/Resources.xml", newResourcesView},
        {"profiler", "Profiler", Middle, "FP/CounterInfo.xml", newProfilerView},
        {"trace", "Trace", Middle, "FC/CaptureLog.txt", newTraceView},
        {"compare", "Compare", Middle, "FD/GetFrameBufferImage.png", newCompareView},
        {"time", "Time spent", Middle, "FC/TimeSpent.xml", newTimeView},
        {"steps", "Shader steps", Middle, "FD/ShaderTrace.xml", newShaderStepsView, false},
        {"kernels", "Kernels", Middle, "FP/Kernels.xml", newKernelsView},
        {"kernel", "Kernel source", Middle, "FD/Stack.xml", newKernelView},
        {"timeline", "Timeline", Middle, "FP/Timeline.json", newTimelineView},
        {"objects", "Buffers and programs", Middle, "LOG/Objects.xml", newObjectsView},
        {"log", "Log", Middle, "CommandTree.xml", newLogView},
        {"commands", "Commands", Middle, "CommandTree.xml", newCommandsView},
        {"findings", "Findings", Left, "FD/Check.xml", newFindingsView},
        {"history", "Pixel history", Right, "FD/PixelHistory.xml", newHistoryView},
        {"advice", "Advice", Right, "FD/Advice.xml", newAdviceView},
        {"changes", "Changes", Right, "FD/Experiments/List.xml", newChangesView},
    };
    return entries;
}

} // namespace stillframe::client::views
