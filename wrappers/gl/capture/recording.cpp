#include "wrappers/gl/capture/recording.h"

#include "base/os/process.h"
#include "base/os/safe_memory.h"
#include "wrappers/gl/capture/hooks/system.h"
#include "wrappers/gl/capture/tracking/objects.h"
#include "wrappers/gl/capture/window_use.h"
#include "wrappers/gl/state/digests.h"
#include "wrappers/inject/clock.h"
#include "wrappers/inject/own_time.h"
#include "wrappers/inject/process_info.h"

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

Recording::Recording(const inject::FrameControl& control, std::shared_ptr<inject::Take> take)
    : m_control(control), m_take(std::move(take)), m_frame(*m_take),
      m_info(inject::describeProcess()) {
    m_info.api = apiName;
    m_info.frame = m_take->firstFrame();
    os::forgetReadablePages();
    std::vector<std::string> names;
    names.reserve(commandCount);
    for (std::size_t id = 0; id < commandCount; ++id)
        names.emplace_back(describe(Id(id)).name);
    m_take->send(Block::commandNames, protocol::encode(names));
}

void Recording::warn(const std::string& warning) {
    std::vector<std::string>& warnings = m_info.warnings;
    if (warnings.size() == maxWarnings || std::ranges::count(warnings, warning) != 0)
        return;
    warnings.push_back(warning);
    m_take->sendIfChanged(BlockType::Info, protocol::encodeCaptureInfo(m_info));
}

// Before the calls that need it, since the program may end at any of them.
void Recording::sendDescription() {
    m_layout.surfaces = m_surfaces.layouts();
    m_take->sendIfChanged(Block::layout, protocol::encode(m_layout));
    m_take->sendIfChanged(BlockType::Info, protocol::encodeCaptureInfo(m_info));
    if (const Bytes paints = m_surfaces.takeStartContents(); !paints.empty())
        m_take->send(Block::windows, paints);
}

void Recording::sendTimes() {
    m_take->send(Block::times, protocol::encode(m_times));
    m_times.clear();
}

void Recording::writeSharedObjects(Snapshot& out, Context& context) {
    std::optional<HelperContext> helper(std::in_place, context, context.native.drawSurface);
    const SharedSource source{*context.group, context.features(), helper->blitter()};
    const std::lock_guard lock(context.group->mutex);
    // The program's own context must be able to read them later, which an ES context is not.
    const bool readsAll = m_control.wantsAllResources() || context.features().es();
    const BufferSizes buffers = readsAll ? BufferSizes() : findLargeBuffers(source);
    const TextureOutlines textures = readsAll ? TextureOutlines() : findLargeTextures(source);
    m_unread.add(context, buffers, textures);
    for (const Mapping& mapping : writeBuffers(out, source, buffers))
        m_frame.mappedBuffers(*context.group).adopt(mapping);
    const std::vector<GLuint> external = writeTextures(out, source, textures);
    for (const auto write :
         {writeRenderbuffers, writeSamplers, writePrograms, writeAssemblyPrograms, writeLists})
        write(out, source);
    if (external.empty())
        return;
    // Only ES has them.
    helper.emplace(context, context.native.drawSurface, HelperApi::Programs);
    for (const GLuint name : external)
        writeExternalTexture(out, helper->blitter(), *context.group, name);
}

void Recording::join(Context& context, bool mayLoseWindow) {
    refuseUnreadable(&context);
    if (m_members.empty()) {
        m_info.vendor = getString(GL_VENDOR);
        m_info.renderer = getString(GL_RENDERER);
        m_info.driverVersion = getString(GL_VERSION);
    }
    m_layout.contexts.push_back(layoutOf(context));
    const bool firstOfGroup = m_groups.insert(context.group->id).second;
    ContextRecorder recorder(context, [this](const std::string& warning) { warn(warning); });
    CallBuffer state;
    recorder.writeState(state);
    if (firstOfGroup && mayLoseWindow)
        takeWindowAway(context);
    // A late context's objects may hold ones that the frame has made, so they go among its calls.
    Snapshot out([&](ByteView calls) {
        if (!firstOfGroup)
            return m_frame.calls().append(calls);
        m_unread.followObjects(context, calls);
        m_written.follow(context, calls, false);
        m_take->send(Block::objects, calls);
    });
    writeNamelessBuffers(out, context);
    if (firstOfGroup)
        writeSharedObjects(out, context);
    writeDefaultTextures(out, context);
    writeContainers(out, context);
    out.send();
    if (firstOfGroup) {
        Snapshot outlines([&](ByteView calls) { m_take->send(Block::outlines, calls); });
        m_unread.writeOutlines(context.group->id, outlines);
    }
    writeHandles(m_frame.calls(), context, firstOfGroup);
    m_frame.calls().append(state.bytes());
    m_members.emplace(context.id, Member{context.shared_from_this(), std::move(recorder),
                                         context.native.drawSurface != 0});
}

