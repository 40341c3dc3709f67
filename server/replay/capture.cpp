#include "server/replay/capture.h"

#include "base/text.h"
#include "protocol/forms/frame_forms.h"
#include "server/analysis/fidelity_sum.h"
#include "server/support/error.h"

#include <algorithm>
#include <numeric>

namespace stillframe::server::replay {

namespace fs = std::filesystem;
using protocol::Event;
using protocol::Image;

Capture::Capture(Runtime& runtime, const fs::path& path, File file, const std::string& device)
    : m_path(path), m_file(file), m_device(device.empty() ? runtime.device : device),
      m_stamp(os::stampOf(path.string())), m_reader(path),
      m_descriptor(os::openToRead(path.string())), m_info(m_reader.info()),
      m_players(m_reader, [this, &runtime](const Stretch& stretch) {
          return startPlayer(runtime, stretch);
      }) {
    const auto wrapper = std::ranges::find(runtime.wrappers, m_info.api, &launch::Wrapper::api);
    if (wrapper == runtime.wrappers.end())
        throw Error(Fault::Failed,
                    "{} is a capture of {}, and this Stillframe replays only {}. Install one that "
                    "has that API.",
                    path.string(), m_info.api, launch::apiNames(runtime.wrappers));
    m_wrapper = *wrapper;
}

Capture::~Capture() {
    if (m_file == File::Temporary)
        os::removeFile(m_path.string());
}

std::unique_ptr<PlayerProcess> Capture::startPlayer(Runtime& runtime,
                                                    const Stretch& stretch) const {
    launch::requirePlayer(m_wrapper);
    return std::make_unique<PlayerProcess>(runtime, m_wrapper, m_path, stretch, m_device);
}

void Capture::requireUnchanged() const {
    if (m_file == File::Kept && os::stampOf(m_path.string()) != m_stamp)
        throw Error(Fault::WrongState, "{} was changed or moved while it was open. Open it again.",
                    m_path.string());
}

protocol::Bytes Capture::encodedExperiments(const Stretch* stretch) {
    if (stretch != nullptr)
        return protocol::encode(protocol::SetExperiments{});
    return protocol::encode(protocol::SetExperiments{{}, m_experiments->inEffect});
}

void Capture::verify(Caller& caller) const {
    for (std::size_t index = 0; index < m_reader.blockCount(); ++index) {
        caller.checkPresent();
        m_reader.checkBlock(index);
    }
}

const protocol::FrameRecord& Capture::frame(std::uint64_t number) const {
    if (const std::optional<std::size_t> found = protocol::findFrame(frames(), number))
        return frames()[*found];
    throw Error(Fault::BadValue, "{}", protocol::explainNoSuchFrame(frames(), number));
}

std::uint64_t Capture::mainFrame() const {
    const auto& all = frames();
    const auto alarmed = std::ranges::find_if(
        all, [](const auto& one) { return one.alarm != protocol::Alarm::None; });
    if (alarmed != all.end())
        return alarmed->number;
    return (all.size() > 1 && !all.back().whole() ? all[all.size() - 2] : all.back()).number;
}

const std::vector<protocol::ListedFrame>& Capture::listedFrames(Caller& caller) {
    const auto& listed = askOnce<protocol::GetFrames>(caller);
    if (listed.size() != frames().size())
        throw Error(Fault::Failed, "the player's list of frames is malformed. Ask again.");
    return listed;
}

const protocol::ListedFrame& Capture::listedFrame(std::uint64_t number, Caller& caller) {
    const std::size_t at = &frame(number) - frames().data();
    return listedFrames(caller)[at];
}

const Stretch* Capture::stretchOfFrame(std::uint64_t frame) {
    return experimentCount() == 0 ? m_players.stretchOfFrame(frame) : nullptr;
}

std::vector<protocol::Fidelity> Capture::checkFidelity(std::uint64_t number, Caller& caller) {
    frame(number);
    std::vector<protocol::Fidelity> all =
        askAt(stretchOfFrame(number), protocol::CheckFidelity{{}, number}, caller);
    if (all.size() != (number == 0 ? frames().size() : 1))
        throw Error(Fault::Failed, "the player did not check each frame. Ask again.");
    if (number != 0 || experimentCount() != 0)
        return all;
    for (const Stretch& stretch : m_players.stretches()) {
        if (stretch.firstFrame == frames().front().number)
            continue; // those are the blocks that have just been replayed
        for (const protocol::Fidelity& again : askAt(&stretch, protocol::CheckFidelity{}, caller))
            analysis::takeWorse(all[&frame(again.frame) - frames().data()], again);
    }
    return all;
}

protocol::CounterTable Capture::profile(protocol::Profile question, Caller& caller) {
    const Stretch* stretch = stretchOfFrame(question.frame);
    const bool hasRows = question.firstDraw <= question.lastDraw;
    if (stretch != nullptr && hasRows &&
        (question.firstDraw <= stretch->drawsBefore || question.lastDraw > stretch->lastDraw))
        stretch = nullptr;
    if (stretch != nullptr && hasRows) {
        question.firstDraw -= stretch->drawsBefore;
        question.lastDraw -= stretch->drawsBefore;
    }
    protocol::CounterTable table = askAt(stretch, question, caller);
    if (question.wholeFrame && table.frameTime.empty())
        throw Error(Fault::Failed, "the player did not time the frame. Try again.");
    if (stretch == nullptr)
        return table;
    for (protocol::CounterRow& row : table.rows)
        row.draw += stretch->drawsBefore;
    if (!table.otherCalls)
        return table;
    std::uint64_t linesBefore = 0;
    for (const protocol::ListedFrame& one : listedFrames(caller))
        linesBefore += one.number < stretch->firstFrame ? one.calls : 0;
    const auto groupsBefore = std::ranges::count_if(events(caller), [&](const Event& event) {
        return event.kind == Event::Kind::MarkerBegin && event.frame < stretch->firstFrame;
    });
    for (protocol::CallCost& cost : *table.otherCalls) {
        cost.line += linesBefore;
        cost.draw += stretch->drawsBefore;
        cost.group += cost.group != 0 ? groupsBefore : 0;
    }
    return table;
}

std::uint64_t Capture::shownFrame(std::uint64_t number) const {
    const auto last = std::find_if(frames().rbegin(), frames().rend(),
                                   [](const auto& one) { return one.hasPicture; });
    return number == 0 && last != frames().rend() ? last->number : frame(number).number;
}

Image Capture::presentedImage(std::uint64_t number) const {
    requireUnchanged();
    const protocol::FrameRecord& shown = frame(shownFrame(number));
    std::optional<Image> image = m_reader.presentedImage(&shown - frames().data());
    if (!image)
        throw Error(Fault::WrongState,
                    "the capture holds no picture of what the program showed. {}",
                    explainNoPicture(shown));
    return std::move(*image);
}

Image Capture::replayedImage(std::uint64_t number, Caller& caller) {
    const std::uint64_t shown = shownFrame(number);
    Image image = askAt(stretchOfFrame(shown), protocol::GetReplayedImage{{}, shown}, caller);
    if (!image.consistent())
        throw Error(Fault::Failed, "the player's picture is malformed. Ask again.");
    return image;
}

Image Capture::differenceImage(std::uint64_t number, Caller& caller) {
    const Image presented = presentedImage(number);
    return protocol::markDifferingPixels(presented, replayedImage(number, caller));
}

const std::vector<Event>& Capture::events(Caller& caller) {
    return askOnce<protocol::GetEvents>(caller);
}

std::uint32_t Capture::drawCount(Caller& caller) {
    // Listing the events would load all the frames.
    if (m_drawCount == 0 && !m_players.stretches().empty() && frames().back().draws)
        m_drawCount = std::transform_reduce(frames().begin(), frames().end(), 0U, std::plus(),
                                            [](const auto& one) { return one.draws.value_or(0); });
    if (m_drawCount == 0)
        m_drawCount = std::ranges::count(events(caller), Event::Kind::Draw, &Event::kind);
    return m_drawCount;
}

const protocol::CounterSet& Capture::counters(Caller& caller) {
    return askOnce<protocol::GetCounters>(caller);
}

std::string explainNoPicture(const protocol::FrameRecord& frame) {
    if (!frame.whole())
        return fmt::format("The program ended in frame {}.", frame.number);
    return "If its warnings do not say why, it was let go to save memory while looking back.";
}

std::string describeFrames(const Capture& capture) {
    const std::vector<protocol::FrameRecord>& frames = capture.frames();
    std::string text = frames.size() == 1 ? fmt::format("frame {}", frames.front().number)
                                          : fmt::format("frames {} to {}", frames.front().number,
                                                        frames.back().number);
    for (const protocol::FrameRecord& frame : frames) {
        const std::string remark = protocol::remarkOn(
            {.alarm = frame.alarm, .end = frame.end, .lastCall = frame.lastCall});
        if (!remark.empty())
            text += fmt::format(" (frame {}: {})", frame.number, base::printableLine(remark));
    }
    return text;
}

} // namespace stillframe::server::replay
