#include "wrappers/gl/calls/call_names.h"

namespace stillframe::gl {
namespace {

NameClass classOfIdentifier(GLenum identifier) {
    switch (identifier) {
    case GL_BUFFER:
        return NameClass::Buffer;
    case GL_RENDERBUFFER:
        return NameClass::Renderbuffer;
    case GL_SAMPLER:
        return NameClass::Sampler;
    case GL_SHADER:
    case GL_PROGRAM:
        return NameClass::Program;
    case GL_DISPLAY_LIST:
        return NameClass::List;
    case GL_FRAMEBUFFER:
        return NameClass::Framebuffer;
    case GL_VERTEX_ARRAY:
        return NameClass::VertexArray;
    case GL_TRANSFORM_FEEDBACK:
        return NameClass::TransformFeedback;
    case GL_PROGRAM_PIPELINE:
        return NameClass::Pipeline;
    case GL_QUERY:
        return NameClass::None;
    default:
        return NameClass::Texture;
    }
}

} // namespace

NameClass nameClassOf(Arguments call, std::size_t parameter) {
    const NameClass declared = call.command().parameters().data()[parameter].nameClass;
    if (declared != NameClass::ByTarget)
        return declared;
    const auto identifier = call.command().find("identifier");
    return classOfIdentifier(call.at(identifier.value_or(parameter + 1)));
}

void renameObjects(Bytes& calls, NameClass nameClass, const std::function<GLuint(GLuint)>& rename) {
    for (const Call call : CallRange(calls)) {
        auto* words = const_cast<Word*>(call.arguments().words);
        for (const Parameter& parameter : call.command().parameters()) {
            if (parameter.nameClass == nameClass && parameter.data == Data::Value)
                *words = rename(*words);
            ++words;
        }
    }
}

void forEachName(Call call, const std::function<void(NameClass, GLuint)>& visit) {
    const Parameter* parameters = call.command().parameters().data();
    for (std::size_t index = 0; index < call.wordCount(); ++index) {
        if (parameters[index].nameClass == NameClass::None)
            continue;
        const NameClass nameClass = nameClassOf(call.arguments(), index);
        if (nameClass == NameClass::None)
            continue;
        if (parameters[index].data == Data::Value)
            visit(nameClass, call.arguments().at(index));
        else if (const auto block = call.block(index))
            for (std::size_t item = 0; item < block->size() / sizeof(GLuint); ++item)
                visit(nameClass, loadWord(Scalar::U32, block->data(), item));
    }
}

} // namespace stillframe::gl
