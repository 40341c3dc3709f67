#include "wrappers/gl/capture/recording.h"

#include "wrappers/common/clock.h"
#include "wrappers/common/process_info.h"
#include "wrappers/common/safe_memory.h"
#include "wrappers/gl/tracking/objects.h"

#include <algorithm>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using protocol::BlockType;

constexpr std::size_t maxWarnings = 200;
constexpr std::size_t timesInABlock = 100'000;

ContextLayout layoutOf(Context& context) {
    const Features& features = context.features();
    return {context.id,
            context.group->id,
            features.profile,
            GLuint(features.version),
            features.forwardCompatible,
            features.robust,
            {features.extensions.begin(), features.extensions.end()}};
}

// Reading a context makes some drivers fix the size of its window's next picture, so that waits
// for as long as it can.
bool needsNoState(const Command& command) {
    return command.has(Trait::Inert) && !command.find(Data::PackOutput) &&
           (command.action == Action::None || command.action == Action::GetError);
}

std::string uncoveredWarning(const Command& command) {
    return fmt::format(
        fmt::runtime(command.has(Trait::Uncapturable)
                         ? "The program calls {}, which uses memory or handles that a "
                           "capture cannot hold. What depends on it is not replayed."
                         : "The program calls {}, of an extension whose state is not "
                           "captured. Only its calls within the frame are replayed."),
        command.name);
}

} // namespace

Recording::Recording(common::FrameControl& control, std::uint32_t number)
    : m_control(control), m_number(number),
      m_frame([this](ByteView calls) { send(Block::frame, calls); }),
      m_info(common::describeProcess()) {
    m_info.api = apiName;
    m_info.frame = control.frame();
    common::forgetReadablePages();
}

void Recording::warn(const std::string& warning) {
    std::vector<std::string>& warnings = m_info.warnings;
    if (warnings.size() < maxWarnings && std::ranges::find(warnings, warning) == warnings.end())
        warnings.push_back(warning);
}

void Recording::send(BlockType type, ByteView bytes) {
    m_control.sendBlock(m_number, type, bytes);
}

void Recording::sendTimes() {
    send(Block::times, protocol::encode(m_times));
    m_times.clear();
}

void Recording::writeSharedObjects(Snapshot& out, Context& context) {
    HelperContext helper(context, context.native.drawSurface);
    const SharedSource source{*context.group, context.features(), helper.blitter()};
    const std::lock_guard lock(context.group->mutex);
    // The program's own context must be able to read them later, which an ES context is not.
    const bool readsAll = m_control.wantsAllResources() || context.features().es();
    const BufferSizes buffers = readsAll ? BufferSizes() : findLargeBuffers(source);
    const TextureOutlines textures = readsAll ? TextureOutlines() : findLargeTextures(source);
    m_unread.add(context, buffers, textures);
    for (const Mapping& mapping : writeBuffers(out, source, buffers))
        m_frame.mappedBuffers(*context.group).adopt(mapping);
    writeTextures(out, source, textures);
    for (const auto write :
         {writeRenderbuffers, writeSamplers, writePrograms, writeAssemblyPrograms, writeLists})
        write(out, source);
}

void Recording::join(Context& context) {
    const Warn warnings = [this](const std::string& warning) { warn(warning); };
    if (m_members.empty()) {
        m_info.vendor = getString(GL_VENDOR);
        m_info.renderer = getString(GL_RENDERER);
        m_info.driverVersion = getString(GL_VERSION);
    }
    m_layout.contexts.push_back(layoutOf(context));
    if (context.features().es() && context.features().version < 20)
        m_frame.calls().add(Id::sfDoubt,
                            std::string("Of OpenGL ES 1, only the state that desktop OpenGL reads "
                                        "and sets in the same way is captured."));
    const bool firstOfGroup = m_groups.insert(context.group->id).second;
    // A late context's objects may hold ones that the frame has made, so they go among its calls.
    Snapshot out(
        [&](ByteView calls) {
            if (firstOfGroup)
                m_unread.followObjects(context, calls);
            firstOfGroup ? send(Block::objects, calls) : m_frame.calls().append(calls);
        },
        warnings);
    if (firstOfGroup)
        writeSharedObjects(out, context);
    writeDefaultTextures(out, context);
    writeContainers(out, context);
    out.send();
    m_members
        .emplace(context.id, Member{context.shared_from_this(),
                                    {context, warnings},
                                    context.native.drawSurface != 0})
        .first->second.recorder.writeState(m_frame.calls());
}

