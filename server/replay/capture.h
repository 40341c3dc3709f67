// An open capture: its file, its players, and the answers that never change. A live pause and a
// saved file are both this. Any thread.
#pragma once

#include "base/os/file.h"
#include "protocol/file/container.h"
#include "protocol/link/debugging_messages.h"
#include "protocol/link/player_messages.h"
#include "server/replay/players.h"
#include "server/support/guarded.h"

#include <typeindex>
#include <unordered_map>

namespace stillframe::server::replay {

class Capture {
public:
    enum class File { Kept, Temporary };

    // `device` takes the place of the runtime's.
    Capture(Runtime& runtime, const std::filesystem::path& path, File file,
            const std::string& device = "");
    ~Capture();

    template <class T>
    typename T::Reply ask(const T& request, Caller& caller) {
        return askAt(stretchFor(request), request, caller);
    }

    // Of that frame, or with 0 of each. It holds for every way in which the frame may be replayed.
    std::vector<protocol::Fidelity> checkFidelity(std::uint64_t frame, Caller& caller);
    protocol::CounterTable profile(protocol::Profile question, Caller& caller);

    // For an answer that never changes. The lock is not held while asking, so each caller can leave
    // on its own. The first answer stays.
    template <class T>
    const typename T::Reply& askOnce(Caller& caller) {
        struct Memory : Guarded<std::optional<typename T::Reply>> {};
        Memory& memory = attachment<Memory>();
        if (const auto known = memory.lock(); known.value)
            return *known.value;
        typename T::Reply answer = ask(T{}, caller);
        const auto known = memory.lock();
        return known.value ? *known.value : known.value.emplace(std::move(answer));
    }

    // The capture's one T, which is made at the first call and lives as long as it does.
    template <class T>
    T& attachment() {
        const auto all = m_attachments.lock();
        std::shared_ptr<void>& one = all.value[typeid(T)];
        if (!one)
            one = std::make_shared<T>();
        return *static_cast<T*>(one.get());
    }

    // Reads every block, so that damage shows at once rather than in some later request.
    void verify(Caller& caller) const;

    // Throws if the file is no longer the one that was opened.
    void requireUnchanged() const;

    const std::filesystem::path& path() const { return m_path; }
    // Whether the user has a file of it.
    std::atomic<bool>& saved() { return m_saved; }
    const protocol::CaptureInfo& info() const { return m_info; }
    int descriptor() const { return m_descriptor.get(); } // read it with pread
    std::atomic<std::uint32_t>& breakPoint() { return m_breakPoint; }

    struct Experiments {
        std::vector<protocol::Experiment> inEffect;
        std::uint32_t lastId = 0;
    };
    // Kept here, so that they reach both players and outlive a crash.
    Guarded<Experiments>& experiments() { return m_experiments; }
    std::uint32_t experimentCount() { return m_experiments->inEffect.size(); }

    // Frames go by their numbers in the program, and each function refuses one that is not there.
    const std::vector<protocol::FrameRecord>& frames() const { return m_reader.frames(); }
    const protocol::FrameRecord& frame(std::uint64_t number) const;
    // The one that the capture was saved for, or else the last that is whole.
    std::uint64_t mainFrame() const;
    const std::vector<protocol::ListedFrame>& listedFrames(Caller& caller);
    const protocol::ListedFrame& listedFrame(std::uint64_t number, Caller& caller);

    // With 0, of the last frame that has a picture.
    protocol::Image presentedImage(std::uint64_t frame) const;
    protocol::Image replayedImage(std::uint64_t frame, Caller& caller);
    protocol::Image differenceImage(std::uint64_t frame, Caller& caller);

    const std::vector<protocol::Event>& events(Caller& caller);
    std::uint32_t drawCount(Caller& caller);
    const protocol::CounterSet& counters(Caller& caller);

private:
    template <class T>
    typename T::Reply askAt(const Stretch* stretch, const T& request, Caller& caller) {
        requireUnchanged();
        return protocol::decode<typename T::Reply>(m_players.ask(
            stretch, {T::type, 0, protocol::encode(request)}, encodedExperiments(stretch), caller));
    }

    // An experiment changes all later frames, and the program's own snapshots know nothing of it.
    template <class T>
    const Stretch* stretchFor(const T& request) {
        if constexpr (requires { request.draw; }) {
            const Stretch* stretch = m_players.stretchOfDraw(request.draw);
            bool reachesOut = T::type == protocol::MessageType::GetPixelHistory ||
                              T::type == protocol::MessageType::GetCallStack;
            if constexpr (requires { request.onlyUsed; })
                reachesOut = !request.onlyUsed;
            if constexpr (requires { request.markChanges; })
                reachesOut = request.markChanges && request.draw > 1 && stretch != nullptr &&
                             request.draw == stretch->drawsBefore + 1;
            return reachesOut || experimentCount() != 0 ? nullptr : stretch;
        }
        return nullptr;
    }

    const Stretch* stretchOfFrame(std::uint64_t frame);
    std::uint64_t shownFrame(std::uint64_t frame) const;
    protocol::Bytes encodedExperiments(const Stretch* stretch);
    std::unique_ptr<PlayerProcess> startPlayer(Runtime& runtime, const Stretch& stretch) const;

    std::filesystem::path m_path;
    File m_file;
    std::string m_device;
    os::FileStamp m_stamp;
    std::atomic<bool> m_saved = false;
    protocol::ContainerReader m_reader;
    os::Descriptor m_descriptor;
    protocol::CaptureInfo m_info;
    launch::Wrapper m_wrapper;
    // MinGW's order of types is not a strict one where some are local to a file.
    Guarded<std::unordered_map<std::type_index, std::shared_ptr<void>>> m_attachments;
    std::atomic<std::uint32_t> m_drawCount = 0; // once it has been counted
    std::atomic<std::uint32_t> m_breakPoint = 0;
    Guarded<Experiments> m_experiments;
    Players m_players;
};

std::string explainNoPicture(const protocol::FrameRecord& frame);
// "frames 7 to 9 (frame 8: flickers)"
std::string describeFrames(const Capture& capture);

} // namespace stillframe::server::replay
