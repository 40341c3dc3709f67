// The vertices that a draw feeds in, from arrays or from single calls.
#include "wrappers/gl/backend/inspect/mesh.h"
#include "wrappers/gl/backend/inspect/vertex_values.h"

#include <algorithm>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

constexpr std::size_t maxRows = 1U << 20;

class InputReader {
public:
    explicit InputReader(Replayer& replayer)
        : m_replayer(replayer), m_features(replayer.device().features()),
          m_names(attributeNames(replayer)) {}

    void follow(Call call) {
        const Command& command = call.command();
        if (command.has(Trait::Arrays)) {
            drawArrays(call);
        } else if (command.action == Action::Begin) {
            begin(modeOf(call));
            m_arrays.reset();
        } else if (command.action == Action::End || call.id() == Id::glPrimitiveRestartNV) {
            endRun();
        } else if (command.action == Action::ArrayElement) {
            drawElement(call.arguments().at<GLint>(0));
        } else if (const auto format = attributeSetBy(call)) {
            column(*format).current = valueGivenBy(call, *format);
            if (format->array == GL_VERTEX_ARRAY ||
                (format->array == genericArray && format->index == 0))
                emit(0, m_rows.size());
        } else if (command.name.starts_with("glRect")) {
            drawRectangle(call);
        } else if (command.name.starts_with("glEval") || drawKindOf(call) == DrawKind::Geometry) {
            leaveOut(call);
        } else if (call.id() == Id::sfVertexArray || command.has(Trait::ArrayState)) {
            m_replayer.executor().run(call);
        }
    }

    protocol::Mesh finish() {
        if (m_rows.empty() && !m_mesh.notes.empty())
            throw NoMesh(m_mesh.notes[0]);
        protocol::Table& table = m_mesh.vertices;
        table.columns = {{"instance", 1, false}, {"index", 1, false}};
        int best = 0;
        for (const auto& [key, values] : m_columns) {
            table.columns.push_back(values.column);
            // Nothing marks a generic attribute as the position, so its name is the best guide.
            const int rank = key.first == GL_VERTEX_ARRAY                               ? 3
                             : strcasestr(values.column.name.c_str(), "pos") != nullptr ? 2
                                                                                        : 1;
            if (values.varies && rank > best && (rank == 3 || key.first == genericArray)) {
                best = rank;
                m_mesh.position = values.column.name;
            }
        }
        for (std::size_t row = 0; row < m_rows.size(); ++row) {
            table.values.insert(table.values.end(), m_rows[row].begin(), m_rows[row].end());
            for (const auto& [key, values] : m_columns)
                std::copy_n(values.rows[row].begin(), values.column.components,
                            std::back_inserter(table.values));
        }
        return std::move(m_mesh);
    }

private:
    struct Values {
        protocol::Column column;
        Vector4 current{};
        std::vector<Vector4> rows;
        bool varies = false;
    };

    Values& column(const VertexArray& format) {
        const auto [entry, isNew] = m_columns.try_emplace({format.array, format.index});
        Values& values = entry->second;
        if (isNew) {
            const bool single = format.conversion < Conversion::Integer;
            values.column = {inputName(format.array, format.index, m_names), 0, single};
            values.current = currentValue(format);
            values.rows.assign(m_rows.size(), values.current);
        }
        values.varies |= format.enabled;
        values.column.components =
            std::max<GLuint>(values.column.components, std::min(format.size, 4));
        return values;
    }

    bool emit(GLint64 instance, GLint64 index) {
        if (m_rows.size() == maxRows) {
            addNote(m_mesh, fmt::format("Only the first {} vertices are given.", maxRows));
            return false;
        }
        m_rows.push_back({double(instance), double(index)});
        for (auto& [key, values] : m_columns)
            values.rows.push_back(values.current);
        return true;
    }

    void begin(GLenum mode) {
        noteTopology(m_mesh, mode);
        m_mode = mode;
    }

    void endRun() {
        assemble(m_mesh, m_mode, std::exchange(m_runStart, m_rows.size()), m_rows.size());
    }

    void leaveOut(Call call) {
        addNote(m_mesh,
                fmt::format("Only the driver knows the vertices of {}. Ask for stage=output.",
                            call.command().name));
    }