Snapshot Recording::moreObjects() {
    return {[this](ByteView calls) { send(Block::objects, calls); },
            [this](const std::string& warning) { warn(warning); }};
}

void Recording::readReached(Context& context) {
    const ByteView calls = m_frame.newCalls();
    if (m_unread.empty())
        return;
    m_unread.followFrame(context, calls);
    Snapshot out = moreObjects();
    m_unread.readReached(context, out);
}

std::uint32_t Recording::useSurface(Context& context, Word handle) {
    if (handle == 0)
        return 0;
    const auto [entry, isNew] = m_surfaces.try_emplace(handle, Surface{m_layout.surfaces.size()});
    if (isNew)
        m_layout.surfaces.push_back({newTrackingId()});
    SurfaceLayout& layout = m_layout.surfaces[entry->second.position];
    if (!entry->second.stale || context.inPrimitive)
        return layout.id;
    entry->second.stale = false;
    const common::ClockFreeze freeze;
    const GLenum buffer = context.openList ? GL_BACK : [&] {
        const Probe probe(context);
        return windowDrawBuffer(context.features());
    }();
    const NativeSurface surface{context.native.system, context.native.display, handle};
    const Size size = surfaceSize(surface);
    HelperContext helper(context, handle);
    layout = describeSurface(helper.blitter().features(), layout.id, size, buffer);
    if (surface.system == NativeContext::System::Egl)
        layout.srgb = hasSrgbColorSpace(surface);
    writeSurface(m_frame.calls(), helper.blitter(), layout, buffer);
    return layout.id;
}

ContextRecorder* Recording::enter(Context& context, const Command* command) {
    auto member = m_members.find(context.id);
    const bool isNew = member == m_members.end();
    if (isNew &&
        (context.openList || context.inPrimitive ||
         (command != nullptr && (command->has(Trait::InPrimitive) || needsNoState(*command)))))
        return nullptr;
    if (context.id != m_inUse[0])
        m_frame.settle();
    const std::array inUse{context.id, useSurface(context, context.native.drawSurface),
                           useSurface(context, context.native.readSurface)};
    if (std::exchange(m_inUse, inUse) != inUse)
        m_frame.calls().add(Id::sfUseContext, inUse[0], inUse[1], inUse[2]);
    if (isNew) {
        const common::ClockFreeze freeze;
        const Probe probe(context);
        join(context);
        member = m_members.find(context.id);
    } else if (inUse[1] != 0 && !std::exchange(member->second.hadSurface, true)) {
        // A context's first surface sets its viewport and buffers.
        const Probe probe(context);
        member->second.recorder.writeState(m_frame.calls());
    }
    readReached(context);
    return &member->second.recorder;
}

void Recording::before(SeenCall& seen) {
    const Command& command = seen.call.command();
    if (command.has(Trait::WindowSystem))
        return m_frame.settle();
    if (ContextRecorder* recorder = seen.context ? enter(*seen.context, &command) : nullptr) {
        seen.recorded = true;
        if (!m_unread.empty()) {
            m_unread.foresee(*seen.context, seen.call);
            readReached(*seen.context);
        }
        m_frame.before(*seen.context, seen.call, seen.step.flags);
        recorder->before(m_frame.calls(), seen);
    }
}

