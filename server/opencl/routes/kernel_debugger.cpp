// FD for kernels: the captured dispatch in a simulator.
#include "base/text.h"
#include "server/opencl/routes/kernel_routes.h"
#include "server/support/words.h"
#include "wrappers/cl/protocol/kernel_forms.h"
#include "wrappers/cl/protocol/kernel_messages.h"

#include <algorithm>

namespace stillframe::server::routes {
namespace {

using namespace protocol;
using Move = MoveInKernel::Kind;
using routing::Request;

constexpr std::size_t longestHistory = 1000;

const DispatchInfo& dispatchOf(Request& request) {
    return request.capture().askOnce<GetDispatch>(request.caller());
}

struct SharedSession : KernelSession {
    std::timed_mutex turn;
};

// Holds the capture's session for one request, so that requests take their turns.
class Debugging {
public:
    explicit Debugging(Request& request)
        : m_request(request), m_session(request.capture().attachment<SharedSession>()),
          m_turn(takeTurn(m_session.turn, request.caller())), m_dispatch(dispatchOf(request)) {}

    const DispatchInfo& dispatch() const { return m_dispatch; }
    KernelSession& session() { return m_session; }

    const KernelStop& stop() {
        if (!m_session.stop)
            m_session.stop = m_request.ask(MoveInKernel{});
        return *m_session.stop;
    }

    void moveTo(KernelStop next) {
        m_session.history.push_back(stop());
        if (m_session.history.size() > longestHistory)
            m_session.history.erase(m_session.history.begin());
        m_session.stop = std::move(next);
    }

    void move(Move kind, const Index3& item = {}) {
        moveTo(m_request.ask(MoveInKernel{{}, stop().moment, kind, m_session.breakPoints, item}));
    }

    Inspection inspection(const std::string& expression) {
        return {stop().moment, m_request.number("frame").value_or(0), expression};
    }

