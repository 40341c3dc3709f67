#include "wrappers/gl/state/context_state.h"

#include "wrappers/gl/state/state_table.h"
#include "wrappers/gl/state/true_values.h"
#include "wrappers/gl/state/vertex_arrays.h"

#include <utility>

namespace stillframe::gl {
namespace {

constexpr IndexedTarget indexedBuffers[] = {
    {GL_UNIFORM_BUFFER, GL_MAX_UNIFORM_BUFFER_BINDINGS, GL_UNIFORM_BUFFER_BINDING,
     GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE},
    {GL_SHADER_STORAGE_BUFFER, GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS,
     GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
     GL_SHADER_STORAGE_BUFFER_SIZE},
    {GL_ATOMIC_COUNTER_BUFFER, GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS,
     GL_ATOMIC_COUNTER_BUFFER_BINDING, GL_ATOMIC_COUNTER_BUFFER_START,
     GL_ATOMIC_COUNTER_BUFFER_SIZE},
};

constexpr ShaderStage stages[] = {
    {GL_VERTEX_SHADER, GL_VERTEX_SHADER_BIT},
    {GL_TESS_CONTROL_SHADER, GL_TESS_CONTROL_SHADER_BIT},
    {GL_TESS_EVALUATION_SHADER, GL_TESS_EVALUATION_SHADER_BIT},
    {GL_GEOMETRY_SHADER, GL_GEOMETRY_SHADER_BIT},
    {GL_FRAGMENT_SHADER, GL_FRAGMENT_SHADER_BIT},
    {GL_COMPUTE_SHADER, GL_COMPUTE_SHADER_BIT},
};

// Empty if the context has no such binding point, or it needs no writing.
std::optional<GLuint> bindingToWrite(GLenum pname, Detail detail) {
    clearErrors();
    const GLuint name = getInteger(pname);
    if (raisedError() || (name == 0 && detail == Detail::Brief))
        return std::nullopt;
    return name;
}

void writeTextureUnits(CallBuffer& out, const Features& features, Detail detail) {
    std::vector<BindingPoint> points;
    for (const BindingPoint& point : textureTargets())
        if (bindingToWrite(point.binding, Detail::Complete))
            points.push_back(point);
    if (features.since(33, 30, "GL_ARB_sampler_objects"))
        points.push_back({0, GL_SAMPLER_BINDING});
    const GLint active = getInteger(GL_ACTIVE_TEXTURE);
    for (GLint unit = getInteger(features.since(20, 20) ? GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS
                                                        : GL_MAX_TEXTURE_UNITS);
         unit-- > 0;) {
        glActiveTexture(GL_TEXTURE0 + unit);
        bool chosen = false;
        for (const BindingPoint& point : points) {
            const GLuint name = getInteger(point.binding);
            if (name == 0 && detail == Detail::Brief)
                continue;
            if (!std::exchange(chosen, true))
                out.add(Id::glActiveTexture, GL_TEXTURE0 + unit);
            if (point.target == 0)
                out.add(Id::glBindSampler, unit, name);
            else
                out.add(Id::glBindTexture, point.target, name);
        }
    }
    glActiveTexture(active);
    out.add(Id::glActiveTexture, active);
}

void writeImageUnits(CallBuffer& out, Detail detail) {
    for (GLint unit = getInteger(GL_MAX_IMAGE_UNITS); unit-- > 0;) {
        const auto get = [&](GLenum pname) { return getInteger(pname, unit); };
        if (get(GL_IMAGE_BINDING_NAME) != 0 || detail == Detail::Complete)
            out.add(Id::glBindImageTexture, unit, get(GL_IMAGE_BINDING_NAME),
                    get(GL_IMAGE_BINDING_LEVEL), get(GL_IMAGE_BINDING_LAYERED),
                    get(GL_IMAGE_BINDING_LAYER), get(GL_IMAGE_BINDING_ACCESS),
                    get(GL_IMAGE_BINDING_FORMAT));
    }
}

void writeIntegerAttributes(CallBuffer& out) {
    for (GLint index = getInteger(GL_MAX_VERTEX_ATTRIBS); index-- > 0;) {
        std::array<GLfloat, 4> value{};
        glGetVertexAttribfv(index, GL_CURRENT_VERTEX_ATTRIB, value.data());
        if (looksLikeIntegers(value))
            out.add(Id::glVertexAttribI4iv, index, bytesOf(value));
    }
}

// These belong to the context, not to the window, and can be asked only while it is bound.
void writeWindowBuffers(CallBuffer& out, const Features& features) {
    if (!features.since(30, 30, "GL_ARB_framebuffer_object")) {
        out.add(Id::glBindFramebuffer, GL_FRAMEBUFFER, getInteger(GL_FRAMEBUFFER_BINDING));
        return;
    }
    const GLint drawing = getInteger(GL_DRAW_FRAMEBUFFER_BINDING);
    const GLint reading = getInteger(GL_READ_FRAMEBUFFER_BINDING);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    out.add(Id::glBindFramebuffer, GL_FRAMEBUFFER, 0);
    const std::array drawBuffer{getInteger(GL_DRAW_BUFFER0)};
    out.add(Id::glDrawBuffers, 1, bytesOf(drawBuffer));
    out.add(Id::glReadBuffer, getInteger(GL_READ_BUFFER));
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, drawing);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, reading);
    out.add(Id::glBindFramebuffer, GL_DRAW_FRAMEBUFFER, drawing);
    out.add(Id::glBindFramebuffer, GL_READ_FRAMEBUFFER, reading);
}

} // namespace

