// The primitives that a draw's vertex stages give, found by drawing it again without fragments.
#include "wrappers/gl/backend/inspect/bindings.h"
#include "wrappers/gl/backend/inspect/mesh.h"
#include "wrappers/gl/backend/inspect/vertex_outputs.h"
#include "wrappers/gl/replay/program_variant.h"
#include "wrappers/gl/state/draw_ranges.h"

#include <algorithm>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using player::addNote;
using protocol::StageId;
using Calls = std::span<const Call>;

constexpr std::size_t maxBytes = 64U << 20;
constexpr const char* fixedTransform = "#version 110\nvoid main() { gl_Position = ftransform(); }";

GLenum primitiveClass(GLenum mode) {
    switch (mode) {
    case GL_POINTS:
        return GL_POINTS;
    case GL_LINES:
    case GL_LINE_STRIP:
    case GL_LINE_LOOP:
    case GL_LINES_ADJACENCY:
    case GL_LINE_STRIP_ADJACENCY:
    case GL_ISOLINES:
        return GL_LINES;
    default:
        return GL_TRIANGLES;
    }
}

GLenum outputMode(const StageProgram& last, GLenum drawMode) {
    const auto get = [&](GLenum pname) { return query(glGetProgramiv, last.program, pname); };
    if (last.stage == StageId::GS)
        return primitiveClass(get(GL_GEOMETRY_OUTPUT_TYPE));
    if (last.stage == StageId::DS)
        return get(GL_TESS_GEN_POINT_MODE) != 0 ? GL_POINTS : primitiveClass(get(GL_TESS_GEN_MODE));
    return primitiveClass(drawMode);
}

class OutputReader {
public:
    OutputReader(Replayer& replayer, bool onlyPositions)
        : m_replayer(replayer), m_features(replayer.device().features()),
          m_onlyPositions(onlyPositions) {
        m_mesh.position = "gl_Position";
        m_mesh.vertices.columns = {{"primitive", 1, false}, {m_mesh.position, 4}};
    }

    // One call that draws, or a glBegin with all that follows it.
    void read(Calls part) {
        std::optional<StageProgram> last;
        for (const StageProgram& stage : stagePrograms(m_replayer, DrawKind::Geometry))
            if (stage.stage != StageId::PS && stage.stage != StageId::HS)
                last = stage;
        if (!last)
            throw NoMesh("the draw has no vertex shader. Bind a program that has one.");
        const bool assembly =
            last->assembly != 0 &&
            assemblySource(last->assembly).find("ARB_position_invariant") == std::string::npos;
        if (m_features.legacy() && (assembly || !hasFeedback()))
            return readClipped(part);
        if (!hasFeedback())
            throw NoMesh(
                "the context has no transform feedback, so only stage=input can be shown.");
        if (last->program == 0)
            addNote(m_mesh, "Without a GLSL vertex shader, only the position can be had.");
        readFedBack(part, *last);
    }

    player::OutputMesh finish() { return {std::move(m_mesh), m_whole}; }

private:
    bool hasFeedback() const { return m_features.since(40, 30, "GL_ARB_transform_feedback2"); }

    void run(Calls part) {
        for (const Call call : part)
            m_replayer.executor().run(call);
    }

    std::size_t expectedVertices(Calls part) {
        if (!part[0].command().has(Trait::Arrays))
            return part.size() * 3;
        const PreparedCall prepared(part[0], m_replayer.names(), m_features);
        double count = 0;
        for (const SubDraw& draw : subDrawsOf(m_features, prepared.arguments()))
            count += double(draw.count) * double(draw.instances) * 3;
        return std::size_t(std::clamp<double>(count, 0, maxBytes));
    }

    // Throws NoVariant if the driver will not feed those back together.
    void useVariant(std::optional<ScopedVariant>& variant, const StageProgram& last,
                    const std::vector<VertexOutput>& outputs) {
        ProgramVariant wanted{last.type, last.program == 0 ? fixedTransform : ""};
        for (const VertexOutput& output : outputs)
            wanted.feedback.push_back(output.name);
        if (!feedsBack(variant.emplace(m_replayer, wanted).program(), wanted.feedback))
            throw NoMesh("the shader lays out its own feedback with xfb_offset, which rules out "
                         "ours. Read its buffers with FD/Buffer.xml, or ask for stage=input.");
    }

