#include "wrappers/d3d/backend/inspect/frame.h"

#include "wrappers/d3d/calls/call_text.h"
#include "wrappers/d3d/state/digests.h"
#include "wrappers/d3d/system/text.h"

#include <algorithm>

namespace stillframe::d3d {
namespace {

using protocol::Event;
using protocol::Image;

// What a draw's hash is made of, followed through the calls alone.
class BoundNames {
public:
    void follow(const Call& call) {
        std::string name(call.method->shortName());
        if (name == "ClearState")
            m_bound.clear();
        if (name.starts_with("OMSetRenderTargets"))
            name = "targets";
        else if (name == "SetRenderTarget")
            name += concat(call.arguments[1]);
        else if (!name.ends_with("Shader") && name != "SetDepthStencilSurface")
            return;
        std::string& refs = m_bound[name] = "";
        forEachInput(call, [&](Ref ref) {
            if (ref != 0 && ref != call.arguments[0])
                refs += concat(ref, " ");
        });
    }

    std::uint64_t hash() const {
        std::string text;
        for (const auto& [name, refs] : m_bound)
            text += refs;
        return hashOf(text);
    }

private:
    std::map<std::string, std::string> m_bound;
};

std::string markerText(const Call& call) {
    for (std::size_t at = 1; at < call.arguments.size(); ++at)
        if (types()[call.method->parameters[at - 1].type].kind == Kind::WideText &&
            call.arguments[at] != 0)
            return narrow(fromWord<const wchar_t*>(call.arguments[at]));
    return "";
}

std::vector<Event> listEvents(const CaptureFile& file) {
    std::vector<Event> events;
    BoundNames bound;
    for (const Call& call : file.state)
        bound.follow(call);
    std::uint32_t draws = 0;
    for (const Call& call : file.frame) {
        const Action action = call.method->action;
        const std::string name(call.method->shortName());
        if (call.has(Skipped))
            continue;
        if (call.method->isDraw())
            events.push_back({Event::Kind::Draw, ++draws, name, argumentsText(call), bound.hash(),
                              errorOf(call)});
        else if (isRun(call))
            bound.follow(call);
        else if (action >= Action::MarkerBegin && action <= Action::Marker)
            events.push_back({action == Action::MarkerBegin ? Event::Kind::MarkerBegin
                              : action == Action::MarkerEnd ? Event::Kind::MarkerEnd
                                                            : Event::Kind::Marker,
                              draws, name, markerText(call)});
    }
    return events;
}

protocol::Trace listCalls(const CaptureFile& file) {
    protocol::Trace trace{file.info.frame};
    for (const Call& call : file.frame)
        if (!call.has(Implied))
            trace.calls.push_back(traceOf(call));
    return trace;
}

Image pictureNow(Replayer& replayer, std::uint32_t draw) {
    const RenderTargets targets = replayer.targetsOf(draw);
    const RenderTarget target =
        draw == 0 && !targets.shown().resource ? replayer.presentedTarget() : targets.shown();
    player::reportActivity("reading the picture");
    try {
        return pictureOf(target);
    } catch (const std::runtime_error& error) {
        throw player::BadRequest(
            concat("draw ", draw, " has no picture: ", error.what(), ". Choose another draw."));
    }
}

std::optional<Image> finalPicture(Replayer& replayer) {
    replayer.seekEnd();
    const RenderTarget target = replayer.presentedTarget();
    player::reportActivity("reading the picture");
    return target.resource ? std::optional(pictureOf(target)) : std::nullopt;
}

void compareWritten(Replayer& replayer, protocol::Fidelity& fidelity) {
    const std::vector<Call>& frame = replayer.file().frame;
    std::set<Ref> checked;
    std::set<Ref> differing;
    for (std::size_t at = 0; at < frame.size(); ++at) {
        if (frame[at].id() != Id::Stillframe_Digest)
            continue;
        const auto word = [&](std::size_t index) {
            return std::uint32_t(frame[at].arguments[index]);
        };
        replayer.seek(at);
        const auto digest = digestOf(replayer.targetAt({word(1), word(2), word(3), word(4)}));
        if (digest)
            checked.insert(word(1));
        if (digest && digest != word(5))
            differing.insert(word(1));
    }
    fidelity.checkedResources = std::uint32_t(checked.size());
    // The count of pixels speaks for the picture.
    differing.erase(replayer.file().picture.resource);
    for (const Ref ref : differing)
        fidelity.differingResources.push_back(refText(ref));
}

bool hasManagedTextures(const CaptureFile& file) {
    return std::ranges::any_of(file.objects, [](const Call& call) {
        const std::size_t pool = call.method->find("Pool");
        return pool != 0 && call.method->shortName().ends_with("Texture") &&
               call.arguments[pool] == D3DPOOL_MANAGED;
    });
}

protocol::Fidelity checkFidelity(Replayer& replayer) {
    const CaptureFile& file = replayer.file();
    replayer.invalidate();
    protocol::Fidelity fidelity{{}, 0, replayer.driver(), file.info.warnings};
    compareWritten(replayer, fidelity);
    const std::optional<Image> replayed = finalPicture(replayer);
    for (const std::string& warning : replayer.executor().warnings())
        fidelity.warnings.push_back(warning);
    if (file.presented) {
        fidelity.totalPixels = file.presented->pixelCount();
        fidelity.differingPixels =
            countDifferingPixels(*file.presented, replayed.value_or(Image()));
    }
    if (!fidelity.exact() && hasManagedTextures(file))
        fidelity.warnings.emplace_back(
            "A managed texture that is compressed, or is drawn within an occlusion query, is "
            "replayed as the program wrote it. The runtime may not have uploaded all of that.");
    if (!fidelity.exact() && file.info.addressBits == 32)
        fidelity.warnings.emplace_back("The program used the driver's 32-bit build, and the replay "
                                       "uses the 64-bit one. The two may round differently.");
    return fidelity;
}

} // namespace

std::uint64_t hashOf(ByteView bytes) {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

std::uint64_t hashOf(const std::string& text) {
    return std::hash<std::string>()(text);
}

Image pictureAfter(Replayer& replayer, std::uint32_t draw) {
    replayer.seekAfter(draw);
    return pictureNow(replayer, draw);
}

void serveFrame(player::PlayerLoop& loop, Player& player) {
    using namespace protocol;
    loop.on<GetEvents>([&](const auto&) { return listEvents(player.file()); });
    loop.on<GetCallLog>([&](const auto&) { return listCalls(player.file()); });
    loop.on<GetDrawImage>(
        [&](const auto& request) { return pictureAfter(player.replayer(), request.draw); });
    loop.on<GetReplayedImage>([&](const auto&) {
        if (std::optional<Image> picture = finalPicture(player.replayer()))
            return std::move(*picture);
        throw player::BadRequest("the frame ends with no picture. Ask for that of a draw instead.");
    });
    loop.on<CheckFidelity>([&](const auto&) { return checkFidelity(player.replayer()); });
}

} // namespace stillframe::d3d