std::span<const IndexedTarget> indexedTargets() {
    return indexedBuffers;
}

std::span<const ShaderStage> shaderStages() {
    return stages;
}

GLuint programOfStage(const Features& features, GLenum type) {
    const GLuint program = getInteger(GL_CURRENT_PROGRAM);
    if (program != 0 || !features.since(41, 31, "GL_ARB_separate_shader_objects"))
        return program;
    const GLuint pipeline = getInteger(GL_PROGRAM_PIPELINE_BINDING);
    return pipeline == 0 ? 0 : query(glGetProgramPipelineiv, pipeline, type);
}

void writeSubroutines(CallBuffer& out, const Features& features) {
    if (!features.since(40, never, "GL_ARB_shader_subroutine"))
        return;
    for (const ShaderStage& stage : stages) {
        const GLuint program = programOfStage(features, stage.type);
        if (program == 0)
            continue;
        std::vector<GLuint> chosen(query(glGetProgramStageiv, program, stage.type,
                                         GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS));
        for (GLint location = 0; location < std::ssize(chosen); ++location)
            glGetUniformSubroutineuiv(stage.type, location, &chosen[location]);
        if (!chosen.empty())
            out.add(Id::glUniformSubroutinesuiv, stage.type, chosen.size(), bytesOf(chosen));
    }
}

void writeIndexedBindings(CallBuffer& out, const IndexedTarget& target, Detail detail) {
    for (GLint index = getInteger(target.limit); index-- > 0;) {
        const GLuint buffer = getInteger(target.binding, index);
        const GLint64 size = buffer == 0 ? 0 : getInteger64(target.size, index);
        if (size > 0)
            out.add(Id::glBindBufferRange, target.target, index, buffer,
                    getInteger64(target.start, index), size);
        else if (const GLint64 start = buffer == 0 ? 0 : getInteger64(target.start, index))
            out.add(Id::glBindBufferOffsetEXT, target.target, index, buffer, start);
        else if (buffer != 0 || detail == Detail::Complete)
            out.add(Id::glBindBufferBase, target.target, index, buffer);
    }
}

void writeBindings(CallBuffer& out, const Features& features, Detail detail) {
    const auto write = [&](GLenum pname, Id binder, auto... target) {
        if (const auto name = bindingToWrite(pname, Detail::Complete))
            out.add(binder, target..., *name);
    };
    writeDefaultVertexArray(out, features);
    write(GL_VERTEX_ARRAY_BINDING, Id::glBindVertexArray);
    write(GL_TRANSFORM_FEEDBACK_BINDING, Id::glBindTransformFeedback, GL_TRANSFORM_FEEDBACK);
    if (getInteger(GL_TRANSFORM_FEEDBACK_BINDING) == 0)
        writeIndexedBindings(out, feedbackBuffers, detail);
    for (const IndexedTarget& target : indexedBuffers)
        writeIndexedBindings(out, target, detail);
    for (const BindingPoint& point : bufferTargets())
        if (point.target != GL_ELEMENT_ARRAY_BUFFER)
            write(point.binding, Id::glBindBuffer, point.target);
    writeImageUnits(out, detail);
    write(GL_RENDERBUFFER_BINDING, Id::glBindRenderbuffer, GL_RENDERBUFFER);
    writeWindowBuffers(out, features);
    write(GL_PROGRAM_PIPELINE_BINDING, Id::glBindProgramPipeline);
    write(GL_CURRENT_PROGRAM, Id::glUseProgram);
    writeSubroutines(out, features);
    writeTextureUnits(out, features, detail);
    if (features.fixedFunction())
        write(GL_CLIENT_ACTIVE_TEXTURE, Id::glClientActiveTexture);
}

void writeContextState(CallBuffer& out, const Features& features, Detail detail) {
    if (features.fixedFunction()) {
        // Lights and planes read back in eye space, and a colour may overwrite the material.
        for (const GLenum mode : {GL_PROJECTION, GL_MODELVIEW}) {
            out.add(Id::glMatrixMode, mode);
            out.add(Id::glLoadIdentity);
        }
        out.add(Id::glDisable, GL_COLOR_MATERIAL);
    }
    if (features.legacy())
        writeRasterPosition(out);
    writeSettings(out, readContextSettings(features));
    if (features.since(30, 30))
        writeIntegerAttributes(out);
    if (features.legacy())
        writeLegacyTables(out, features, detail);
    if (features.fixedFunction()) {
        writeMatrices(out, features);
        doubtDriftedRotation(out);
    }
    writeBindings(out, features, detail);
    clearErrors();
}

} // namespace stillframe::gl