void Recording::followNewCalls(Context& context) {
    const ByteView calls = m_frame.newCalls();
    if (!calls.empty()) {
        m_written.follow(context, calls, true);
        m_imported.follow(context, calls, m_written);
    }
    if (m_unread.empty())
        return;
    m_unread.followFrame(context, calls);
    Snapshot out([this](ByteView some) { m_take->send(Block::objects, some); });
    m_unread.readReached(context, out);
}

void Recording::usePlace(Context& context) {
    const auto [drawing, reading] = m_surfaces.idsOf(context);
    const std::array inUse{context.id, drawing, reading};
    if (std::exchange(m_inUse, inUse) != inUse)
        m_frame.calls().add(Id::sfUseContext, inUse[0], inUse[1], inUse[2]);
}

ContextRecorder* Recording::enter(Context& context, const SeenCall* next) {
    auto member = m_members.find(context.id);
    const bool isNew = member == m_members.end();
    const Command* command = next != nullptr ? &next->call.command() : nullptr;
    if (isNew &&
        (context.openList || context.inPrimitive ||
         (command != nullptr && (command->has(Trait::InPrimitive) || needsNoState(*command)))))
        return nullptr;
    if (context.id != m_inUse[0])
        m_frame.settle();
    usePlace(context);
    if (isNew) {
        const inject::ClockFreeze freeze;
        const HiddenCalls hidden(context);
        join(context, next != nullptr && !reachesWindow(next->call));
        member = m_members.find(context.id);
    } else if (m_inUse[1] != 0 && !std::exchange(member->second.hadSurface, true)) {
        // A context's first surface sets its viewport and buffers.
        const HiddenCalls hidden(context);
        member->second.recorder.writeState(m_frame.calls());
    }
    m_surfaces.readStale(context, m_frame.calls());
    if (isNew || m_surfaces.hasStartContents())
        sendDescription();
    followNewCalls(context);
    return &member->second.recorder;
}

void Recording::noteRunning(const SeenCall& seen) {
    m_frame.keepUnsent();
    m_running.clear();
    m_running.begin(seen.call, seen.step.flags | CallFlag::Skipped);
    m_take->callBegins(seen.call.command().name, m_running.bytes());
}

bool Recording::before(const SeenCall& seen) {
    const Command& command = seen.call.command();
    ContextRecorder* recorder = nullptr;
    if (command.has(Trait::WindowSystem)) {
        // The window must be read before it is let go, and a texture before a pixmap fills it.
        if (seen.context != nullptr &&
            (command.action == Action::Import ||
             (m_members.contains(seen.context->id) && m_surfaces.isUnread(*seen.context))))
            enter(*seen.context, nullptr);
        m_frame.settle();
    } else if (seen.context == nullptr) {
        refuseUnreadable(nullptr);
    } else {
        recorder = enter(*seen.context, &seen);
    }
    if (recorder != nullptr)
        prepare(*recorder, seen);
    noteRunning(seen);
    return recorder != nullptr;
}

void Recording::prepare(ContextRecorder& recorder, const SeenCall& seen) {
    const Command& command = seen.call.command();
    Context& context = *seen.context;
    m_surfaces.foresee(context, seen, m_frame.calls());
    if ((seen.step.flags & CallFlag::DrawBegin) != 0 || command.has(Trait::ReadsTarget)) {
        inject::StallWatch::noteProgress();
        m_imported.beforeDraw(context, m_written, m_frame.calls());
        enter(context, nullptr);
    }
    if (!m_unread.empty()) {
        m_unread.foresee(context, seen.call);
        followNewCalls(context);
    }
    m_frame.before(context, seen.call, seen.step.flags);
    recorder.before(m_frame.calls(), seen);
}

