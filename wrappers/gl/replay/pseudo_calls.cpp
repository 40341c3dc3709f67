// The calls that only captures contain (registry/pseudo_commands.xml).
#include "player/player_loop.h"
#include "wrappers/gl/calls/sizes.h"
#include "wrappers/gl/replay/executor.h"
#include "wrappers/gl/replay/native.h"
#include "wrappers/gl/state/vertex_arrays.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

ByteView dataOf(Call call) {
    const std::size_t last = call.command().parameterCount - 1;
    const ByteView data = call.block(last).value_or(ByteView());
    if (data.size() != inputSize(call.arguments(), last))
        throw protocol::WireError("a block has not the size that its call says");
    return data;
}

GLint findPosition(GLuint program, GLenum kind, const char* name) {
    if (kind == GL_UNIFORM)
        return glGetUniformLocation(program, name);
    return GLint(kind == GL_UNIFORM_BLOCK ? glGetUniformBlockIndex(program, name)
                                          : glGetProgramResourceIndex(program, kind, name));
}

} // namespace

void Executor::runPseudo(Call call) {
    const Arguments arguments = call.arguments();
    switch (call.id()) {
    case Id::sfUseContext:
        return m_device.use({arguments.at(0), arguments.at(1), arguments.at(2)});
    case Id::sfBufferWrite: {
        const ScopedBuffer bound(GL_ARRAY_BUFFER, m_names.ours(NameClass::Buffer, arguments.at(0)));
        const ByteView data = dataOf(call);
        return glBufferSubData(GL_ARRAY_BUFFER, arguments.at<GLintptr>(1), std::ssize(data),
                               data.data());
    }
    case Id::sfVertexArray:
        return setVertexArray(call);
    case Id::sfPaint:
        return paint(call);
    case Id::sfProgramResource:
        return noteProgramResource(call);
    case Id::sfCondition:
        return setCondition(arguments.at(0) != 0);
    case Id::sfLeftOut:
    case Id::sfPixelsLeftOut:
        m_leftOut.insert(m_names.keyOf(call.command().parameters()[0].nameClass, arguments.at(0)));
        return;
    case Id::sfMissing:
        m_missing[m_names.keyOf(arguments.at<NameClass>(0), arguments.at(1))] = call.text(2);
        return;
    case Id::sfExternalImage:
        return setExternalImage(call);
    case Id::sfAccumulation:
        return m_accumulation.load(dataOf(call));
    case Id::sfDoubt:
        return m_warnings.ifPixelsDiffer.add(std::string(call.text(0)));
    default:
        return;
    }
}

void Executor::setVertexArray(Call call) {
    VertexArray array = vertexArrayOf(call.arguments());
    array.buffer = m_names.ours(NameClass::Buffer, array.buffer);
    if (call.arguments().get<GLint64>("byteCount") > 0) {
        ByteView& data =
            m_contexts[m_device.place().context].clientArrays[{array.array, array.index}];
        if (call.hasBlocks())
            data = dataOf(call);
        array.pointer = toWord(data.data()) - array.pointer;
    }
    applyVertexArray(array);
}

void Executor::paint(Call call) {
    player::reportActivity("restoring what an image held");
    const Arguments arguments = call.arguments();
    const auto nameClass = arguments.at<NameClass>(0);
    const auto aspect = arguments.at<Aspect>(3);
    const auto format = arguments.at<protocol::PixelFormat>(5);
    const Size size{arguments.at<GLsizei>(6), arguments.at<GLsizei>(7)};
    const ByteView pixels = dataOf(call);
    const std::size_t pixelSize = transferOf(aspect, format).pixelSize;
    if (aspect > Aspect::Stencil || format > protocol::PixelFormat::RgbaUint || size.width < 0 ||
        size.height < 0 || (pixels.size() != pixelSize && pixels.size() / pixelSize != size.area()))
        throw protocol::WireError("an image has not the size that its call says");
    const bool window = nameClass == NameClass::Surface;
    const bool texture = nameClass == NameClass::Texture;
    const GLuint name =
        window ? 0 : m_names.ours(texture ? nameClass : NameClass::Renderbuffer, arguments.at(1));
    m_device.withHelper(window ? arguments.at(1) : 0, [&](Blitter& blitter) {
        const ImageRef image{texture ? findTextureTarget(name) : GL_RENDERBUFFER, name, 0,
                             arguments.at<GLint>(2)};
        if (blitter.select(image, aspect))
            blitter.paint(size, arguments.at<GLint>(4), format, pixels);
        else
            m_warnings.certain.add(fmt::format("This driver cannot restore what {} {} held.",
                                               texture ? "texture" : "renderbuffer",
                                               arguments.at(1)));
        // An attachment would keep a deleted image alive.
        blitter.select({}, aspect);
    });
}

void Executor::setExternalImage(Call call) {
    const Arguments arguments = call.arguments();
    const Size size{arguments.at<GLsizei>(1), arguments.at<GLsizei>(2)};
    const ByteView pixels = dataOf(call);
    if (size.width <= 0 || size.height <= 0 || pixels.size() / 4 != size.area())
        throw protocol::WireError("an image has not the size that its call says");
    GLuint& plain = m_externalImages[m_names.keyOf(NameClass::Texture, arguments.at(0))];
    const GLuint boundPlain = boundTexture(GL_TEXTURE_2D);
    const TightPixels tight(m_device.features(), TightPixels::Unpack);
    glDeleteTextures(1, &plain);
    glGenTextures(1, &plain);
    glBindTexture(GL_TEXTURE_2D, plain);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    // An image unit takes only a format with a size.
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.width, size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 pixels.data());
    glBindTexture(GL_TEXTURE_2D, boundPlain);
    // The call before this one has bound the external texture.
    if (!showAsExternal(plain))
        m_missing[m_names.keyOf(NameClass::Texture, arguments.at(0))] =
            "it is external, and the driver of the replay cannot make such an image";
}

void Executor::noteProgramResource(Call call) {
    const Arguments arguments = call.arguments();
    const GLuint program = m_names.ours(NameClass::Program, arguments.at(0));
    const GLenum kind = arguments.at(1);
    if (kind == GL_LINK_STATUS) {
        m_positions.erase({m_device.group(), program});
        if (query(glGetProgramiv, program, GL_LINK_STATUS) == GL_FALSE)
            m_warnings.certain.add(
                fmt::format("Program {} linked for the program, but not on this driver. {}",
                            arguments.at(0), queryText(1000, glGetProgramInfoLog, program)));
        return;
    }
    const GLint position = findPosition(program, kind, std::string(call.text(3)).c_str());
    if (position != arguments.at<GLint>(2))
        m_positions[{m_device.group(), program}][{kind, arguments.at<GLint>(2)}] = position;
}

void Executor::setCondition(bool passes) {
    ContextState& context = m_contexts[m_device.place().context];
    if (std::exchange(context.blocked, !passes) == !passes)
        return;
    if (passes)
        return glEndConditionalRender();
    if (context.emptyQuery == 0) {
        const GLenum kind = m_device.features().es() ? GL_ANY_SAMPLES_PASSED : GL_SAMPLES_PASSED;
        glGenQueries(1, &context.emptyQuery);
        glBeginQuery(kind, context.emptyQuery);
        glEndQuery(kind);
    }
    glBeginConditionalRender(context.emptyQuery, GL_QUERY_WAIT);
}

} // namespace stillframe::gl
