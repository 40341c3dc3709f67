#include "server/replay/capture.h"

#include "server/support/error.h"

#include <algorithm>

namespace stillframe::server::replay {

namespace fs = std::filesystem;
using protocol::Event;
using protocol::Image;

Capture::Capture(Runtime& runtime, const fs::path& path, File file)
    : m_path(path), m_file(file), m_stamp(os::stampOf(path)), m_reader(path),
      m_descriptor(os::openToRead(path)), m_info(m_reader.info()),
      m_player([this, &runtime] { return startPlayer(runtime); }, m_idle),
      m_profiler([this, &runtime] { return startPlayer(runtime); }, m_idle) {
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
        os::removeFile(m_path);
}

std::unique_ptr<PlayerProcess> Capture::startPlayer(Runtime& runtime) const {
    launch::requirePlayer(m_wrapper);
    return std::make_unique<PlayerProcess>(runtime, m_wrapper, m_path);
}

void Capture::requireUnchanged() const {
    if (m_file == File::Kept && os::stampOf(m_path) != m_stamp)
        throw Error(Fault::WrongState, "{} was changed or moved while it was open. Open it again.",
                    m_path.string());
}

protocol::Bytes Capture::encodedExperiments() {
    return protocol::encode(protocol::SetExperiments{{}, m_experiments->inEffect});
}

void Capture::verify(Caller& caller) const {
    for (std::size_t index = 0; index < m_reader.blockCount(); ++index) {
        caller.checkPresent();
        m_reader.checkBlock(index);
    }
}

Image Capture::presentedImage() const {
    requireUnchanged();
    std::optional<Image> image = m_reader.presentedImage();
    if (!image)
        throw Error(Fault::WrongState, "the capture holds no picture of what the program showed. "
                                       "Its warnings say why.");
    return std::move(*image);
}

Image Capture::differenceImage(Caller& caller) {
    const Image presented = presentedImage();
    const Image replayed = ask(protocol::GetReplayedImage{}, caller);
    if (!replayed.consistent())
        throw Error(Fault::Failed, "the player's picture is malformed. Ask again.");
    return protocol::markDifferingPixels(presented, replayed);
}

const std::vector<Event>& Capture::events(Caller& caller) {
    return askOnce<protocol::GetEvents>(caller);
}

std::uint32_t Capture::drawCount(Caller& caller) {
    if (m_drawCount == 0)
        m_drawCount = std::ranges::count(events(caller), Event::Kind::Draw, &Event::kind);
    return m_drawCount;
}

const protocol::CounterSet& Capture::counters(Caller& caller) {
    return askOnce<protocol::GetCounters>(caller);
}

} // namespace stillframe::server::replay
