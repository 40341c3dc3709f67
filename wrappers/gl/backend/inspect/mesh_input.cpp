// The vertices that a draw feeds in, from arrays or from single calls.
#include "wrappers/gl/backend/inspect/mesh.h"
#include "wrappers/gl/backend/inspect/vertex_values.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

class InputReader {
public:
    InputReader(Replayer& replayer, player::MeshBuilder& mesh)
        : m_replayer(replayer), m_features(replayer.device().features()),
          m_names(attributeNames(replayer)), m_mesh(mesh) {}

    void follow(Call call) {
        const Command& command = call.command();
        if (command.has(Trait::Arrays)) {
            drawArrays(call);
        } else if (command.action == Action::Begin) {
            begin(modeOf(call));
            m_arrays.reset();
        } else if (command.action == Action::End || call.id() == Id::glPrimitiveRestartNV) {
            m_mesh.endPrimitive();
        } else if (command.action == Action::ArrayElement) {
            drawElement(call.arguments().at<GLint>(0));
        } else if (const auto format = attributeSetBy(call)) {
            m_mesh.set(declare(*format), valueGivenBy(call, *format));
            if (placesVertex(*format))
                m_mesh.addVertex(0, m_mesh.rows());
        } else if (command.purpose == Purpose::Rectangle) {
            drawRectangle(call);
        } else if (command.purpose == Purpose::Evaluate || drawKindOf(call) == DrawKind::Geometry) {
            leaveOut(call);
        } else if (call.id() == Id::sfVertexArray || command.has(Trait::ArrayState)) {
            m_replayer.executor().run(call);
        }
    }

private:
    std::uint64_t declare(const VertexArray& format) {
        player::VertexAttribute attribute{placeOf(format)};
        attribute.position = format.enabled && format.array == genericArray ? 1 : 0;
        attribute.position += format.array == GL_VERTEX_ARRAY ? 2 : 0;
        if (!m_mesh.knows(attribute.place)) {
            attribute.column = {inputName(format.array, format.index, m_names), 0,
                                format.conversion < Conversion::Integer};
            attribute.current = currentValue(format);
        }
        attribute.column.components = std::min(format.size, 4);
        m_mesh.declare(attribute);
        return attribute.place;
    }

    void begin(GLenum mode) { m_mesh.begin(topologyOf(mode), modeName(mode)); }

    void leaveOut(Call call) {
        m_mesh.note(fmt::format("Only the driver knows the vertices of {}. Ask for stage=output.",
                                call.command().name));
    }

    std::vector<VertexInput> usedArrays() {
        std::vector<VertexInput> inputs = readVertexInputs(m_replayer);
        for (const VertexInput& input : inputs)
            if (input.used)
                declare(input.array);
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
        std::vector<player::VertexArray> arrays;
        arrays.reserve(inputs.size());
        for (const VertexInput& input : inputs)
            arrays.push_back(readArray(m_features, input, extent.elements(input.array.divisor)));
        static_assert(restartVertex == player::restartVertex);
        for (SubDraw draw : extent.draws) {
            draw.count = std::min<GLint64>(draw.count, player::MeshBuilder::mostRows * 2);
            if (!m_mesh.addRun(arrays,
                               {readVertices(m_features, call.arguments().get(Role::Type), draw),
                                draw.instances, draw.baseInstance}))
                return;
        }
    }

    void drawElement(GLint64 index) {
        if (!m_arrays)
            m_arrays = usedArrays();
        bool placed = false;
        for (const VertexInput& input : *m_arrays) {
            m_mesh.set(placeOf(input.array),
                       readArray(m_features, input, {index, index}).element(index));
            placed |= placesVertex(input.array);
        }
        if (placed)
            m_mesh.addVertex(0, index);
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
            m_mesh.set(declare({GL_VERTEX_ARRAY, 0, true, 2}), Vector4{number(x), number(y), 0, 1});
            m_mesh.addVertex(0, m_mesh.rows());
        }
        m_mesh.endPrimitive();
    }

    Replayer& m_replayer;
    const Features& m_features;
    std::map<GLuint, std::string> m_names;
    player::MeshBuilder& m_mesh;
    std::optional<std::vector<VertexInput>> m_arrays; // of this glBegin
};

} // namespace

void readMeshInput(Replayer& replayer, const DrawCalls& draw, player::MeshBuilder& into) {
    InputReader reader(replayer, into);
    for (const Call call : draw.calls)
        reader.follow(call);
    clearErrors();
}

} // namespace stillframe::gl
