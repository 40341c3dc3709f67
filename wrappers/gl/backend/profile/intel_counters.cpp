// The counters of GL_INTEL_performance_query: fixed sets, called queries, of which one runs at
// once.
#include "player/player_loop.h"
#include "wrappers/gl/backend/profile/counter_source.h"

#include <fmt/format.h>
#include <regex>

namespace stillframe::gl {
namespace {

using Reader = std::optional<double> (*)(ByteView, std::size_t);
using Text = std::array<char, 1024>; // given to the driver less its last byte, which stays 0

Reader readerOf(GLenum dataType) {
    switch (dataType) {
    case GL_PERFQUERY_COUNTER_DATA_UINT32_INTEL:
        return numberAt<GLuint>;
    case GL_PERFQUERY_COUNTER_DATA_UINT64_INTEL:
        return numberAt<GLuint64>;
    case GL_PERFQUERY_COUNTER_DATA_FLOAT_INTEL:
        return numberAt<GLfloat>;
    case GL_PERFQUERY_COUNTER_DATA_DOUBLE_INTEL:
        return numberAt<GLdouble>;
    case GL_PERFQUERY_COUNTER_DATA_BOOL32_INTEL:
        return [](ByteView data, std::size_t offset) {
            const std::optional<double> value = numberAt<GLuint>(data, offset);
            return value ? std::optional<double>(*value != 0) : value;
        };
    default:
        return nullptr;
    }
}

// Mesa calls frequencies and ratios events too. A count has no greatest value, and no such words.
bool isLevel(GLuint64 greatest, const std::string& words) {
    static const std::regex level(R"(avg|average|frequency|percent|\b(hz|rate|ratio)\b)",
                                  std::regex::icase);
    return greatest != 0 || std::regex_search(words, level);
}

class IntelCounters : public CounterSource {
public:
    IntelCounters() {
        std::set<GLuint> seen;
        for (GLuint id = query<GLuint>(glGetFirstPerfQueryIdINTEL);
             id != 0 && seen.insert(id).second; id = query<GLuint>(glGetNextPerfQueryIdINTEL, id))
            addQuery(id, seen.size() - 1);
    }

    bool worksIn(const Features& features, std::size_t /*counter*/) const override {
        return features.has(intelExtension);
    }

    bool begin(const std::vector<Cell>& cells) override {
        // The hardware counts whatever is in flight, earlier draws too.
        glFinish();
        clearErrors();
        m_cells = cells;
        glCreatePerfQueryINTEL(m_fields[cells[0].counter].query, &m_handle);
        if (raisedError())
            return false;
        glBeginPerfQueryINTEL(m_handle);
        if (!raisedError())
            return true;
        glDeletePerfQueryINTEL(m_handle);
        return false;
    }

    void end() override {
        glEndPerfQueryINTEL(m_handle);
        player::reportActivity("reading the counters");
        Bytes result(m_fields[m_cells[0].counter].resultSize);
        GLuint written = 0;
        glGetPerfQueryDataINTEL(m_handle, GL_PERFQUERY_WAIT_INTEL, std::ssize(result),
                                result.data(), &written);
        result.resize(std::min<std::size_t>(written, result.size()));
        for (const Cell& cell : m_cells)
            *cell.value = m_fields[cell.counter].read(result, m_fields[cell.counter].offset);
        glDeletePerfQueryINTEL(m_handle);
    }

private:
    // Where a counter lies in its query's result.
    struct Field {
        GLuint query = 0;
        GLuint resultSize = 0;
        GLuint offset = 0;
        Reader read = nullptr;
    };

    void addQuery(GLuint id, std::uint32_t pass) {
        Text queryName{};
        Field field{id};
        GLuint count = 0;
        GLuint instances = 0;
        GLuint scope = 0;
        glGetPerfQueryInfoINTEL(id, queryName.size() - 1, queryName.data(), &field.resultSize,
                                &count, &instances, &scope);
        for (GLuint counter = 1; counter <= count; ++counter) {
            Text name{};
            Text description{};
            GLuint size = 0;
            GLuint type = 0;
            GLuint dataType = 0;
            GLuint64 most = 0;
            glGetPerfCounterInfoINTEL(id, counter, name.size() - 1, name.data(),
                                      description.size() - 1, description.data(), &field.offset,
                                      &size, &type, &dataType, &most);
            field.read = readerOf(dataType);
            if (field.read == nullptr)
                continue;
            const bool whole = dataType != GL_PERFQUERY_COUNTER_DATA_FLOAT_INTEL &&
                               dataType != GL_PERFQUERY_COUNTER_DATA_DOUBLE_INTEL;
            const bool addsUp =
                whole && type == GL_PERFQUERY_COUNTER_EVENT_INTEL &&
                !isLevel(most, fmt::format("{} {}", name.data(), description.data()));
            offer({fmt::format("Intel_{}_{}", queryName.data(), name.data()),
                   fmt::format("{}, in the driver's query {}{}: {}", name.data(), queryName.data(),
                               (scope & GL_PERFQUERY_GLOBAL_CONTEXT_INTEL) != 0
                                   ? ", which counts other programs too"
                                   : "",
                               description.data()),
                   whole ? "UInt64" : "Float64", addsUp ? "items" : "raw", pass, 0, UINT32_MAX,
                   true});
            m_fields.push_back(field);
        }
    }

    std::vector<Field> m_fields; // of each counter
    GLuint m_handle = 0;
    std::vector<Cell> m_cells;
};

} // namespace

std::unique_ptr<CounterSource> intelCounters() {
    return std::make_unique<IntelCounters>();
}

} // namespace stillframe::gl
