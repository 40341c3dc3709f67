// Scenes of the stages beyond vertex and fragment. Most build on the previous frame's result.
#include "tests/programs/harness/drawing.h"

namespace stillframe::programs {
namespace {

const char* const shadeSource = "in vec4 shade; out vec4 color; void main() { color = shade; }";

// The counter is read and set back between two draws, with nothing else to order them.
Frame resetCounter() {
    const GLuint zero = 0;
    const GLuint buffer = newBuffer(GL_ATOMIC_COUNTER_BUFFER, sizeof zero, &zero);
    glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, buffer);
    quadProgram(R"(
        layout(binding = 0, offset = 0) uniform atomic_uint fragments;
        void main() {
            atomicCounterIncrement(fragments);
            color = vec4(uv, 0, 1);
        })");
    return [=](int frame) {
        clearBackground(frame);
        for (int draw = 0; draw < 2; ++draw) {
            glMapBufferRange(GL_ATOMIC_COUNTER_BUFFER, 0, sizeof zero, GL_MAP_READ_BIT);
            glUnmapBuffer(GL_ATOMIC_COUNTER_BUFFER);
            glBufferSubData(GL_ATOMIC_COUNTER_BUFFER, 0, sizeof zero, &zero);
            cell(draw, 2);
            drawQuad();
        }
    };
}

Frame compute() {
    const GLuint step = program({{GL_COMPUTE_SHADER, R"(
        layout(local_size_x = 4, local_size_y = 4) in;
        layout(std430, binding = 2) buffer Cells { uint cells[]; };
        layout(binding = 1, offset = 4) uniform atomic_uint calls;
        layout(r32ui, binding = 3) uniform highp uimage2D image;
        void main() {
            ivec2 at = ivec2(gl_GlobalInvocationID.xy);
            cells[at.y * 8 + at.x] += 9u;
            atomicCounterIncrement(calls);
            imageStore(image, at, imageLoad(image, at) + 0x0b0007u);
        })"}});
    const GLuint show = quadProgram(R"(
        layout(std430, binding = 2) readonly buffer Cells { uint cells[]; };
        layout(binding = 1, offset = 4) uniform atomic_uint calls;
        layout(r32ui, binding = 3) readonly uniform highp uimage2D image;
        void main() {
            ivec2 at = ivec2(uv * 8.0);
            color = unpackUnorm4x8(uv.y > 0.9 ? atomicCounter(calls) * 0x0301u
                                 : uv.x < 0.5 ? cells[at.y * 8 + at.x] : imageLoad(image, at).x);
        })");
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 2,
                      newBuffer(GL_SHADER_STORAGE_BUFFER, 512, noise(512, 1).data()), 256, 256);
    const GLuint counters[] = {0, 1000};
    glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 1,
                     newBuffer(GL_ATOMIC_COUNTER_BUFFER, sizeof counters, counters));
    const GLuint groups[] = {0, 2, 1, 1};
    newBuffer(GL_DISPATCH_INDIRECT_BUFFER, sizeof groups, groups);
    const GLuint image = newTexture(GL_TEXTURE_2D_ARRAY);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 2, GL_R32UI, 16, 16, 2);
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 1, 0, 0, 1, 8, 8, 1, GL_RED_INTEGER, GL_UNSIGNED_INT,
                    noise(256, 2).data());
    glBindImageTexture(3, image, 1, GL_FALSE, 1, GL_READ_WRITE, GL_R32UI);
    return [=](int) {
        glUseProgram(step);
        glDispatchCompute(2, 2, 1);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        glDispatchComputeIndirect(4);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        glUseProgram(show);
        drawQuad();
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
    };
}