    // A driver refuses an output that is never written, and those that are too many.
    void chooseOutputs(const StageProgram& last) {
        std::vector<VertexOutput> wanted;
        if (!m_onlyPositions)
            wanted = listOutputs(m_replayer, last);
        if (last.program == 0 || mayWritePosition(last))
            wanted.insert(wanted.begin(), {m_mesh.position, &uniformType(GL_FLOAT_VEC4)});
        std::string refusal;
        const auto links = [&](const std::vector<VertexOutput>& outputs) {
            try {
                std::optional<ScopedVariant> variant;
                useVariant(variant, last, outputs);
                return true;
            } catch (const NoVariant& error) {
                refusal = error.what();
                return false;
            }
        };
        if (wanted.empty() || links(wanted))
            m_outputs = std::exchange(wanted, {});
        for (const VertexOutput& output : wanted) {
            m_outputs.push_back(output);
            if (links(m_outputs))
                continue;
            m_outputs.pop_back();
            addNote(m_mesh, fmt::format("The driver cannot feed back {}: the shader never writes "
                                        "it, or it is one too many.",
                                        output.name));
        }
        if (m_outputs.empty())
            throw NoMesh(
                fmt::format("the shader writes no gl_Position that can be fed back. Ask for "
                            "stage=input, or read the draw's own feedback with "
                            "FD/Buffer.xml.\n{}",
                            refusal));
        if (m_outputs[0].name != m_mesh.position)
            m_mesh.position.clear();
        m_mesh.vertices.columns.resize(1);
        for (const VertexOutput& output : m_outputs)
            m_mesh.vertices.columns.push_back(
                {output.name, GLuint(output.components()), output.type->scalar == Scalar::Float});
    }

    static bool mayWritePosition(const StageProgram& last) {
        return !last.linked->hasSource() ||
               std::ranges::any_of(last.linked->shaders, [&](const LinkedShader& shader) {
                   return shader.type == last.type &&
                          shader.source.find("gl_Position") != std::string::npos;
               });
    }

    static bool feedsBack(GLuint program, const std::vector<std::string>& names) {
        const auto nameOfFirst = [&](GLsizei room, GLsizei* length, char* name) {
            GLsizei size = 0;
            GLenum type = 0;
            glGetTransformFeedbackVarying(program, 0, room, length, &size, &type, name);
        };
        return query(glGetProgramiv, program, GL_TRANSFORM_FEEDBACK_VARYINGS) ==
                   std::ssize(names) &&
               queryText(256, nameOfFirst).ends_with(names[0]);
    }

    void readFedBack(Calls part, const StageProgram& last) {
        std::optional<ScopedVariant> variant;
        const GLenum mode = outputMode(last, modeOf(part[0]));
        if (m_outputs.empty())
            chooseOutputs(last);
        try {
            useVariant(variant, last, m_outputs);
        } catch (const NoVariant& error) {
            throw NoMesh(fmt::format(
                "the outputs of one of its programs cannot be fed back. Ask for stage=input.\n{}",
                error.what()));
        }
        player::addTopology(m_mesh, modeName(mode));
        std::vector<Scalar> scalars;
        for (const VertexOutput& output : m_outputs)
            scalars.insert(scalars.end(), output.components(), output.type->scalar);
        const std::size_t size = scalars.size() * 4;
        const std::size_t corners = verticesFor(topologyOf(mode), 1);
        const std::size_t limit = std::max(maxBytes - m_bytes, size * corners);
        const std::optional<Bytes> bytes =
            feedBack(m_features, mode, size, expectedVertices(part), limit, [&] { run(part); });
        if (!bytes)
            throw NoMesh(fmt::format("the driver refuses {} during transform feedback. Ask for "
                                     "stage=input.",
                                     part[0].command().name));
        m_bytes = std::min(m_bytes + bytes->size(), maxBytes);
        if (bytes->size() + size * corners > limit)
            cutShort("The mesh is past the limit of 64 MiB, and its end is left out.");
        const std::size_t first = m_mesh.vertices.rowCount();
        const std::size_t count = bytes->size() / size;
        for (std::size_t vertex = 0; vertex < count; ++vertex) {
            const std::size_t primitive = m_mesh.primitives.size() + vertex / corners;
            m_mesh.vertices.values.push_back(double(primitive));
            for (std::size_t at = 0; at < scalars.size(); ++at)
                m_mesh.vertices.values.push_back(
                    wordToNumber(scalars[at], loadWord(scalars[at], &(*bytes)[vertex * size], at)));
        }
        assemble(m_mesh, topologyOf(mode), first, first + count);
    }