    // By its whole name, or by the end of its path.
    std::uint32_t file() const {
        const auto given = m_request.argument("file");
        std::vector<std::string> names;
        for (const KernelFile& file : m_dispatch.files) {
            if (!given || sameName(file.name, given->text()) ||
                file.name.ends_with('/' + given->text()))
                return names.size();
            names.push_back(file.name);
        }
        if (names.empty() || !given)
            throw Error(Fault::WrongState, "the capture holds no source. FD/Kernel.xml says why.");
        given->reject("one of " + join(names));
    }

private:
    Request& m_request;
    SharedSession& m_session;
    std::unique_lock<std::timed_mutex> m_turn;
    const DispatchInfo& m_dispatch;
};

using Act = void (*)(Request&, Debugging&);

// A command that moves, and answers with where the work-item then is.
routing::XmlHandler moving(Act act) {
    return [act](Request& request, Element xml) {
        Debugging debugging(request);
        act(request, debugging);
        write(xml, debugging.dispatch(), debugging.stop());
    };
}

void step(Request& request, Debugging& debugging) {
    const std::string way = request.value().text();
    if (sameName(way, "back")) {
        std::vector<KernelStop>& history = debugging.session().history;
        if (history.empty())
            throw Error(Fault::WrongState, "there is no earlier stop. Step forward first.");
        debugging.session().stop = history.back();
        return history.pop_back();
    }
    for (const auto& [name, kind] :
         {std::pair("into", Move::Into), {"over", Move::Over}, {"out", Move::Out}}) {
        if (sameName(way, name))
            return debugging.move(kind);
    }
    request.value().reject("into, over, out or back");
}

void switchItem(Request& request, Debugging& debugging) {
    const DispatchInfo& dispatch = debugging.dispatch();
    const std::vector<Value> parts = request.value().list();
    if (parts.size() > 3)
        request.value().reject("a global id, such as 5 or 5,2");
    Index3 item = dispatch.offset;
    for (std::size_t axis = 0; axis < parts.size(); ++axis)
        item.at[axis] = parts[axis].integer(
            item.at[axis],
            item.at[axis] + std::max<std::uint64_t>(dispatch.global.at[axis], 1) - 1);
    debugging.move(Move::Switch, item);
}

void restart(Request& request, Debugging& debugging) {
    debugging.moveTo(request.ask(MoveInKernel{{}, KernelMoment{debugging.stop().moment.item}}));
}

void writeBreakPoints(Debugging& debugging, Element xml) {
    write(xml, debugging.dispatch(), debugging.session().breakPoints);
}

BreakPoint placed(Request& request, Debugging& debugging) {
    const SourceLine place{debugging.file(), std::uint32_t(request.value().integer(1, UINT32_MAX))};
    return request.ask(PlaceBreakPoint{{}, {place, request.text("condition")}});
}

void runTo(Request& request, Debugging& debugging) {
    const std::vector<BreakPoint> only{placed(request, debugging)};
    debugging.moveTo(request.ask(MoveInKernel{{}, debugging.stop().moment, Move::Continue, only}));
}

void addBreakPoint(Request& request, Element xml) {
    Debugging debugging(request);
    const BreakPoint point = placed(request, debugging);
    std::vector<BreakPoint>& points = debugging.session().breakPoints;
    std::erase_if(points, [&](const BreakPoint& other) { return other.place == point.place; });
    points.push_back(point);
    writeBreakPoints(debugging, xml);
}

void removeBreakPoint(Request& request, Element xml) {
    Debugging debugging(request);
    const bool all = sameName(request.value().text(), "all");
    const SourceLine place = all ? SourceLine() : placed(request, debugging).place;
    std::erase_if(debugging.session().breakPoints,
                  [&](const BreakPoint& point) { return all || point.place == place; });
    writeBreakPoints(debugging, xml);
}

void variables(Request& request, Element xml) {
    const std::string name = request.text("name");
    write(xml, request.ask(GetVariables{{}, Debugging(request).inspection(name)}));
}

void acrossGroup(Request& request, Element xml) {
    const std::string name = request.requiredArgument("name").text();
    Debugging debugging(request);
    write(xml, debugging.dispatch(), request.ask(GetAcrossGroup{{}, debugging.inspection(name)}));
}

void memory(Request& request, Element xml) {
    const std::string name = request.requiredArgument("name").text();
    auto [first, count] = pageArguments(request, 1000, 100'000);
    const MemoryRows table =
        request.ask(GetKernelMemory{{}, Debugging(request).stop().moment, name, first, count});
    write(xml, table, first);
}

void check(Request& request, Element xml) {
    std::uint64_t most = 0;
    if (const auto groups = request.argument("groups"))
        most = sameName(groups->text(), "all") ? UINT64_MAX : groups->integer(1);
    write(xml, dispatchOf(request), request.ask(CheckKernel{{}, most}));
}

void addMoves(Node& fd) {
    fd.xml("Stack.xml", "Where the work-item is, and how it came there",
           moving([](Request&, Debugging&) {}));
    const auto add = [&](const char* name, const char* help, Act act) -> routing::Command& {
        return fd.xml(name, help, moving(act)).acting();
    };
    add("Step", "Steps into, over, out or back", step).withValue();
    add("Continue", "Runs the work-item to a break point or its end",
        [](Request&, Debugging& debugging) { debugging.move(Move::Continue); });
    add("RunTo", "Runs it to that line, past any break point", runTo)
        .withValue()
        .withArguments({"file", "condition"});
    add("Search", "Goes on to the next work-item that meets a break point",
        [](Request&, Debugging& debugging) { debugging.move(Move::Search); });
    add("Restart", "Goes back to the work-item's first line", restart);
    add("WorkItem", "Changes to that work-item, at the same place", switchItem).withValue();
}

} // namespace

void addKernelDebugger(Node& api) {
    Node& fd = api.layer("FD", "FrameDebugger", "Kernel Debugger");
    fd.xml("Kernel.xml", "The dispatch: its range, arguments, memory and files",
           [](Request& request, Element xml) { write(xml, dispatchOf(request)); });
    fd.command("Source.txt", "The source, or a file that it includes", [](Request& request) {
          const Debugging debugging(request);
          return routing::textReply(
              base::printable(debugging.dispatch().files[debugging.file()].text));
      }).withArguments({"file"});
    fd.xml("Check.xml", "Races and bad accesses, and the output against the device's", check)
        .withArguments({"groups"});
    fd.xml("Break", "Sets a break point at that line", addBreakPoint)
        .withValue()
        .withArguments({"file", "condition"})
        .acting();
    fd.xml("Clear", "Removes the break point at that line, or all", removeBreakPoint)
        .withValue()
        .withArguments({"file"})
        .acting();
    fd.xml("BreakPoints.xml", "The break points", [](Request& request, Element xml) {
        Debugging debugging(request);
        writeBreakPoints(debugging, xml);
    });
    addMoves(fd);
    fd.xml("Variables.xml", "The variables in scope, or one expression", variables)
        .withArguments({"name", "frame"});
    fd.xml("Across.xml", "One expression in each work-item of the group", acrossGroup)
        .withArguments({"name", "frame"});
    fd.xml("Memory.xml", "Local or global memory: before, now, and as the device left it", memory)
        .withArguments({"name", "first", "count"});
}

} // namespace stillframe::server::routes