void Recording::after(const SeenCall& seen) {
    const Action action = seen.call.command().action;
    if (seen.recorded) {
        // Another thread may have come in between.
        enter(*seen.context, nullptr)->after(m_frame.calls(), seen);
        readReached(*seen.context);
        m_frame.after(*seen.context, seen.call, seen.step.flags);
        if (m_control.wantsCallStacks() && !seen.context->inPrimitive &&
            ((seen.step.flags & CallFlag::DrawEnd) != 0 || seen.error != GL_NO_ERROR))
            m_frame.calls().add(Id::sfCallStack, m_stacks.here());
    } else {
        encodeCall(m_frame.calls(), nullptr, seen.call, Encoding::Summary, CallFlag::Skipped);
    }
    if (const auto surface = m_surfaces.find(seen.surface.handle); surface != m_surfaces.end()) {
        surface->second.stale = true;
        if (action == Action::DestroySurface)
            m_surfaces.erase(surface);
    }
    if (action == Action::UseFont)
        warn("glXUseXFont is called within the frame, so its glyphs are missing. Capture a later "
             "one.");
    // The calls of an open primitive are kept back, and their times with them.
    std::vector<CallTime>& times =
        seen.recorded ? m_members.at(seen.context->id).openTimes : m_times;
    times.push_back(seen.time);
    if (seen.recorded && !seen.context->inPrimitive) {
        m_times.insert(m_times.end(), times.begin(), times.end());
        times.clear();
    }
    if (m_times.size() >= timesInABlock)
        sendTimes();
    m_frame.sendIfLarge();
}

void Recording::readPresented(Context* context, const NativeSurface& surface) {
    if (context == nullptr || context->inPrimitive || enter(*context, nullptr) == nullptr)
        return;
    const common::ClockFreeze freeze;
    const Probe probe(*context);
    const Size size = surfaceSize(surface);
    m_layout.picture = {context->id, useSurface(*context, surface.handle)};
    SurfaceLayout& layout = m_layout.surfaces[m_surfaces.at(surface.handle).position];
    if (size != Size{GLsizei(layout.width), GLsizei(layout.height)})
        m_frame.calls().add(Id::sfDoubt,
                            std::string("The window changed its size during the frame, and the "
                                        "driver may have drawn part of it at the old size."));
    layout.width = size.width;
    layout.height = size.height;
    if (context->native.readSurface == surface.handle && !context->openList) {
        m_picture = readWindow(context->features(), size, windowDrawBuffer(context->features()));
    } else {
        HelperContext helper(*context, surface.handle);
        const Features& features = helper.blitter().features();
        m_picture = readWindow(features, size, windowDrawBuffer(features));
    }
}

void Recording::finishAtBoundTarget(Context* context) {
    const Lock held = lock();
    if (context != nullptr && !context->inPrimitive && !context->openList) {
        enter(*context, nullptr);
        const Probe probe(*context);
        const NativeContext& native = context->native;
        if (const GLuint framebuffer = getInteger(GL_DRAW_FRAMEBUFFER_BINDING)) {
            m_layout.picture = {context->id, 0};
            m_picture = readFramebuffer(context->features(), framebuffer);
        }
        if (!m_picture && native.drawSurface != 0)
            readPresented(context, {native.system, native.display, native.drawSurface});
    }
    finish();
}

void Recording::finish() {
    const common::ClockFreeze freeze;
    m_frame.settle();
    m_frame.send();
    sendTimes();
    Snapshot leftOut = moreObjects();
    m_unread.writeLeftOut(leftOut);
    for (const Id id : uncoveredCommands())
        warn(uncoveredWarning(describe(id)));
    if (m_picture)
        send(BlockType::Presented, protocol::encode(*m_picture));
    else
        warn(
            "The frame ends with no picture that could be read, so there is nothing to compare its "
            "replay with.");
    std::vector<std::string> names;
    for (std::size_t id = 0; id < commandCount; ++id)
        names.emplace_back(describe(Id(id)).name);
    send(Block::commandNames, protocol::encode(names));
    send(Block::layout, protocol::encode(m_layout));
    send(BlockType::Info, protocol::encodeCaptureInfo(m_info));
    m_control.captureWritten(m_number);
}

} // namespace stillframe::gl