Frame tessellation() {
    const Stage vertex{GL_VERTEX_SHADER, quadVertexSource};
    const Stage fragment{GL_FRAGMENT_SHADER, shadeSource};
    const Stage evaluation{GL_TESS_EVALUATION_SHADER, R"(
        layout(quads) in;
        out vec4 shade;
        void main() {
            vec2 at = gl_TessCoord.xy;
            shade = vec4(fract(at * 2.7), 0.5, 1);
            gl_Position = mix(gl_in[0].gl_Position, gl_in[3].gl_Position, at.xyxx);
            gl_Position.xy *= 0.8 + 0.15 * sin(at.yx * 9.0);
        })"};
    const Stage control{GL_TESS_CONTROL_SHADER, R"(
        layout(vertices = 4) out;
        void main() {
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
            for (int i = 0; i < 4; ++i)
                gl_TessLevelOuter[i] = float(3 + i);
            gl_TessLevelInner[0] = gl_TessLevelInner[1] = 5.0;
        })"};
    std::vector<GLuint> programs = {program({vertex, control, evaluation, fragment})};
    if (currentApi() == Api::Core) { // with no control stage, the levels are context state
        const GLfloat outer[] = {7, 2, 4, 9};
        const GLfloat inner[] = {3, 6};
        glPatchParameterfv(GL_PATCH_DEFAULT_OUTER_LEVEL, outer);
        glPatchParameterfv(GL_PATCH_DEFAULT_INNER_LEVEL, inner);
        programs.push_back(program({vertex, evaluation, fragment}));
    }
    newVertexArray();
    glPatchParameteri(GL_PATCH_VERTICES, 4);
    return [programs](int frame) {
        clearBackground(frame);
        int index = 0;
        for (const GLuint shown : programs) {
            cell(index++, 2);
            glUseProgram(shown);
            glDrawArrays(GL_PATCHES, 0, 4);
        }
    };
}

GLuint fanOutProgram(const std::string& destination) {
    return program({{GL_VERTEX_SHADER, "void main() { gl_Position = vec4(0); }"},
                    {GL_GEOMETRY_SHADER, "#define DESTINATION " + destination + R"(
        layout(points, invocations = 3) in;
        layout(triangle_strip, max_vertices = 3) out;
        out vec4 shade;
        void main() {
            for (int i = 0; i < 3; ++i) {
                DESTINATION = gl_InvocationID;
                shade = vec4(equal(ivec4(0, 1, 2, i), ivec4(ivec3(gl_InvocationID), i)));
                gl_Position = vec4(cos(2.1 * float(i)), sin(2.1 * float(i)), 0, 1);
                EmitVertex();
            }
        })"},
                    {GL_FRAGMENT_SHADER, shadeSource}});
}

Frame viewportArray() {
    fanOutProgram("gl_ViewportIndex");
    newVertexArray();
    const GLfloat viewports[] = {0, 0, 60, 60, 64, 10, 50, 100, 10.5F, 70, 40, 50};
    glViewportArrayv(0, 3, viewports);
    glScissorIndexed(1, 64, 40, 60, 40);
    glEnablei(GL_SCISSOR_TEST, 1);
    return [](int frame) {
        clearBackground(frame);
        glDrawArrays(GL_POINTS, 0, 1);
    };
}

Frame layeredTarget() {
    const GLuint write = fanOutProgram("gl_Layer");
    const GLuint show = quadProgram(R"(
        uniform highp sampler2DArray layers;
        void main() { color = texture(layers, vec3(uv.x * 3.0, uv.y, floor(uv.x * 3.0))); })");
    const GLuint layers = newTexture(GL_TEXTURE_2D_ARRAY);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, surfaceSize, surfaceSize, 3);
    const GLuint framebuffer = newFramebuffer();
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, layers, 0);
    expectComplete();
    clearBackground(0);
    return [=](int frame) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glUseProgram(write);
        cell(frame % 9, 3);
        glDrawArrays(GL_POINTS, 0, 1);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glUseProgram(show);
        wholeSurface();
        drawQuad();
    };
}

// Records triangles into a buffer, and draws from it.
struct Recorder {
    static constexpr int triangles = 64;
    GLuint recording = 0;
    GLuint showing = 0;
    GLuint noInputs = 0;
    GLuint recorded = 0;
    GLuint feedback = 0;