void Recording::writeNewGlyphs(Context& context, Arguments call) {
    if (context.openList || context.inPrimitive || enter(context, nullptr) == nullptr)
        return warn(fmt::format("{} is called within a display list or a primitive, so its glyphs "
                                "are missing. Capture a later frame.",
                                call.command().name));
    const inject::ClockFreeze freeze;
    {
        HelperContext helper(context, context.native.drawSurface);
        const std::lock_guard lock(context.group->mutex);
        const auto& lists = context.group->lists;
        for (auto list = lists.lower_bound(call.at(3));
             list != lists.end() && list->first - call.at(3) < call.at(2); ++list)
            writeList(m_frame.calls(), helper.blitter(), list->first, *list->second);
    }
    followNewCalls(context);
}

void Recording::refuseChangedGroups() const {
    for (const ContextLayout& layout : m_layout.contexts)
        if (m_members.at(layout.id).context->group->id != layout.shareGroup)
            throw std::runtime_error("wglShareLists joins a context that the frame has used to "
                                     "another. Capture a later frame.");
}

void Recording::after(const SeenCall& seen, bool recorded) {
    const Action action = seen.call.command().action;
    if (m_control.wantsCallStacks())
        m_take->callEnded(seen.time.start, seen.time.end, [this] { return m_stacks.here(); });
    else
        m_take->callEnded(seen.time.start, seen.time.end);
    if (recorded && (seen.step.flags & CallFlag::DrawEnd) != 0)
        inject::OwnTime::noteDraw();
    if (recorded) {
        // Another thread may have come in between.
        enter(*seen.context, nullptr)->after(m_frame.calls(), seen);
        if (seen.error == GL_NO_ERROR && !seen.context->inPrimitive)
            m_written.followBindings(*seen.context, seen.call);
        followNewCalls(*seen.context);
        m_frame.after(*seen.context, seen.call, seen.step.flags);
        if (m_control.wantsCallStacks() && !seen.context->inPrimitive &&
            ((seen.step.flags & CallFlag::DrawEnd) != 0 || seen.error != GL_NO_ERROR))
            m_frame.calls().add(Id::sfCallStack, m_stacks.here());
    } else {
        encodeCall(m_frame.calls(), nullptr, seen.call, Encoding::Summary, CallFlag::Skipped);
    }
    if (action == Action::Import && seen.context != nullptr && seen.error == GL_NO_ERROR &&
        !seen.context->openList && enter(*seen.context, nullptr) != nullptr) {
        m_imported.imported(*seen.context, seen.call, m_frame.calls());
        followNewCalls(*seen.context);
    }
    if (seen.surface.handle != 0) {
        const auto ending = m_endings.find(seen.time.thread);
        const bool known =
            ending != m_endings.end() && ending->second.isFirstBuffer && m_take->framesLeft() != 1;
        m_surfaces.invalidate(seen.surface.handle, action == Action::DestroySurface,
                              known ? ending->second.picture : std::nullopt);
    }
    if (action == Action::UseFont && seen.context != nullptr)
        writeNewGlyphs(*seen.context, seen.call);
    if (action == Action::ShareObjects)
        refuseChangedGroups();
    // The calls of an open primitive are kept back, and their times with them.
    std::vector<CallTime>& times = recorded ? m_members.at(seen.context->id).openTimes : m_times;
    times.push_back(seen.time);
    if (recorded && !seen.context->inPrimitive) {
        m_times.insert(m_times.end(), times.begin(), times.end());
        times.clear();
    }
    if (m_times.size() >= timesInABlock)
        sendTimes();
    m_frame.sendIfLarge();
}

void Recording::readWindowPicture(Context& context, const NativeSurface& surface) {
    const auto [layout, size, isFirstBuffer] =
        m_surfaces.presented(context, surface, m_frame.calls());
    Ending& ending = m_endings[os::threadId()];
    ending.stored.picture = {context.id, layout.id};
    ending.isFirstBuffer = isFirstBuffer;
    if (context.native.readSurface != surface.handle || context.openList) {
        HelperContext helper(context, surface.handle);
        const Features& features = helper.blitter().features();
        ending.picture = readWindow(features, size, windowDrawBuffer(features));
        return;
    }
    const Features& features = context.features();
    ending.picture = readWindow(features, size, windowDrawBuffer(features));
    if (!m_take->looksBack() && m_written.wroteWindowDepth(context) && m_inUse[1] == layout.id &&
        m_surfaces.layouts().size() == 1)
        if (const auto digest = digestOfDepth(features, layout))
            ending.stored.written.push_back(
                {0, std::uint8_t(NameClass::Surface), layout.id, *digest});
}

