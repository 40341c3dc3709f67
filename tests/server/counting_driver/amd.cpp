// GL_AMD_performance_monitor. Ids are sparse, results come late and in reverse, and the groups
// "Raster" and "Memory" cannot run together on radeonsi. iris takes any groups, and reads them all
// from the first.
#include "tests/server/counting_driver/driver.h"

#include <algorithm>
#include <set>
#include <string>

namespace stillframe::counting {
namespace {

struct Group {
    std::string name;
    GLint mostActive;
};

struct Counter {
    std::string name;
    GLenum type;
    double (*value)(const Work&); // null for one that the driver lists but refuses to start
};

using CounterId = std::pair<GLuint, GLuint>;

constexpr GLuint geometry = 3;
constexpr GLuint raster = 7;
constexpr GLuint memory = 20;

std::map<GLuint, Group> groups{
    {geometry, {"Geometry", 2}}, {raster, {"Raster", 8}}, {memory, {"Memory", 1}}};

std::map<CounterId, Counter> counters{
    {{geometry, 10}, {"draws", GL_UNSIGNED_INT, [](const Work& w) -> double { return w.draws; }}},
    {{geometry, 11},
     {"vertices <in>", GL_UNSIGNED_INT, [](const Work& w) -> double { return w.vertices; }}},
    {{geometry, 15},
     {"Vertices, \"in\"", GL_FLOAT, [](const Work& w) { return w.vertices / 8.0; }}},
    {{raster, 0},
     {"area", GL_UNSIGNED_INT64_AMD, [](const Work& w) -> double { return w.area << 32; }}},
    {{raster, 10},
     {"% busy", GL_PERCENTAGE_AMD, [](const Work& w) { return w.area * 100 / 16384.0; }}},
    {{memory, 1}, {"bytes", GL_UNSIGNED_INT, [](const Work& w) -> double { return w.area * 4; }}},
    {{memory, 2}, {"locked", GL_UNSIGNED_INT, nullptr}}};

struct Monitor {
    std::set<CounterId> selected;
    Work start;
    Bytes result;
    int pollsLeft = 0;
};

std::map<GLuint, Monitor> monitors;
GLuint lastMonitor = 0;
GLuint running = 0;

// radeonsi lists every selector of every block of the chip, each of which can count only a few.
void addBlocks() {
    constexpr std::size_t total = 15'730;
    constexpr GLuint selectors = 400;
    for (GLuint at = 0; counters.size() < total; ++at) {
        const GLuint group = 100 + at / selectors;
        groups.try_emplace(group, Group{"Block" + std::to_string(group), GLint(2 << group % 4)});
        counters[{group, at % selectors}] = {std::to_string(at % selectors), GL_UNSIGNED_INT64_AMD,
                                             [](const Work& w) -> double { return w.draws; }};
    }
}

// iris keeps a counter's place within its group, but reads only the monitor's first group.
double valueOf(const Monitor& monitor, const CounterId& id) {
    const GLuint group = isRadeonsi() ? id.first : monitor.selected.begin()->first;
    const auto place = std::distance(counters.lower_bound({id.first, 0}), counters.find(id));
    const auto read = std::next(counters.lower_bound({group, 0}), place);
    return read->first.first == group && read->second.value != nullptr
               ? read->second.value(workSoFar().since(monitor.start))
               : 0;
}

GLint selectedIn(const Monitor& monitor, GLuint group) {
    return GLint(std::ranges::count(monitor.selected, group, &CounterId::first));
}

void getGroups(GLint* count, GLsizei room, GLuint* ids) {
    *count = GLint(groups.size());
    for (const auto& [id, group] : groups)
        if (room-- > 0)
            *ids++ = id;
}

void getCounters(GLuint group, GLint* count, GLint* mostActive, GLsizei room, GLuint* ids) {
    *mostActive = groups.at(group).mostActive;
    *count = 0;
    for (const auto& [id, counter] : counters)
        if (id.first == group && (*count)++ < room)
            *ids++ = id.second;
}

void getGroupName(GLuint group, GLsizei room, GLsizei* length, GLchar* text) {
    *length = copyText(groups.at(group).name, room, text);
}

void getCounterName(GLuint group, GLuint counter, GLsizei room, GLsizei* length, GLchar* text) {
    *length = copyText(counters.at({group, counter}).name, room, text);
}

void getCounterInfo(GLuint group, GLuint counter, GLenum pname, void* data) {
    if (pname != GL_COUNTER_TYPE_AMD)
        return raise(GL_INVALID_ENUM);
    *static_cast<GLenum*>(data) = counters.at({group, counter}).type;
}

void generate(GLsizei count, GLuint* names) {
    for (GLsizei at = 0; at < count; ++at)
        monitors[names[at] = ++lastMonitor] = {};
}

void destroy(GLsizei count, GLuint* names) {
    for (GLsizei at = 0; at < count; ++at)
        if (monitors.erase(names[at]) == 0)
            raise(GL_INVALID_VALUE);
}

void choose(GLuint name, GLboolean enable, GLuint group, GLint count, GLuint* ids) {
    Monitor& monitor = monitors.at(name);
    monitor.result.clear();
    for (GLint at = 0; at < count; ++at) {
        if (!counters.contains({group, ids[at]}))
            return raise(GL_INVALID_VALUE);
        if (enable == GL_FALSE)
            monitor.selected.erase({group, ids[at]});
        // Past the limit it drops them silently, so that only heeding the limit gives results.
        else if (selectedIn(monitor, group) < groups.at(group).mostActive)
            monitor.selected.insert({group, ids[at]});
    }
}

void begin(GLuint name) {
    Monitor& monitor = monitors.at(name);
    const auto refused = [](const CounterId& id) { return counters.at(id).value == nullptr; };
    if (running != 0 || std::ranges::any_of(monitor.selected, refused) ||
        (isRadeonsi() && selectedIn(monitor, raster) > 0 && selectedIn(monitor, memory) > 0))
        return raise(GL_INVALID_OPERATION);
    running = name;
    monitor.start = workSoFar();
}

void end(GLuint name) {
    if (running != name)
        return raise(GL_INVALID_OPERATION);
    running = 0;
    Monitor& monitor = monitors.at(name);
    monitor.pollsLeft = 2;
    monitor.result.clear();
    for (auto id = monitor.selected.rbegin(); id != monitor.selected.rend(); ++id) {
        const Counter& counter = counters.at(*id);
        const double value = valueOf(monitor, *id);
        append(monitor.result, id->first);
        append(monitor.result, id->second);
        if (counter.type == GL_UNSIGNED_INT)
            append(monitor.result, GLuint(value));
        else if (counter.type == GL_UNSIGNED_INT64_AMD)
            append(monitor.result, GLuint64(value));
        else
            append(monitor.result, GLfloat(value));
    }
}

void getData(GLuint name, GLenum pname, GLsizei room, GLuint* data, GLint* written) {
    Monitor& monitor = monitors.at(name);
    const Bytes ready = monitor.pollsLeft > 0 ? Bytes() : monitor.result;
    Bytes answer;
    if (pname == GL_PERFMON_RESULT_AVAILABLE_AMD)
        append(answer, GLuint(monitor.pollsLeft-- <= 0));
    else if (pname == GL_PERFMON_RESULT_SIZE_AMD)
        append(answer, GLuint(ready.size()));
    else
        answer = ready;
    answer.resize(std::min<std::size_t>(answer.size(), room));
    std::ranges::copy(answer, reinterpret_cast<std::uint8_t*>(data));
    if (written != nullptr)
        *written = GLint(answer.size());
}

} // namespace

Functions amdFunctions() {
    if (isRadeonsi())
        addBlocks();
    return {ENTRY(glGetPerfMonitorGroupsAMD, getGroups),
            ENTRY(glGetPerfMonitorCountersAMD, getCounters),
            ENTRY(glGetPerfMonitorGroupStringAMD, getGroupName),
            ENTRY(glGetPerfMonitorCounterStringAMD, getCounterName),
            ENTRY(glGetPerfMonitorCounterInfoAMD, getCounterInfo),
            ENTRY(glGenPerfMonitorsAMD, generate),
            ENTRY(glDeletePerfMonitorsAMD, destroy),
            ENTRY(glSelectPerfMonitorCountersAMD, choose),
            ENTRY(glBeginPerfMonitorAMD, begin),
            ENTRY(glEndPerfMonitorAMD, end),
            ENTRY(glGetPerfMonitorCounterDataAMD, getData)};
}

} // namespace stillframe::counting
