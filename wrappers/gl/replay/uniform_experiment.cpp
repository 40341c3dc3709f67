// Changes one uniform of the programs in use, or one member of a uniform block in its buffer.
#include "player/player_loop.h"
#include "wrappers/gl/replay/experiments.h"
#include "wrappers/gl/state/context_state.h"
#include "wrappers/gl/state/uniforms.h"

#include "wrappers/gl/state/setting_names.h"
#include <algorithm>
#include <cstring>

namespace stillframe::gl {
namespace {

void setValue(GLuint program, const Uniform& element, const Bytes& value) {
    const GLuint inUse = getInteger(GL_CURRENT_PROGRAM);
    const GLuint pipeline = inUse == 0 ? getInteger(GL_PROGRAM_PIPELINE_BINDING) : 0;
    const GLuint active =
        pipeline == 0 ? 0 : query(glGetProgramPipelineiv, pipeline, GL_ACTIVE_PROGRAM);
    CallBuffer calls;
    if (pipeline != 0)
        calls.add(Id::glActiveShaderProgram, pipeline, program);
    writeUniformValue(calls, element, value);
    if (pipeline != 0)
        calls.add(Id::glActiveShaderProgram, pipeline, active);
    runOwnCalls(calls);
}

void writeBuffer(GLuint buffer, GLint64 offset, ByteView bytes) {
    const ScopedBuffer bound(GL_ARRAY_BUFFER, buffer);
    glBufferSubData(GL_ARRAY_BUFFER, offset, std::ssize(bytes), bytes.data());
}

void setMember(const Features& features, GLuint program, const Uniform& uniform, GLint element,
               const Bytes& value, Undo& undo) {
    const auto get = [&](GLenum pname) {
        return query(glGetActiveUniformsiv, program, 1, &uniform.index, pname);
    };
    if (get(GL_UNIFORM_BLOCK_INDEX) < 0)
        throw player::BadRequest(uniform.name +
                                 " is filled by OpenGL itself. Change the state behind it.");
    const GLuint binding = query(glGetActiveUniformBlockiv, program, get(GL_UNIFORM_BLOCK_INDEX),
                                 GL_UNIFORM_BLOCK_BINDING);
    const GLuint buffer = getInteger(GL_UNIFORM_BUFFER_BINDING, binding);
    const GLint64 start = getInteger64(GL_UNIFORM_BUFFER_START, binding) + get(GL_UNIFORM_OFFSET) +
                          element * get(GL_UNIFORM_ARRAY_STRIDE);
    const UniformType& type = uniformType(uniform.type);
    const auto size = GLint64(sizeOf(type.scalar));
    const GLint64 stride = get(GL_UNIFORM_MATRIX_STRIDE);
    const bool byRow = type.columns > 1 && get(GL_UNIFORM_IS_ROW_MAJOR) != 0;
    for (GLint64 item = 0; item < type.columns * type.rows; ++item) {
        const GLint64 column = item / type.rows;
        const GLint64 row = item % type.rows;
        const GLint64 offset =
            start + (byRow ? row * stride + column * size : column * stride + row * size);
        Bytes before(size);
        if (buffer == 0 || !readBuffer(features, buffer, offset, before))
            throw player::BadRequest("no buffer that is large enough is bound for " + uniform.name +
                                     ". Choose another draw.");
        undo.add([=] { writeBuffer(buffer, offset, before); });
        writeBuffer(buffer, offset, ByteView(value).subspan(item * size, size));
    }
}

// A double would lose the low bits of a 64-bit integer.
Word wordOf(Scalar scalar, TypedNumber number) {
    if (scalar == Scalar::I64)
        return Word(std::int64_t(number));
    return scalar == Scalar::U64 ? Word(number) : numberToWord(scalar, double(number));
}

void change(const Features& features, GLuint program, Uniform uniform, GLint element,
            const protocol::Experiment& experiment, Undo& undo) {
    const UniformType& type = uniformType(uniform.type);
    Bytes value;
    const bool truths = type.name[0] == 'b';
    const player::ValueType wanted =
        valueTypeOf(truths ? Scalar::Bool : type.scalar, std::size_t(type.columns) * type.rows);
    for (const TypedNumber number : readValues(experiment, wanted, valueNamed)) {
        const std::array word{wordOf(type.scalar, number)};
        std::ranges::copy(bytesOf(word).first(sizeOf(type.scalar)), std::back_inserter(value));
    }
    clearErrors();
    if (uniform.locations.empty())
        return setMember(features, program, uniform, element, value, undo);
    uniform.locations.assign(1, GLint(uniform.locations[element]));
    undo.add(
        [=, before = readUniformValue(program, uniform)] { setValue(program, uniform, before); });
    setValue(program, uniform, value);
}

} // namespace

bool changeUniform(const Features& features, const protocol::Experiment& experiment, Undo& undo) {
    std::set<GLuint> programs;
    for (const ShaderStage& stage : shaderStages())
        programs.insert(programOfStage(features, stage.type));
    programs.erase(0);
    // GLSL tells letter case apart, so it is overlooked only if nothing has the very name.
    for (const auto compare : {std::strcmp, strcasecmp}) {
        bool found = false;
        for (const GLuint program : programs) {
            for (const Uniform& uniform : readUniforms(features, program)) {
                for (GLint element = 0; element < uniform.size; ++element) {
                    if (compare(uniform.elementName(element).c_str(), experiment.name.c_str()) != 0)
                        continue;
                    change(features, program, uniform, element, experiment, undo);
                    found = true;
                }
            }
        }
        if (found)
            return true;
    }
    return false;
}

} // namespace stillframe::gl
