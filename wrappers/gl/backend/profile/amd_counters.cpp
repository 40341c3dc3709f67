// The counters of GL_AMD_performance_monitor: groups, each of which can count only so many at once.
#include "player/player_loop.h"
#include "wrappers/gl/backend/profile/counter_source.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <thread>

namespace stillframe::gl {
namespace {

constexpr GLint longestName = 255;
constexpr int mostPolls = 2000; // a millisecond apart

using CounterId = std::pair<GLuint, GLuint>; // its group, and itself

GLuint monitorValue(GLuint monitor, GLenum pname) {
    GLuint value = 0;
    glGetPerfMonitorCounterDataAMD(monitor, pname, sizeof value, &value, nullptr);
    return value;
}

// Empty if it never comes.
Bytes awaitResult(GLuint monitor) {
    player::reportActivity("reading the counters");
    glFinish();
    for (int polls = 0; monitorValue(monitor, GL_PERFMON_RESULT_AVAILABLE_AMD) == 0; ++polls) {
        if (polls == mostPolls || raisedError())
            return {};
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    Bytes result(monitorValue(monitor, GL_PERFMON_RESULT_SIZE_AMD));
    GLint written = 0;
    glGetPerfMonitorCounterDataAMD(monitor, GL_PERFMON_RESULT_AMD, std::ssize(result),
                                   reinterpret_cast<GLuint*>(result.data()), &written);
    result.resize(std::clamp<std::ptrdiff_t>(written, 0, std::ssize(result)));
    return result;
}

class AmdCounters : public CounterSource {
public:
    AmdCounters() {
        GLint count = 0;
        glGetPerfMonitorGroupsAMD(&count, 0, nullptr);
        std::vector<GLuint> groups(std::max(count, 0));
        glGetPerfMonitorGroupsAMD(&count, std::ssize(groups), groups.data());
        // Mesa's iris reads every counter of a monitor from the first one's group, and raises no
        // error. So only the drivers of the extension's own vendor are given several groups at
        // once.
        const std::string vendor = getString(GL_VENDOR);
        const bool mixesGroups = vendor == "AMD" || vendor.starts_with("ATI Technologies");
        for (std::size_t at = 0; at < groups.size(); ++at)
            addGroup(groups[at], mixesGroups ? 0 : at);
    }

    bool worksIn(const Features& features, std::size_t /*counter*/) const override {
        return features.has(amdExtension);
    }

    bool begin(const std::vector<Cell>& cells) override {
        // The hardware counts whatever is in flight, earlier draws too.
        glFinish();
        clearErrors();
        glGenPerfMonitorsAMD(1, &m_monitor);
        m_cells.clear();
        for (const Cell& cell : cells) {
            auto [group, counter] = m_ids[cell.counter];
            glSelectPerfMonitorCountersAMD(m_monitor, GL_TRUE, group, 1, &counter);
            m_cells[{group, counter}] = cell.value;
        }
        if (!raisedError()) {
            glBeginPerfMonitorAMD(m_monitor);
            if (!raisedError())
                return true;
        }
        glDeletePerfMonitorsAMD(1, &m_monitor);
        return false;
    }

    void end() override {
        glEndPerfMonitorAMD(m_monitor);
        clearErrors();
        distribute(awaitResult(m_monitor));
        glDeletePerfMonitorsAMD(1, &m_monitor);
    }

private:
    void addGroup(GLuint group, std::uint32_t pass) {
        GLint count = 0;
        GLint mostActive = 0;
        glGetPerfMonitorCountersAMD(group, &count, &mostActive, 0, nullptr);
        std::vector<GLuint> ids(mostActive > 0 ? std::max(count, 0) : 0);
        glGetPerfMonitorCountersAMD(group, &count, &mostActive, std::ssize(ids), ids.data());
        const std::string groupName = queryText(longestName, glGetPerfMonitorGroupStringAMD, group);
        for (const GLuint id : ids) {
            const GLenum type =
                query<GLenum>(glGetPerfMonitorCounterInfoAMD, group, id, GL_COUNTER_TYPE_AMD);
            const bool whole = type == GL_UNSIGNED_INT || type == GL_UNSIGNED_INT64_AMD;
            if (!whole && type != GL_FLOAT && type != GL_PERCENTAGE_AMD)
                continue;
            const std::string name =
                queryText(longestName, glGetPerfMonitorCounterStringAMD, group, id);
            // The extension does not say what a number means, so none is taken to add up.
            offer({fmt::format("AMD_{}_{}", groupName, name),
                   fmt::format("{}, in the driver's group {}", name, groupName),
                   whole ? "UInt64" : "Float64", type == GL_PERCENTAGE_AMD ? "percentage" : "raw",
                   pass, group, GLuint(mostActive), true});
            m_types[m_ids.emplace_back(group, id)] = type;
        }
    }

    // A result is records in any order: the group, the counter, and a value of its type.
    void distribute(ByteView result) {
        for (std::array<GLuint, 2> header{}; result.size() >= sizeof header;) {
            std::memcpy(header.data(), result.data(), sizeof header);
            const auto type = m_types.find({header[0], header[1]});
            if (type == m_types.end())
                return; // its size is unknown, so nothing after it can be found
            const bool wide = type->second == GL_UNSIGNED_INT64_AMD;
            const auto read = wide                              ? numberAt<GLuint64>
                              : type->second == GL_UNSIGNED_INT ? numberAt<GLuint>
                                                                : numberAt<GLfloat>;
            const std::optional<double> value = read(result, sizeof header);
            if (!value)
                return;
            if (const auto cell = m_cells.find(type->first); cell != m_cells.end())
                *cell->second = value;
            result = result.subspan(sizeof header + (wide ? sizeof(GLuint64) : sizeof(GLuint)));
        }
    }

    std::vector<CounterId> m_ids; // of each counter
    std::map<CounterId, GLenum> m_types;
    GLuint m_monitor = 0;
    std::map<CounterId, std::optional<double>*> m_cells;
};

} // namespace

std::unique_ptr<CounterSource> amdCounters() {
    return std::make_unique<AmdCounters>();
}

} // namespace stillframe::gl
