// GL_INTEL_performance_query. Ids are sparse, values lie at odd offsets, only one instance may
// exist at a time, and a result comes only to one who waits for it.
#include "tests/server/counting_driver/driver.h"

#include <algorithm>
#include <optional>

namespace stillframe::counting {
namespace {

struct Counter {
    const char* name;
    GLenum type;
    GLenum dataType;
    double (*value)(const Work&);
    const char* description = "<made up> \xff";
    GLuint64 most = 0;
};

struct Query {
    const char* name;
    GLuint scope;
    std::vector<Counter> counters;
};

constexpr GLuint slotBytes = 12; // each value lies 4 bytes into a slot of its own
constexpr GLuint onlyHandle = 77;

const std::map<GLuint, Query> queries{
    {4,
     {"Render Basic",
      GL_PERFQUERY_SINGLE_CONTEXT_INTEL,
      {{"Vertices", GL_PERFQUERY_COUNTER_EVENT_INTEL, GL_PERFQUERY_COUNTER_DATA_UINT32_INTEL,
        [](const Work& w) -> double { return w.vertices; }},
       {"Area", GL_PERFQUERY_COUNTER_EVENT_INTEL, GL_PERFQUERY_COUNTER_DATA_UINT64_INTEL,
        [](const Work& w) -> double { return w.area << 32; }},
       {"Busy", GL_PERFQUERY_COUNTER_DURATION_NORM_INTEL, GL_PERFQUERY_COUNTER_DATA_FLOAT_INTEL,
        [](const Work& w) { return w.area / 16384.0; }},
       // Mesa gives frequencies and ratios the type of events, and not all of them a greatest
       // value.
       {"AVG GPU Core Frequency", GL_PERFQUERY_COUNTER_EVENT_INTEL,
        GL_PERFQUERY_COUNTER_DATA_UINT64_INTEL, [](const Work&) { return 1.1e9; },
        "Average GPU Core Frequency in the measurement. Unit: Hz.", 1'150'000'000},
       {"Slice Clock", GL_PERFQUERY_COUNTER_EVENT_INTEL, GL_PERFQUERY_COUNTER_DATA_UINT64_INTEL,
        [](const Work&) { return 9e8; }, "Unit: Hz."}}}},
    {9,
     {"Memory & L3",
      GL_PERFQUERY_GLOBAL_CONTEXT_INTEL,
      {{"GB/s", GL_PERFQUERY_COUNTER_THROUGHPUT_INTEL, GL_PERFQUERY_COUNTER_DATA_DOUBLE_INTEL,
        [](const Work& w) { return w.area + 0.5; }},
       {"Drew", GL_PERFQUERY_COUNTER_RAW_INTEL, GL_PERFQUERY_COUNTER_DATA_BOOL32_INTEL,
        [](const Work& w) -> double { return w.draws * 255; }}}}}};

struct Instance {
    const Query* query;
    bool running = false;
    Work start;
    Bytes result;
};

std::optional<Instance> instance;

Instance* find(GLuint handle) {
    if (handle == onlyHandle && instance)
        return &*instance;
    raise(GL_INVALID_VALUE);
    return nullptr;
}

void getNext(GLuint id, GLuint* next) {
    const auto found = queries.upper_bound(id);
    *next = found == queries.end() ? 0 : found->first;
}

void getFirst(GLuint* id) {
    getNext(0, id);
}

void getQueryInfo(GLuint id, GLuint room, GLchar* name, GLuint* resultSize, GLuint* count,
                  GLuint* instances, GLuint* scope) {
    const Query& query = queries.at(id);
    copyText(query.name, room, name);
    *count = query.counters.size();
    *resultSize = *count * slotBytes;
    *instances = 1;
    *scope = query.scope;
}

void getCounterInfo(GLuint queryId, GLuint id, GLuint nameRoom, GLchar* name, GLuint textRoom,
                    GLchar* text, GLuint* offset, GLuint* size, GLuint* type, GLuint* dataType,
                    GLuint64* most) {
    const std::vector<Counter>& counters = queries.at(queryId).counters;
    if (id == 0 || id > counters.size())
        return raise(GL_INVALID_VALUE);
    const Counter& counter = counters[id - 1];
    copyText(counter.name, nameRoom, name);
    copyText(counter.description, textRoom, text);
    const bool wide = counter.dataType == GL_PERFQUERY_COUNTER_DATA_UINT64_INTEL ||
                      counter.dataType == GL_PERFQUERY_COUNTER_DATA_DOUBLE_INTEL;
    *offset = (id - 1) * slotBytes + 4;
    *size = wide ? 8 : 4;
    *type = counter.type;
    *dataType = counter.dataType;
    *most = counter.most;
}

void create(GLuint id, GLuint* handle) {
    *handle = instance ? 0 : onlyHandle;
    if (instance)
        return raise(GL_OUT_OF_MEMORY);
    instance = {&queries.at(id)};
}

void destroy(GLuint handle) {
    if (find(handle) != nullptr)
        instance.reset();
}

void begin(GLuint handle) {
    Instance* found = find(handle);
    if (found == nullptr || found->running)
        return raise(GL_INVALID_OPERATION);
    *found = {found->query, true, workSoFar()};
}

void end(GLuint handle) {
    Instance* found = find(handle);
    if (found == nullptr || !found->running)
        return raise(GL_INVALID_OPERATION);
    found->running = false;
    for (const Counter& counter : found->query->counters) {
        const double value = counter.value(workSoFar().since(found->start));
        Bytes slot(4, 0xEE);
        if (counter.dataType == GL_PERFQUERY_COUNTER_DATA_UINT64_INTEL)
            append(slot, GLuint64(value));
        else if (counter.dataType == GL_PERFQUERY_COUNTER_DATA_DOUBLE_INTEL)
            append(slot, value);
        else if (counter.dataType == GL_PERFQUERY_COUNTER_DATA_FLOAT_INTEL)
            append(slot, GLfloat(value));
        else
            append(slot, GLuint(value));
        slot.resize(slotBytes, 0xEE);
        found->result.insert(found->result.end(), slot.begin(), slot.end());
    }
}

void getData(GLuint handle, GLuint flags, GLsizei room, void* data, GLuint* written) {
    *written = 0;
    const Instance* found = find(handle);
    if (found == nullptr || flags != GL_PERFQUERY_WAIT_INTEL || room < std::ssize(found->result))
        return;
    std::ranges::copy(found->result, static_cast<std::uint8_t*>(data));
    *written = found->result.size();
}

} // namespace

Functions intelFunctions() {
    return {ENTRY(glGetFirstPerfQueryIdINTEL, getFirst),
            ENTRY(glGetNextPerfQueryIdINTEL, getNext),
            ENTRY(glGetPerfQueryInfoINTEL, getQueryInfo),
            ENTRY(glGetPerfCounterInfoINTEL, getCounterInfo),
            ENTRY(glCreatePerfQueryINTEL, create),
            ENTRY(glDeletePerfQueryINTEL, destroy),
            ENTRY(glBeginPerfQueryINTEL, begin),
            ENTRY(glEndPerfQueryINTEL, end),
            ENTRY(glGetPerfQueryDataINTEL, getData)};
}

} // namespace stillframe::counting