    Vector4 fetch(const ArrayPart& part, GLint64 element) {
        const std::optional<Vector4> value = part.element(element);
        if (!value)
            addNote(m_mesh,
                    "Some vertices lie outside their buffer; their values are given as nan.");
        return value.value_or(unknownValue);
    }

    std::vector<VertexInput> usedArrays() {
        std::vector<VertexInput> inputs = readVertexInputs(m_replayer);
        for (const VertexInput& input : inputs)
            if (input.used)
                column(input.array);
        std::erase_if(inputs,
                      [](const VertexInput& one) { return !one.used || !one.array.enabled; });
        return inputs;
    }

    void drawArrays(Call call) {
        if (call.command().action == Action::DrawFeedback)
            return leaveOut(call);
        const PreparedCall prepared(call, m_replayer.names(), m_features);
        const DrawExtent extent = extentOf(m_features, prepared.arguments());
        const std::vector<VertexInput> inputs = usedArrays();
        begin(modeOf(call));
        if (extent.draws.empty() || extent.vertices.first == Range().first)
            return;
        std::vector<ArrayPart> parts;
        parts.reserve(inputs.size());
        for (const VertexInput& input : inputs)
            parts.emplace_back(m_features, input, extent.elements(input.array.divisor));
        for (SubDraw draw : extent.draws) {
            draw.count = std::min<GLint64>(draw.count, maxRows * 2);
            const auto vertices = readVertices(m_features, call.arguments().get(Role::Type), draw);
            for (GLint64 instance = 0; instance < draw.instances; ++instance) {
                for (const GLint64 vertex : vertices) {
                    if (vertex == restartVertex) {
                        endRun();
                        continue;
                    }
                    if (!emit(instance, vertex))
                        return endRun();
                    for (std::size_t at = 0; at < inputs.size(); ++at) {
                        const VertexArray& array = inputs[at].array;
                        column(array).rows.back() =
                            fetch(parts[at], array.divisor == 0
                                                 ? vertex
                                                 : draw.baseInstance + instance / array.divisor);
                    }
                }
                endRun();
            }
        }
    }

    void drawElement(GLint64 index) {
        if (!m_arrays)
            m_arrays = usedArrays();
        bool placed = false;
        for (const VertexInput& input : *m_arrays) {
            const VertexArray& array = input.array;
            column(array).current = fetch(ArrayPart(m_features, input, {index, index}), index);
            placed |=
                array.array == GL_VERTEX_ARRAY || (array.array == genericArray && array.index == 0);
        }
        if (placed)
            emit(0, index);
    }

    void drawRectangle(Call call) {
        const Scalar scalar = call.command().parameters()[0].scalar;
        const auto number = [&](std::size_t at) {
            const auto block = call.block(at / 2);
            return wordToNumber(scalar, block && block->size() >= 2 * sizeOf(scalar)
                                            ? loadWord(scalar, block->data(), at % 2)
                                            : call.arguments().words[call.hasBlocks() ? 0 : at]);
        };
        begin(GL_POLYGON);
        for (const auto& [x, y] : {std::pair{0, 1}, {2, 1}, {2, 3}, {0, 3}}) {
            column({GL_VERTEX_ARRAY, 0, true, 2}).current = {number(x), number(y), 0, 1};
            emit(0, m_rows.size());
        }
        endRun();
    }

    Replayer& m_replayer;
    const Features& m_features;
    std::map<GLuint, std::string> m_names;
    protocol::Mesh m_mesh;
    std::map<std::pair<GLenum, GLuint>, Values> m_columns;
    std::vector<std::array<double, 2>> m_rows;        // the instance and the index
    std::optional<std::vector<VertexInput>> m_arrays; // of this glBegin
    GLenum m_mode = GL_POINTS;
    std::size_t m_runStart = 0;
};

} // namespace

protocol::Mesh readMeshInput(Replayer& replayer, const DrawCalls& draw) {
    InputReader reader(replayer);
    for (const Call call : draw.calls)
        reader.follow(call);
    clearErrors();
    return reader.finish();
}

} // namespace stillframe::gl
