#include "wrappers/gl/backend/inspect/vertex_outputs.h"

#include <algorithm>
#include <fmt/format.h>
#include <regex>

namespace stillframe::gl {
namespace {

// A program lists only the outputs of its last stage, so this one ends before the fragments.
GLuint linkVertexStages(const LinkedProgram& linked, GLenum last) {
    const GLuint program = glCreateProgram();
    const auto linkWith = [&](bool ofLast) {
        for (const LinkedShader& one : linked.shaders) {
            if (one.type == GL_FRAGMENT_SHADER || (one.type == last) != ofLast)
                continue;
            const GLuint shader = compileShader(one.type, one.source);
            glAttachShader(program, shader);
            glDeleteShader(shader);
        }
        glProgramParameteri(program, GL_PROGRAM_SEPARABLE, ofLast ? GL_TRUE : GL_FALSE);
        glLinkProgram(program);
        return query(glGetProgramiv, program, GL_LINK_STATUS) != GL_FALSE;
    };
    // Desktop OpenGL may demand more of a separable shader, but needs no fragment stage anyway.
    if (!linkWith(true))
        linkWith(false);
    return program;
}

// Mesa splits gl_TexCoord into variables of its own, and lists none of them.
void addTextureCoordinates(std::vector<VertexOutput>& outputs, const LinkedProgram& linked,
                           GLenum last) {
    for (const LinkedShader& shader : linked.shaders) {
        static const std::regex element(R"(gl_TexCoord\s*\[\s*(\d)\s*\])");
        const std::string& source = shader.source;
        for (std::sregex_iterator at(source.begin(), source.end(), element), end;
             at != end && shader.type == last; ++at)
            if (const std::string name = fmt::format("gl_TexCoord[{}]", at->str(1));
                std::ranges::count(outputs, name, &VertexOutput::name) == 0)
                outputs.push_back({name, &uniformType(GL_FLOAT_VEC4)});
    }
}

} // namespace

std::vector<VertexOutput> listOutputs(Replayer& replayer, const StageProgram& last) {
    LinkedProgram& linked = replayer.executor().programs().linked(last.program);
    if (last.program == 0 || !linked.hasSource() ||
        !replayer.device().features().since(43, 31, "GL_ARB_program_interface_query"))
        return {};
    GLuint& program = linked.variants["the vertex stages alone"];
    if (program == 0)
        program = linkVertexStages(linked, last.type);
    constexpr GLenum kind = GL_PROGRAM_OUTPUT;
    const GLint longest = query(glGetProgramInterfaceiv, program, kind, GL_MAX_NAME_LENGTH);
    std::vector<VertexOutput> outputs;
    for (GLint index = query(glGetProgramInterfaceiv, program, kind, GL_ACTIVE_RESOURCES);
         index-- > 0;) {
        const std::string name = queryText(longest, glGetProgramResourceName, program, kind, index);
        const UniformType& type = uniformType(resourceProperty(program, kind, index, GL_TYPE));
        // Drivers list built-in outputs that the shader never names, and those hold anything.
        const auto names = [&](const LinkedShader& shader) {
            return shader.type == last.type &&
                   shader.source.find(name.substr(0, name.find('['))) != std::string::npos;
        };
        if (sizeOf(type.scalar) != 4 || name.ends_with("gl_Position") ||
            (name.starts_with("gl_") && std::ranges::none_of(linked.shaders, names)))
            continue;
        if (!name.ends_with("[0]")) {
            outputs.push_back({name, &type});
            continue;
        }
        for (GLint at = 0; at < resourceProperty(program, kind, index, GL_ARRAY_SIZE); ++at)
            outputs.push_back({fmt::format("{}[{}]", name.substr(0, name.size() - 3), at), &type});
    }
    addTextureCoordinates(outputs, linked, last.type);
    std::ranges::stable_sort(outputs, {}, [](const VertexOutput& output) {
        return output.name.substr(0, output.name.find('['));
    });
    clearErrors();
    return outputs;
}

std::optional<Bytes> feedBack(const Features& features, GLenum mode, std::size_t vertexSize,
                              std::size_t expectedVertices, std::size_t limit,
                              const std::function<void()>& draw) {
    const std::size_t primitiveSize = vertexSize * (mode == GL_POINTS  ? 1
                                                    : mode == GL_LINES ? 2
                                                                       : 3);
    const GLint objectBefore = getInteger(GL_TRANSFORM_FEEDBACK_BINDING);
    const GLuint bufferBefore = boundBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
    GLuint object = 0;
    GLuint buffer = 0;
    GLuint counter = 0;
    glGenTransformFeedbacks(1, &object);
    glGenBuffers(1, &buffer);
    glGenQueries(1, &counter);
    const ScopeExit cleanUp([&] {
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, objectBefore);
        glDeleteTransformFeedbacks(1, &object);
        glDeleteBuffers(1, &buffer);
        glDeleteQueries(1, &counter);
        glBindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, bufferBefore);
    });
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, object);
    const ScopedSwitch discard(GL_RASTERIZER_DISCARD, true);
    // Only drawing tells how much a geometry or tessellation stage gives.
    for (std::size_t room = (expectedVertices + 6) * vertexSize;; room *= 8) {
        room = std::min(room, limit);
        clearErrors();
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
        glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, GLsizeiptr(room), nullptr, GL_STREAM_READ);
        glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, counter);
        glBeginTransformFeedback(mode);
        draw();
        glEndTransformFeedback();
        glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
        if (raisedError())
            return std::nullopt;
        std::optional<ScopedBuffer> noResultBuffer;
        if (features.since(44, never, "GL_ARB_query_buffer_object"))
            noResultBuffer.emplace(GL_QUERY_BUFFER, 0);
        Bytes bytes(query<GLuint>(glGetQueryObjectuiv, counter, GL_QUERY_RESULT) * primitiveSize);
        if (bytes.size() + primitiveSize <= room || room == limit)
            return readBuffer(features, buffer, 0, bytes) ? std::optional(std::move(bytes))
                                                          : std::nullopt;
    }
}

} // namespace stillframe::gl
