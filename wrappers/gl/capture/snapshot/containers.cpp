// The objects that belong to one context: they hold no data, only the names of shared objects.
#include "wrappers/gl/calls/call_names.h"
#include "wrappers/gl/capture/snapshot/snapshot.h"
#include "wrappers/gl/state/context_state.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

// These write an object's own calls to `out`, and to `held` the sections that must come first.

void writeAttachment(CallBuffer& out, const Attachment& attached) {
    if (attached.objectType == GL_RENDERBUFFER && glIsRenderbuffer(attached.name))
        return out.add(Id::glFramebufferRenderbuffer, GL_FRAMEBUFFER, attached.point,
                       GL_RENDERBUFFER, attached.name);
    const GLenum target = attached.objectType == GL_TEXTURE ? findTextureTarget(attached.name) : 0;
    const auto add = [&](Id id, auto... rest) {
        out.add(id, GL_FRAMEBUFFER, attached.point, rest...);
    };
    if (target == 0)
        out.add(Id::sfDoubt, fmt::format("A framebuffer holds image {}, which is layered or was "
                                         "deleted in another context, and is not captured.",
                                         attached.name));
    else if (attached.layered)
        add(Id::glFramebufferTexture, attached.name, attached.level);
    else if (target == GL_TEXTURE_1D)
        add(Id::glFramebufferTexture1D, target, attached.name, attached.level);
    else if (target == GL_TEXTURE_CUBE_MAP)
        add(Id::glFramebufferTexture2D, attached.face, attached.name, attached.level);
    else if (target == GL_TEXTURE_2D || target == GL_TEXTURE_RECTANGLE ||
             target == GL_TEXTURE_2D_MULTISAMPLE)
        add(Id::glFramebufferTexture2D, target, attached.name, attached.level);
    else
        add(Id::glFramebufferTextureLayer, attached.name, attached.level, attached.layer);
}

void writeFramebuffer(CallBuffer& out, Snapshot& held, Context& context, GLuint name) {
    const Features& features = context.features();
    const ScopedFramebuffer drawing(features, GL_DRAW_FRAMEBUFFER, name);
    const ScopedFramebuffer reading(features, GL_READ_FRAMEBUFFER, name);
    out.add(Id::glBindFramebuffer, GL_FRAMEBUFFER, name);
    std::vector<GLenum> points{GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT};
    for (GLint index = std::max(getInteger(GL_MAX_COLOR_ATTACHMENTS), 1); index-- > 0;)
        points.push_back(GL_COLOR_ATTACHMENT0 + index);
    std::set<GLuint> standIns;
    for (const GLenum point : points) {
        Attachment found = readAttachment(features, GL_FRAMEBUFFER, point);
        const auto known = context.attachedLayers.find({name, point});
        if (known != context.attachedLayers.end() && known->second.name == found.name &&
            found.layer == 0)
            found.layer = known->second.layer;
        const auto image = context.holders.images().find({name, point});
        if (image != context.holders.images().end() && image->second.standIn != 0) {
            const GLuint standIn = image->second.standIn;
            writeNamelessImage(held, context, point, image->second,
                               standIns.insert(standIn).second);
            out.add(Id::glFramebufferRenderbuffer, GL_FRAMEBUFFER, point, GL_RENDERBUFFER, standIn);
        } else if (found.name != 0) {
            writeAttachment(out, found);
        }
    }
    std::vector<GLenum> buffers(getInteger(GL_MAX_DRAW_BUFFERS));
    for (GLuint index = 0; index < buffers.size(); ++index)
        buffers[index] = getInteger(GL_DRAW_BUFFER0 + index);
    while (buffers.size() > 1 && buffers.back() == GL_NONE)
        buffers.pop_back();
    if (!buffers.empty())
        out.add(Id::glDrawBuffers, buffers.size(), bytesOf(buffers));
    out.add(Id::glReadBuffer, getInteger(GL_READ_BUFFER));
    if (!features.since(43, 31, "GL_ARB_framebuffer_no_attachments"))
        return;
    for (const GLenum pname :
         {GL_FRAMEBUFFER_DEFAULT_WIDTH, GL_FRAMEBUFFER_DEFAULT_HEIGHT,
          GL_FRAMEBUFFER_DEFAULT_LAYERS, GL_FRAMEBUFFER_DEFAULT_SAMPLES,
          GL_FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS, GL_FRAMEBUFFER_FLIP_Y_MESA})
        if (const GLint value = query(glGetFramebufferParameteriv, GL_FRAMEBUFFER, pname))
            out.add(Id::glFramebufferParameteri, GL_FRAMEBUFFER, pname, value);
}

