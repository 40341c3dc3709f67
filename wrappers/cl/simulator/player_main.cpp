// The OpenCL player: simulates the one dispatch that a capture holds. It never loads a driver,
// whose LLVM could clash with the simulator's.
#include "player/player_loop.h"
#include "wrappers/cl/simulator/checks.h"
#include "wrappers/cl/simulator/debugger.h"

#include <iostream>

namespace stillframe::cl {
namespace {

using namespace protocol;

Index3 padded(const std::vector<std::uint64_t>& sizes, std::uint64_t rest) {
    Index3 index{{rest, rest, rest}};
    std::ranges::copy(sizes, index.at.begin());
    return index;
}

class KernelPlayer {
public:
    explicit KernelPlayer(std::string path) : m_path(std::move(path)) {}

    const DispatchInfo& info() {
        if (!m_saved)
            load(m_saved.emplace(m_path));
        return m_info;
    }

    auto simulate(const auto& work) {
        const auto explain = [&](const std::vector<Obstacle>& obstacles) {
            const auto& [feature, place] = obstacles.front();
            return player::BadRequest(
                m_info.kernel + " cannot be simulated: " + feature +
                (place.line == 0 ? "" : ", at line " + std::to_string(place.line)) +
                ". It can still be profiled.");
        };
        if (!info().obstacles.empty())
            throw explain(m_info.obstacles);
        try {
            return work(*m_machine, *m_debugger);
        } catch (const Unsupported& unsupported) {
            m_debugger->forgetRun();
            throw explain(unsupported.obstacles);
        }
    }

private:
    void load(const SavedDispatch& saved) {
        m_info = {saved.kernel,
                  saved.number,
                  std::uint32_t(saved.global.size()),
                  padded(saved.offset, 0),
                  padded(saved.global, 1),
                  padded(saved.group, saved.group.empty() ? 0 : 1)};
        m_info.notes = saved.warnings;
        for (const SourceFile& file : saved.files)
            m_info.files.push_back({file.name, file.text});
        for (const Unit& unit : saved.units) {
            for (const std::string& option : unit.options)
                m_info.options += (m_info.options.empty() ? "" : " ") + option;
        }
        try {
            m_machine = std::make_unique<Machine>(saved, m_info);
            m_debugger = std::make_unique<Debugger>(*m_machine);
            for (const Region& region : m_machine->regions())
                m_info.memories.push_back(describe(region));
        } catch (const Unsupported& unsupported) {
            m_info.obstacles = unsupported.obstacles;
        }
    }

    std::string m_path;
    std::optional<SavedDispatch> m_saved;
    DispatchInfo m_info;
    std::unique_ptr<Machine> m_machine;
    std::unique_ptr<Debugger> m_debugger;
};

template <class Request, class Reply>
void onDebugger(player::PlayerLoop& loop, KernelPlayer& session,
                Reply (Debugger::*answer)(const Request&)) {
    loop.on<Request>([&session, answer](const Request& request) {
        return session.simulate(
            [&](Machine&, Debugger& debugger) { return (debugger.*answer)(request); });
    });
}

template <class... Requests>
void refuseFrameRequests(player::PlayerLoop& loop) {
    (loop.on<Requests>([](const Requests&) -> typename Requests::Reply {
        throw player::BadRequest("this capture holds an OpenCL kernel, not a frame. Use "
                                 "`stillframe cl-check` or `stillframe open`.");
    }),
     ...);
}

void serve(player::PlayerLoop& loop, KernelPlayer& session) {
    loop.on<GetDispatch>([&](const auto&) { return session.info(); });
    loop.on<CheckKernel>([&](const CheckKernel& request) {
        return session.simulate([&](Machine& machine, Debugger& debugger) {
            debugger.forgetRun();
            return checkKernel(machine, request.groups);
        });
    });
    onDebugger(loop, session, &Debugger::place);
    onDebugger(loop, session, &Debugger::move);
    onDebugger(loop, session, &Debugger::variables);
    onDebugger(loop, session, &Debugger::acrossGroup);
    onDebugger(loop, session, &Debugger::memory);
    refuseFrameRequests<GetEvents, CheckFidelity, GetCounters>(loop);
}

} // namespace
} // namespace stillframe::cl

int main(int count, char** arguments) try {
    using namespace stillframe;
    if (count != 3) {
        std::cerr << "This program is started by `stillframe`; use that command.\n";
        return 2;
    }
    std::cout.rdbuf(nullptr); // a kernel's printf would repeat with every run of it
    player::PlayerLoop loop(arguments[2]);
    cl::KernelPlayer session(arguments[1]);
    cl::serve(loop, session);
    loop.run();
    std::_Exit(0);
} catch (const std::exception& error) {
    std::cerr << "Error: " << error.what() << '\n';
    return 1;
}
