#include "wrappers/d3d/capture/recording.h"

#include "wrappers/d3d/calls/call_text.h"
#include "wrappers/d3d/capture/mappings.h"
#include "wrappers/d3d/capture/snapshot/snapshot.h"
#include "wrappers/d3d/capture/tracking/command_lists.h"
#include "wrappers/d3d/capture/tracking/objects.h"
#include "wrappers/d3d/contents/runs.h"
#include "wrappers/d3d/system/text.h"
#include "wrappers/inject/clock.h"
#include "wrappers/inject/own_time.h"
#include "wrappers/inject/process_info.h"

#include <d3d11.h>
#include <d3d9.h>

namespace stillframe::d3d {
namespace {

constexpr std::chrono::seconds lockTimeout{20};

// Such a call goes into the block, and leaves the device as it is.
bool goesIntoStateBlock(const LiveCall& call) {
    return call.method.has(Trait::IntoBlock) && recordsStateBlock(call.self());
}

} // namespace

Recording::Recording(inject::FrameControl& control, std::shared_ptr<inject::Take> take,
                     const char* api)
    : m_control(control), m_take(std::move(take)), m_api(api),
      m_send([this](Block type, ByteView bytes) {
          ++m_progress;
          if (type != Block::Frame)
              return m_take->send(protocol::BlockType(type), bytes);
          m_start.flush(); // what those calls use
          m_take->sendCalls(protocol::BlockType(type), bytes);
      }),
      m_start(m_send), m_frame(Block::Frame, m_send),
      m_save([this](IUnknown* object) { return m_start.save(object); }),
      m_implied(m_start.writerTo(m_frame)), m_written(!m_take->looksBack()) {
    std::vector<std::string> names;
    names.reserve(methods().size());
    for (const Method& method : methods())
        names.emplace_back(method.name);
    m_send(Block::Names, protocol::encode(names));
}

// The thread that has our lock may be waiting for one that this thread of the program holds.
void Recording::locked(const std::function<void()>& work) {
    std::unique_lock lock(m_mutex, std::defer_lock);
    for (std::uint64_t seen = m_progress; !lock.try_lock_for(lockTimeout); seen = m_progress)
        if (seen == m_progress)
            return m_control.abandon(m_take.get(),
                                     "two of the program's threads waited for each other "
                                     "while it was recorded. Capture another frame.");
    ++m_progress;
    try {
        if (!m_take->running())
            return;
        work();
        // The program may end at any call.
        m_start.flush();
        if (!m_sentInfo && !m_start.adapter().empty())
            sendInfo();
        m_take->keepCalls(protocol::BlockType(Block::Frame), m_frame.unsent());
    } catch (const std::exception& error) {
        m_control.abandon(m_take.get(), concat("the frame could not be recorded (", error.what(),
                                               "). Free some memory, or capture a smaller frame."));
    }
}

void Recording::countIfDraw(ByteView call) {
    CallHeader header{};
    std::memcpy(&header, call.data(), sizeof header);
    m_draws += describe(Id(header.method)).isDraw() && (header.flags & Skipped) == 0 ? 1 : 0;
}

void Recording::addToFrame(const LiveCall& call, ByteView stored) {
    countIfDraw(stored);
    m_frame.add(stored);
    if (m_control.wantsCallStacks() &&
        ((call.method.isDraw() && call.deferred == nullptr) || failed(call.method, call.result)))
        m_implied.add(Id::Stillframe_CallStack, nullptr, m_stacks.here().c_str());
}

// Only a draw is stored: other calls have outputs, which hold nothing yet.
void Recording::noteRunning(const LiveCall& call) {
    Bytes stored;
    if (call.method.isDraw()) {
        stored = call.encodedInputs(nameOf, true);
        call.complete(stored, nameOf, Skipped | Summarised);
    }
    locked([&] { m_take->callBegins(call.method.name, stored); });
}

// For a call that is not replayed. It runs without our lock, unless the caller has that.
void Recording::log(LiveCall& call, std::uint8_t flags) {
    Bytes stored = call.encodedInputs(nameOf, true);
    call.run();
    const bool makes = call.method.action == Action::Make;
    call.complete(
        stored,
        [&](IUnknown* output) {
            const Ref ref = nameOf(output);
            if (makes)
                locked([&] { m_start.noteMade(ref); });
            return ref;
        },
        flags | Summarised);
    locked([&] { addToFrame(call, stored); });
}

void Recording::record(LiveCall& call) {
    noteRunning(call);
    recordCall(call);
    if (call.deferred == nullptr && (call.method.isDraw() || call.method.action == Action::Execute))
        inject::OwnTime::noteDraw();
    locked([&] {
        if (m_control.wantsCallStacks())
            m_take->callEnded(call.start, call.end, [this] { return m_stacks.here(); });
        else
            m_take->callEnded(call.start, call.end);
    });
}

void Recording::recordCall(LiveCall& call) {
    const Action action = call.method.action;
    if (call.deferred != nullptr)
        return log(call, Skipped);
    if (action == Action::Restate || action == Action::Resize)
        return recordReset(call);
    // Its address must not be used once it is gone.
    if (call.method.has(Trait::Releases) && call.self() == m_lastDevice) {
        log(call);
        m_lastDevice = ULONG(call.result) != 0 ? m_lastDevice.load() : nullptr;
        return;
    }
    if (action == Action::Uncaptured)
        locked([&] { m_start.warn(concat(call.method.name, " is not captured.")); });
    if (call.method.replayed() || action == Action::Map || action == Action::Unmap ||
        action == Action::ReadBack || action == Action::Apply || action == Action::Execute)
        return locked([&] { dispatch(call); });
    if (ManagedCopies::mustSee(call.method))
        locked([&] { m_managed.note(call); });
    log(call);
}

// It runs without our lock, since it may wait for the window's thread.
void Recording::recordReset(LiveCall& call) {
    const bool restates = call.method.action == Action::Restate;
    if (restates)
        locked([&] {
            m_start.save(call.self());
            m_written.readDrawn(call.self(), m_implied);
        });
    log(call);
    locked([&] {
        if (const Com<IUnknown> chain = swapChainOf(call.self()))
            for (const auto& made :
                 {backBufferOf(chain, 0), boundTargets(call.self()).depth.resource})
                if (made)
                    m_start.noteMade(nameOf(made));
        if (restates)
            writeState(call.self(), m_implied);
    });
}

void Recording::dispatch(LiveCall& call) {
    m_written.beforeCall(call, m_implied);
    switch (call.method.action) {
    case Action::Map:
        return recordMap(call);
    case Action::Unmap:
        return recordUnmap(call);
    case Action::ReadBack:
        return recordReadBack(call);
    case Action::Apply:
        return recordApply(call);
    case Action::Execute:
        return recordExecute(call);
    case Action::Query:
        // The player leaves other queries out, so that the profiler can use its own.
        return as<ID3D11Predicate>(call.at<IUnknown*>(call.method.parameters.size()))
                   ? recordReplayed(call)
                   : log(call, Skipped);
    default:
        return goesIntoStateBlock(call) ? log(call, Skipped) : recordReplayed(call);
    }
}

void Recording::recordReplayed(LiveCall& call) {
    Bytes stored = call.encodedInputs(m_save, false);
    if (call.method.has(Trait::BindsShader) && call.method.parameters.size() > 1 &&
        call.arguments[3] != 0)
        m_start.warn("A shader's class instances are not captured.");
    if (call.method.isDraw()) {
        m_lastDevice = call.self();
        m_start.noteDraw(call.method, call.arguments);
        m_managed.readBound(call, [&](const Written& copy) { writeChange(copy); });
    }
    // The state that it needs, in case it never returns.
    m_start.flush();
    m_start.noteCall(call);
    call.run();
    call.complete(stored, nameOf, call.counted ? Counted : 0);
    addToFrame(call, stored);
}

void Recording::recordMap(LiveCall& call) {
    if (const Part part = mappedPartOf(call); part.resource && !onlyReads(call))
        m_start.save(part.resource);
    log(call);
    if (!failed(call.method, call.result) && !std::exchange(call.mappingIsOpen, true))
        openMapping(call, m_control.shadowsMaps());
}

void Recording::recordUnmap(LiveCall& call) {
    m_managed.note(call);
    log(call);
    if (call.written) {
        for (const Written& written : *call.written)
            writeChange(written);
    } else if (const Part part = mappedPartOf(call);
               part.resource && !failed(call.method, call.result)) {
        writeWhole(part.resource, part.subresource);
    }
}

void Recording::recordReadBack(LiveCall& call) {
    m_managed.note(call);
    const std::size_t last = call.method.parameters.size();
    const bool ownSurface = call.method.has(Trait::ReleasesContext);
    const Part part = wholeOf(call.at<IUnknown*>(ownSurface ? 0 : last));
    const std::unique_ptr<Resource> resource = openResource(part.resource);
    // While a device context is out, the surface cannot be read.
    if (resource && !ownSurface)
        m_start.save(part.resource);
    log(call);
    if (!resource || failed(call.method, call.result))
        return;
    if (call.method.id() != Id::IDirect3DDevice9_UpdateTexture)
        return writeWhole(part.resource, part.subresource);
    for (std::uint32_t at = 0; at < resource->shape().subresources(); ++at)
        writeWhole(part.resource, at);
}

// A block cannot be asked what it holds, so what it changes stands in for it.
void Recording::recordApply(LiveCall& call) {
    Com<IDirect3DDevice9> device;
    call.at<IDirect3DStateBlock9*>(0)->GetDevice(device.put());
    std::set<Bytes> before;
    writeState(device, {m_save, [&](ByteView one) { before.emplace(one.begin(), one.end()); }});
    log(call);
    writeState(device, {m_save, [&](ByteView one) {
                            if (!before.contains(Bytes(one.begin(), one.end())))
                                m_frame.add(one);
                        }});
}

void Recording::recordExecute(LiveCall& call) {
    m_lastDevice = call.self();
    m_start.save(call.self());
    Bytes inlined;
    const CallWriter out(m_save, [&](ByteView one) {
        countIfDraw(one);
        appendBytes(inlined, one.data(), one.size());
    });
    ListTargets targets;
    const auto noteDraw = [&](const Method& method, const Word* arguments) {
        targets.follow(method, arguments);
        m_start.noteListedCall(method, arguments);
        // Only these name their target; the bindings of a list's draws cannot be asked.
        if (method.action == Action::Clear || method.action == Action::Blit)
            m_start.noteDraw(method, arguments);
    };
    for (const std::string& warning :
         writeCommandList(call.at<IUnknown*>(1), call.self(), out, noteDraw))
        m_start.warn(warning);
    log(call);
    m_frame.add(inlined);
    m_written.read(targets.written(), m_implied);
    writeState(call.self(), m_implied);
}

void Recording::writeChange(const Written& written) {
    Bytes runs;
    if (written.mode == WriteMode::Discard || written.mode == WriteMode::Replace) {
        Bytes& copy = m_copies[{nameOf(written.resource), written.subresource}];
        runs = runsBetween(copy, written.after);
        copy = written.after;
    } else {
        runs = runsBetween(written.before, written.after);
    }
    m_implied.add(Id::Stillframe_Write, nullptr, written.resource, written.subresource,
                  written.mode, written.begin, UINT(written.begin + written.after.size()),
                  runs.data(), UINT(runs.size()));
}

void Recording::writeWhole(IUnknown* resource, std::uint32_t subresource) {
    const std::unique_ptr<Resource> opened = openResource(resource);
    if (!opened || subresource >= opened->shape().subresources())
        return;
    if (std::optional<Bytes> bytes = opened->contents(subresource))
        return writeChange({resource, subresource, WriteMode::Replace, 0, {}, std::move(*bytes)});
    m_start.warn(concat("What the frame writes to ", refText(nameOf(resource)),
                        " is not captured: Direct3D cannot read it back."));
}

void Recording::readPicture(const RenderTarget& target) {
    m_written.readDrawn(m_lastDevice, m_implied);
    try {
        m_picture = pictureOf(target);
    } catch (const std::runtime_error& error) {
        return m_start.warn(concat("A frame has no picture: ", error.what(), "."));
    }
    m_pictureSource = {m_start.save(target.resource), target.subresource, target.slice,
                       target.format != nullptr ? target.format->value : 0};
}

void Recording::sendInfo() {
    protocol::CaptureInfo info = inject::describeProcess();
    info.api = m_api;
    info.frame = m_take->firstFrame();
    info.renderer = m_start.adapter();
    std::ranges::copy(m_start.warnings(), std::back_inserter(info.warnings));
    m_take->sendIfChanged(protocol::BlockType::Info, encodeCaptureInfo(info));
    m_sentInfo = true;
}

void Recording::recordPresent(LiveCall& call, IUnknown* backBuffer) {
    locked([&] {
        const auto freeze = m_take->freezeClock();
        readPicture(targetOf(backBuffer));
        if (const auto image = m_take->framesLeft() != 1 ? openResource(backBuffer) : nullptr;
            image && m_picture && image->shape().samples == 1)
            m_shown = image->contents(0);
    });
    record(call);
}

void Recording::endFrame(IUnknown* backBuffer) {
    locked([&] {
        const auto freeze = m_take->freezeClock();
        if (backBuffer == nullptr)
            readPicture(boundTargets(m_lastDevice).shown());
        m_start.flush();
        m_frame.flush();
        sendInfo();
        Bytes source;
        appendValue(source, std::exchange(m_pictureSource, {}));
        m_send(Block::FrameEnd, source);
        if (m_picture)
            m_take->sendPicture(*m_picture);
        m_take->frameWritten(std::exchange(m_draws, 0), std::exchange(m_picture, {}).has_value());
        m_written.beginFrame();
        // A replay has no swap chain, and so no other buffer that takes this one's place.
        const std::optional<Bytes> shown = std::exchange(m_shown, {});
        const auto image = shown && m_take->running() ? openResource(backBuffer) : nullptr;
        if (std::optional<Bytes> now = image ? image->contents(0) : std::nullopt;
            now && now != shown)
            writeChange({backBuffer, 0, WriteMode::Replace, 0, {}, std::move(*now)});
    });
}

} // namespace stillframe::d3d