void writeVertexArrayObject(CallBuffer& out, Snapshot& held, Context& context, GLuint name) {
    const Features& features = context.features();
    const GLuint before = getInteger(GL_VERTEX_ARRAY_BINDING);
    const ScopeExit rebind([&] { glBindVertexArray(before); });
    glBindVertexArray(name);
    CallBuffer arrays;
    arrays.add(Id::glBindVertexArray, name);
    writeBoundVertexArray(arrays, features);
    std::map<GLuint, GLuint> standIns;
    for (const auto& [oldName, buffer] : context.holders.buffersOf(name))
        standIns[oldName] = buffer->standIn;
    std::set<GLuint> buffers{boundBuffer(GL_ELEMENT_ARRAY_BUFFER)};
    for (const VertexArray& array : readVertexArrays(features, Arrays::Enabled))
        buffers.insert(array.buffer);
    for (const GLuint buffer : buffers)
        if (buffer != 0 && !standIns.contains(buffer) && !glIsBuffer(buffer))
            standIns[buffer] = held.lostBuffer(context.group->id, buffer);
    Bytes calls = arrays.take();
    renameObjects(calls, NameClass::Buffer, [&](GLuint buffer) {
        return standIns.contains(buffer) ? standIns[buffer] : buffer;
    });
    out.append(calls);
}

void writeFeedback(CallBuffer& out, Snapshot& /*held*/, Context& context, GLuint name) {
    const GLuint before = getInteger(GL_TRANSFORM_FEEDBACK_BINDING);
    const GLuint generic = boundBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
    // No other object can be bound while one is running.
    const bool running = before != name && feedbackRuns(context.features());
    if (running)
        glPauseTransformFeedback();
    if (before != name)
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, name);
    out.add(Id::glBindTransformFeedback, GL_TRANSFORM_FEEDBACK, name);
    writeIndexedBindings(out, feedbackBuffers, Detail::Brief);
    if (before != name) {
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, before);
        glBindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, generic);
    }
    if (running)
        glResumeTransformFeedback();
}

void writePipeline(CallBuffer& out, Snapshot& /*held*/, Context& /*context*/, GLuint name) {
    out.add(Id::glBindProgramPipeline, name);
    for (const ShaderStage& stage : shaderStages())
        if (const GLuint program = query(glGetProgramPipelineiv, name, stage.type))
            out.add(Id::glUseProgramStages, name, stage.bit, program);
    out.add(Id::glActiveShaderProgram, name,
            query(glGetProgramPipelineiv, name, GL_ACTIVE_PROGRAM));
}

} // namespace

void writeContainers(Snapshot& out, Context& context) {
    const auto writeAll = [&](NameClass nameClass, GLenum identifier, auto exists, auto write) {
        for (const GLuint name : context.names(nameClass).list()) {
            if (!exists(name))
                continue;
            CallBuffer own;
            write(own, out, context, name);
            out.section(context.id, nameClass, name, SectionPart::Storage);
            out.append(own.bytes());
            writeLabel(out, context.features(), identifier, name);
        }
    };
    writeAll(NameClass::Framebuffer, GL_FRAMEBUFFER, glIsFramebuffer, writeFramebuffer);
    writeAll(NameClass::VertexArray, GL_VERTEX_ARRAY, glIsVertexArray, writeVertexArrayObject);
    writeAll(NameClass::TransformFeedback, GL_TRANSFORM_FEEDBACK, glIsTransformFeedback,
             writeFeedback);
    writeAll(NameClass::Pipeline, GL_PROGRAM_PIPELINE, glIsProgramPipeline, writePipeline);
}

} // namespace stillframe::gl
