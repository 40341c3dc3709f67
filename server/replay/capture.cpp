#include "server/replay/capture.h"

#include "server/support/error.h"

#include <algorithm>
#include <fcntl.h>
#include <sys/stat.h>

namespace stillframe::server::replay {

namespace fs = std::filesystem;
using protocol::Event;
using protocol::Image;

namespace {

std::tuple<std::uint64_t, std::int64_t, std::int64_t, std::int64_t> stampOf(const fs::path& path) {
    struct stat status {};
    ::stat(path.c_str(), &status);
    return {status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

} // namespace

Capture::Capture(Runtime& runtime, const fs::path& path, File file)
    : m_path(path), m_file(file), m_stamp(stampOf(path)), m_reader(path),
      m_descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC)), m_info(m_reader.info()),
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
        ::unlink(m_path.c_str());
}

std::unique_ptr<PlayerProcess> Capture::startPlayer(Runtime& runtime) const {
    launch::requirePlayer(m_wrapper);
    return std::make_unique<PlayerProcess>(runtime, m_wrapper, m_path);
}

void Capture::requireUnchanged() const {
    if (m_file == File::Kept && stampOf(m_path) != m_stamp)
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

// The lock is not held while asking, so each caller can leave on its own. The first answer stays.
template <class T>
const typename T::Reply& Capture::remember(Guarded<std::optional<typename T::Reply>>& memory,
                                           Caller& caller) {
    if (const auto known = memory.lock(); known.value)
        return *known.value;
    typename T::Reply answer = ask(T{}, caller);
    const auto known = memory.lock();
    return known.value ? *known.value : known.value.emplace(std::move(answer));
}

const std::vector<Event>& Capture::events(Caller& caller) {
    return remember<protocol::GetEvents>(m_events, caller);
}

std::uint32_t Capture::drawCount(Caller& caller) {
    if (m_drawCount == 0)
        m_drawCount = std::ranges::count(events(caller), Event::Kind::Draw, &Event::kind);
    return m_drawCount;
}

const protocol::DispatchInfo& Capture::dispatch(Caller& caller) {
    return remember<protocol::GetDispatch>(m_dispatch, caller);
}

const protocol::CounterSet& Capture::counters(Caller& caller) {
    return remember<protocol::GetCounters>(m_counters, caller);
}

} // namespace stillframe::server::replay