    // GL's old feedback mode serves where transform feedback does not, but only after clipping.
    void readClipped(Calls part) {
        constexpr std::size_t vertexSize = 12;
        constexpr GLsizei side = 1024;
        static std::vector<GLfloat> tokens; // the driver keeps the pointer
        tokens.resize(maxBytes / sizeof(GLfloat) / 4);
        m_replayer.invalidate();
        cutShort("These are the primitives after clipping, and only their positions: nothing more "
                 "can be had from an assembly program or an old context.");
        glDisable(GL_CULL_FACE);
        glDisable(GL_RASTERIZER_DISCARD);
        glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
        glViewport(0, 0, side, side);
        glDepthRange(0, 1);
        glRenderMode(GL_RENDER);
        glFeedbackBuffer(GLsizei(tokens.size()), GL_4D_COLOR_TEXTURE, tokens.data());
        glRenderMode(GL_FEEDBACK);
        run(part);
        const GLint count = glRenderMode(GL_RENDER);
        if (count < 0)
            throw NoMesh("the mesh is past the limit of 16 MiB. Ask for stage=input.");
        player::addTopology(m_mesh, modeName(primitiveClass(modeOf(part[0]))));
        for (std::size_t at = 0; at < std::size_t(count);) {
            const auto token = GLenum(tokens[at++]);
            const bool polygon = token == GL_POLYGON_TOKEN;
            const std::size_t corners = polygon ? tokens[at++] : token == GL_POINT_TOKEN ? 1 : 2;
            const std::size_t first = m_mesh.vertices.rowCount();
            for (std::size_t corner = 0; corner < corners; ++corner, at += vertexSize) {
                const double w = tokens.at(at + 3);
                m_mesh.vertices.values.insert(
                    m_mesh.vertices.values.end(),
                    {double(m_mesh.primitives.size()), (tokens[at] * 2.0 / side - 1) * w,
                     (tokens[at + 1] * 2.0 / side - 1) * w, (tokens[at + 2] * 2.0 - 1) * w, w});
            }
            const GLenum mode = corners == 1 ? GL_POINTS : GL_LINES;
            assemble(m_mesh, topologyOf(polygon ? GL_POLYGON : mode), first, first + corners);
        }
    }

    void cutShort(const std::string& note) {
        m_whole = false;
        addNote(m_mesh, note);
    }

    Replayer& m_replayer;
    const Features& m_features;
    bool m_onlyPositions;
    bool m_whole = true;
    std::size_t m_bytes = 0;
    std::vector<VertexOutput> m_outputs;
    protocol::Mesh m_mesh;
};

} // namespace

void setAsideEffects(Replayer& replayer, const DrawCalls& draw) {
    for (const Binding& binding : bindingsOf(replayer, draw.first(), false))
        if (binding.writes && binding.stage < StageId::RS)
            replayer.invalidate();
    // While feedback runs, or is paused, the program cannot be changed and put back.
    if (getInteger(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0) {
        replayer.invalidate();
        glEndTransformFeedback();
    }
    if (replayer.device().features().legacy() && getInteger(GL_RENDER_MODE) != GL_RENDER) {
        replayer.invalidate();
        glRenderMode(GL_RENDER);
    }
}

player::OutputMesh readMeshOutput(Replayer& replayer, const DrawCalls& draw, bool onlyPositions) {
    setAsideEffects(replayer, draw);
    const bool passes = replayer.executor().conditionPasses();
    replayer.executor().setCondition(true);
    // The calls between glBegin and glEnd change the current colour and the material.
    const bool keepsValues =
        draw.calls.size() > 1 && replayer.device().features().legacy() && !draw.callsLists;
    if (keepsValues)
        glPushAttrib(GL_CURRENT_BIT | GL_LIGHTING_BIT);
    if (raisedError() && keepsValues)
        replayer.invalidate();
    const ScopeExit restore([&] {
        if (keepsValues)
            glPopAttrib();
        replayer.executor().setCondition(passes);
        clearErrors();
    });
    OutputReader reader(replayer, onlyPositions || draw.choosesPrograms());
    for (auto at = draw.calls.begin(); at != draw.calls.end();) {
        auto end = at + 1;
        if (at->command().action == Action::Begin)
            while (end != draw.calls.end() && (end - 1)->command().action != Action::End)
                ++end;
        if (drawKindOf(*at) == DrawKind::Geometry)
            reader.read({at, end});
        else if (draw.callsLists)
            replayer.executor().run(*at);
        at = end;
    }
    return reader.finish();
}

} // namespace stillframe::gl
