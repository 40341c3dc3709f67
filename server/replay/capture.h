// An open capture: its file, its players, and the answers that never change. A live pause and a
// saved file are both this. Any thread.
#pragma once

#include "base/os/file.h"
#include "protocol/file/container.h"
#include "protocol/link/debugging_messages.h"
#include "server/replay/player.h"
#include "server/support/guarded.h"

#include <typeindex>

namespace stillframe::server::replay {

class Capture {
public:
    enum class File { Kept, Temporary };

    Capture(Runtime& runtime, const std::filesystem::path& path, File file);
    ~Capture();

    template <class T>
    typename T::Reply ask(const T& request, Caller& caller) {
        requireUnchanged();
        // Profiling can take minutes, so it has a queue of its own.
        Player& player = protocol::isProfiling(T::type) ? m_profiler : m_player;
        return protocol::decode<typename T::Reply>(
            player.ask({T::type, 0, protocol::encode(request)}, encodedExperiments(), caller));
    }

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

    protocol::Image presentedImage() const;
    protocol::Image differenceImage(Caller& caller);
    const std::vector<protocol::Event>& events(Caller& caller);
    std::uint32_t drawCount(Caller& caller);
    const protocol::CounterSet& counters(Caller& caller);

private:
    protocol::Bytes encodedExperiments();
    std::unique_ptr<PlayerProcess> startPlayer(Runtime& runtime) const;

    std::filesystem::path m_path;
    File m_file;
    os::FileStamp m_stamp;
    std::atomic<bool> m_saved = false;
    protocol::ContainerReader m_reader;
    os::Descriptor m_descriptor;
    protocol::CaptureInfo m_info;
    launch::Wrapper m_wrapper;
    Guarded<std::map<std::type_index, std::shared_ptr<void>>> m_attachments;
    std::atomic<std::uint32_t> m_drawCount = 0; // once it has been counted
    std::atomic<std::uint32_t> m_breakPoint = 0;
    Guarded<Experiments> m_experiments;
    IdlePlayers m_idle;
    Player m_player;
    Player m_profiler;
};

} // namespace stillframe::server::replay