void Recording::readWritten(Context& context) {
    if (!m_take->looksBack())
        std::ranges::copy(m_written.read(context),
                          std::back_inserter(m_endings[os::threadId()].stored.written));
}

void Recording::readPresented(Context* context, const NativeSurface& surface) {
    if (context == nullptr || context->inPrimitive || enter(*context, nullptr) == nullptr)
        return;
    const auto freeze = m_take->freezeClock();
    const HiddenCalls hidden(*context);
    readWindowPicture(*context, surface);
    readWritten(*context);
    m_frame.keepUnsent();
}

// A program that only reads its picture back may have let go of the framebuffer already.
void Recording::readBoundPicture(Context& context) {
    const NativeContext& native = context.native;
    const GLuint bound = getInteger(GL_DRAW_FRAMEBUFFER_BINDING);
    const GLuint last = m_written.lastFramebuffer(context);
    const GLuint framebuffer = bound != 0 || last == 0 || !glIsFramebuffer(last) ? bound : last;
    Ending& ending = m_endings[os::threadId()];
    if (framebuffer != bound) {
        m_frame.calls().add(Id::glBindFramebuffer, GL_FRAMEBUFFER, framebuffer);
        ending.afterwards.add(Id::glBindFramebuffer, GL_FRAMEBUFFER, bound);
        if (const GLint reading = getInteger(GL_READ_FRAMEBUFFER_BINDING); reading != 0)
            ending.afterwards.add(Id::glBindFramebuffer, GL_READ_FRAMEBUFFER, reading);
    }
    if (framebuffer != 0) {
        ending.stored.picture = {context.id, 0};
        ending.picture = readFramebuffer(context.features(), framebuffer);
    }
    if (!ending.picture && native.drawSurface != 0)
        readWindowPicture(context, {native.system, native.display, native.drawSurface});
}

void Recording::endFrameAtBoundTarget(Context* context) {
    if (context != nullptr && !context->inPrimitive && !context->openList) {
        const auto freeze = m_take->freezeClock();
        giveWindowBack(*context);
        enter(*context, nullptr);
        const HiddenCalls hidden(*context);
        readBoundPicture(*context);
        readWritten(*context);
    }
    endFrame();
}

// Resources are named by the order in which their share groups and surfaces came in.
std::uint64_t Recording::naming() const {
    std::uint64_t naming = m_surfaces.naming();
    std::set<std::uint32_t> groups;
    for (const ContextLayout& context : m_layout.contexts)
        if (groups.insert(context.shareGroup).second)
            naming = naming * 1'000'003 + context.shareGroup;
    return naming;
}

void Recording::endFrame() {
    const auto freeze = m_take->freezeClock();
    const Ending ending = std::move(m_endings[os::threadId()]);
    m_endings.erase(os::threadId());
    m_frame.settle();
    if (!m_written.overwritten().empty())
        warn("The frame draws to an EGL image that has several names. Under the others, what was "
             "drawn shows only from the next draw that may read it.");
    for (const Id id : uncoveredCommands())
        if (m_doubted.insert(id).second)
            m_frame.calls().add(Id::sfDoubt, uncoveredWarning(describe(id)));
    sendDescription();
    const std::uint32_t draws = m_frame.endFrame();
    sendTimes();
    m_take->send(Block::frameEnd, protocol::encode(ending.stored));
    if (ending.picture)
        m_take->sendPicture(*ending.picture);
    else
        warn("A frame ends with no picture that could be read, so there is nothing to compare its "
             "replay with.");
    m_take->frameWritten(draws, ending.picture.has_value(), naming());
    m_frame.calls().append(ending.afterwards.bytes());
    m_imported.endFrame();
    os::forgetReadablePages();
}

} // namespace stillframe::gl
