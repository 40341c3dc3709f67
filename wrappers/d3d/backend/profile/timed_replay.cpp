#include "wrappers/d3d/backend/profile/timed_replay.h"

#include "wrappers/d3d/calls/call_text.h"
#include "wrappers/d3d/system/text.h"

#include <d3d11.h>
#include <d3d9.h>

#include <algorithm>

namespace stillframe::d3d {
namespace {

using player::FrameStep;
using CostKind = protocol::CallCost::Kind;

CostKind costKindOf(const Method& method) {
    constexpr std::pair<Trait, CostKind> kinds[] = {{Trait::Uploads, CostKind::Upload},
                                                    {Trait::Copies, CostKind::Copy},
                                                    {Trait::ReadsBack, CostKind::ReadBack},
                                                    {Trait::MakesMips, CostKind::Mipmaps}};
    for (const auto& [trait, kind] : kinds)
        if (method.has(trait))
            return kind;
    return CostKind::Other;
}

// Its resource is null if the frame does nothing with it but read it.
Part partMappedBy(const Call& map, Objects& objects) {
    const Family& family = families()[map.method->family];
    const bool byContext = family.objectClass == ObjectClass::Context;
    const Object* object = objects.find(mappedBy(map));
    const auto number = [&](std::size_t at) { return std::uint32_t(map.arguments[at]); };
    if (object == nullptr)
        return {};
    if (byContext)
        return {object->pointer, number(2)};
    if (family.name == "IDirect3DCubeTexture9" && object->resource)
        return {object->pointer, number(1) * object->resource->shape().mips + number(2)};
    if (family.objectClass == ObjectClass::Texture && family.name != "IDXGISurface")
        return {object->pointer, number(1)};
    return wholeOf(object->pointer);
}

FrameStep stepOfReplayed(const Call& call) {
    if (call.id() == Id::Stillframe_Write)
        return {.kind = CostKind::Upload,
                .name = player::mappedWrites,
                .bytes = call.arguments[5] - call.arguments[4]};
    if (call.method->family == 0)
        return {.name = player::playersOwnCalls};
    FrameStep step{.kind = costKindOf(*call.method), .name = call.method->shortName()};
    if (const std::size_t data = call.method->find("pSrcData"))
        step.bytes = step.given = call.counts[data];
    return step;
}

// Empty for a call that takes no time in a replay.
std::optional<FrameStep> stepOf(const Call& call) {
    const std::string_view name = call.method->shortName();
    if (call.has(Skipped))
        return std::nullopt;
    if (call.method->isDraw())
        return FrameStep{.role = FrameStep::Role::Draw, .name = name};
    if (isRun(call))
        return stepOfReplayed(call);
    if (call.method->action == Action::MarkerBegin)
        return FrameStep{FrameStep::Role::MarkerBegin};
    if (call.method->action == Action::MarkerEnd)
        return FrameStep{FrameStep::Role::MarkerEnd};
    if (failed(*call.method, call.header.result))
        return std::nullopt;
    if (call.method->action == Action::Map && mapsToRead(call))
        return FrameStep{FrameStep::Role::Call, CostKind::ReadBack, name};
    if (call.id() == Id::IDirect3DDevice9_GetFrontBufferData)
        return FrameStep{FrameStep::Role::Unrepeatable, CostKind::ReadBack, name};
    // The player makes every object before the frame.
    if (call.method->action == Action::Create || call.method->action == Action::Make)
        return FrameStep{FrameStep::Role::Unrepeatable,
                         classOf(outputOf(call)) == ObjectClass::Shader ? CostKind::Compile
                                                                        : CostKind::Creation,
                         name};
    return std::nullopt;
}

} // namespace

bool mapsToRead(const Call& map) {
    if (families()[map.method->family].isNine())
        return (map.arguments[map.method->parameters.size()] & D3DLOCK_READONLY) != 0;
    const std::size_t type = map.method->find("MapType");
    return type != 0 && (D3D11_MAP(map.arguments[type]) == D3D11_MAP_READ ||
                         D3D11_MAP(map.arguments[type]) == D3D11_MAP_READ_WRITE);
}

CostKind timeKindOf(const Call& call) {
    switch (call.method->action) {
    case Action::Present:
        return CostKind::Present;
    case Action::Map:
        return mapsToRead(call) ? CostKind::ReadBack : CostKind::Upload;
    case Action::Unmap:
        return CostKind::Upload;
    default:
        break;
    }
    if (call.method->has(Trait::AwaitsResult))
        return CostKind::Wait;
    const std::optional<FrameStep> step = stepOf(call);
    return step ? step->kind : costKindOf(*call.method);
}

Ref mappedBy(const Call& map) {
    return Ref(
        map.arguments[families()[map.method->family].objectClass == ObjectClass::Context ? 1 : 0]);
}

TimedReplay::TimedReplay(Replayer& replayer) : m_replayer(replayer) {
    std::set<IUnknown*> devices{replayer.deviceOf(0)};
    for (std::uint32_t draw = 1; draw <= replayer.file().draws.count(); ++draw)
        devices.insert(replayer.deviceOf(draw));
    for (IUnknown* device : devices)
        m_idleWaits.push_back(idleWait(device));
}

std::vector<FrameStep> TimedReplay::listSteps() {
    const std::vector<Call>& calls = m_replayer.file().frame;
    std::vector<FrameStep> steps;
    std::uint64_t line = 0;
    for (std::size_t at = 0; at < calls.size(); ++at) {
        const Call& call = calls[at];
        line += call.has(Implied) ? 0 : 1;
        std::optional<FrameStep> step = stepOf(call);
        if (!step)
            continue;
        step->begin = at;
        step->end = at + 1;
        step->line = line;
        if (!call.has(Implied))
            step->inProgram = double(call.header.end - call.header.start) / 1e6;
        steps.push_back(*step);
    }
    return steps;
}

std::string TimedReplay::textOf(const FrameStep& step) {
    const Call& call = m_replayer.file().frame[step.begin];
    if (call.id() == Id::Stillframe_Write)
        return concat(step.name, ": ", step.bytes.value_or(0), " bytes of ",
                      refText(Ref(call.arguments[1])));
    return concat(step.name, "(", traceOf(call).arguments, ")");
}

void TimedReplay::restart() {
    m_replayer.invalidate();
    m_replayer.seekAfter(0);
}

bool TimedReplay::readBack(const FrameStep& step) {
    const Call& call = m_replayer.file().frame[step.begin];
    if (isRun(call))
        return true;
    const Part part = partMappedBy(call, m_replayer.objects());
    const auto resource = part.resource ? openResource(part.resource) : nullptr;
    return resource && part.subresource < resource->shape().subresources() &&
           resource->read(part.subresource, [](const Mapped&) {});
}

void TimedReplay::awaitIdle() {
    for (const Work& wait : m_idleWaits)
        wait();
}

} // namespace stillframe::d3d