    Recorder() {
        recording = attach({{GL_VERTEX_SHADER, R"(
            out vec4 position, tint;
            void main() {
                float angle = 2.1 * float(gl_VertexID) + 0.3 * float(gl_VertexID / 3);
                position = vec4(vec2(cos(angle), sin(angle)) * 6.0 / float(6 + gl_VertexID), 0, 1);
                tint = vec4(fract(vec3(0.37, 0.11, 0.23) * float(gl_VertexID)), 1);
                gl_Position = position;
            })"},
                            {GL_FRAGMENT_SHADER, "void main() {}"}});
        const char* varyings[] = {"position", "tint"};
        glTransformFeedbackVaryings(recording, 2, varyings, GL_INTERLEAVED_ATTRIBS);
        link(recording);
        showing = vertexColorProgram();
        noInputs = newVertexArray();
        recorded = newVertexArray();
        const std::vector<GLfloat> zeros(triangles * 3 * 8);
        const GLuint buffer = newBuffer(GL_ARRAY_BUFFER, zeros.size() * 4, zeros.data());
        for (const GLuint attribute : {0, 1}) {
            glVertexAttribPointer(attribute, 4, GL_FLOAT, GL_FALSE, 32, offset(attribute * 16));
            glEnableVertexAttribArray(attribute);
        }
        glBindBuffer(GL_ARRAY_BUFFER, 0);
        glGenTransformFeedbacks(1, &feedback);
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
        glBindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, 0);
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
    }

    void select() const {
        glUseProgram(recording);
        glBindVertexArray(noInputs);
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
        glEnable(GL_RASTERIZER_DISCARD);
    }

    void record(int first, int count) const {
        select();
        glBeginTransformFeedback(GL_TRIANGLES);
        glDrawArrays(GL_TRIANGLES, first * 3, count * 3);
        glEndTransformFeedback();
    }

    void prepareToShow(int frame) const {
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
        glDisable(GL_RASTERIZER_DISCARD);
        glUseProgram(showing);
        glBindVertexArray(recorded);
        clearBackground(frame);
    }
};

Frame transformFeedback() {
    return [recorder = Recorder()](int frame) {
        recorder.record(frame % 4, 2);
        recorder.prepareToShow(frame);
        glDrawArrays(GL_TRIANGLES, 0, 6);
    };
}

// Three draws in one feedback, of a triangle each, which differ from frame to frame.
Frame longFeedback() {
    return [recorder = Recorder()](int frame) {
        recorder.select();
        glBeginTransformFeedback(GL_TRIANGLES);
        for (int triangle = 0; triangle < 3; ++triangle)
            glDrawArrays(GL_TRIANGLES, (frame * 3 + triangle) * 3, 3);
        glEndTransformFeedback();
        recorder.prepareToShow(frame);
        glDrawArrays(GL_TRIANGLES, 0, 9);
    };
}

// A binding with a start and no size, where the driver has that extension.
Frame offsetFeedback() {
    const Recorder recorder;
    GLint buffer = 0;
    recorder.select();
    glGetIntegeri_v(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, 0, &buffer);
    EXTENSION(glBindBufferOffsetEXT)(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer, 3 * 32);
    glGetError();
    return [recorder](int frame) {
        recorder.record(frame % 4, 2);
        recorder.prepareToShow(frame);
        glDrawArrays(GL_TRIANGLES, 0, 9);
    };
}

// The vertex count is known only to the feedback object.
Frame earlierFeedback() {
    const Recorder recorder;
    recorder.record(0, 5);
    recorder.record(1, 3);
    return [recorder](int frame) {
        recorder.prepareToShow(frame);
        glDrawTransformFeedback(GL_TRIANGLES, recorder.feedback);
    };
}

// Paused across each swap, so every frame appends where the one before it stopped.
Frame pausedFeedback() {
    const Recorder recorder;
    recorder.select();
    glBeginTransformFeedback(GL_TRIANGLES);
    glPauseTransformFeedback();
    return [recorder](int frame) {
        recorder.select();
        glResumeTransformFeedback();
        glDrawArrays(GL_TRIANGLES, frame % Recorder::triangles * 3, 3);
        glPauseTransformFeedback();
        recorder.prepareToShow(frame);
        glDrawArrays(GL_TRIANGLES, 0, Recorder::triangles * 3);
    };
}

const Registration scenes{
    {"reset_counter", {Api::Core}, resetCounter},
    {"compute", {Api::Core}, compute},
    {"es3_compute", {Api::Es3}, compute},
    {"tessellation", {Api::Core}, tessellation},
    {"es3_tessellation", {Api::Es3}, tessellation},
    {"viewport_array", {Api::Core}, viewportArray},
    {"layered_target", {Api::Core}, layeredTarget},
    {"es3_layered_target", {Api::Es3}, layeredTarget},
    {"transform_feedback", {Api::Core}, transformFeedback},
    {"es3_transform_feedback", {Api::Es3}, transformFeedback},
    {"long_feedback", {Api::Core}, longFeedback},
    {"offset_feedback", {Api::Compatibility}, offsetFeedback},
    {"earlier_feedback", {Api::Core}, earlierFeedback},
    {"paused_feedback", {Api::Core}, pausedFeedback},
};

} // namespace
} // namespace stillframe::programs
