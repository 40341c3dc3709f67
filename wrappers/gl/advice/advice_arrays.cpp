// Whether a draw's vertex arrays fit its shader, and where they and its indices lie.
#include "wrappers/gl/advice/advice.h"
#include "wrappers/gl/backend/inspect/resources.h"
#include "wrappers/gl/backend/inspect/vertex_inputs.h"
#include "wrappers/gl/calls/sizes.h"
#include "wrappers/gl/state/draw_ranges.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

std::string idOfBuffer(Replayer& replayer, GLuint buffer) {
    return resourceId(replayer.file(), keyOfOurs(replayer, NameClass::Buffer, buffer));
}

// False if they run past their buffer.
bool addIndices(player::Examination& facts, Replayer& replayer, Arguments call) {
    const Features& features = replayer.device().features();
    const GLuint indices = boundBuffer(GL_ELEMENT_ARRAY_BUFFER);
    if (indices == 0 || !call.command().find(Role::Type))
        return true;
    const GLenum type = call.get(Role::Type);
    player::IndexUse use{idOfBuffer(replayer, indices), bufferSize(features, indices),
                         enumName(type)};
    for (const SubDraw& part : subDrawsOf(features, call)) {
        const GLint64 end = GLint64(part.indices) + part.count * GLint64(typeSize(type));
        if (part.count > 0 && end > use.endByte)
            std::tie(use.count, use.endByte) = std::pair(part.count, end);
    }
    facts.indices.push_back(use);
    return use.endByte <= use.bufferSize;
}

void checkType(Findings& out, std::uint32_t draw, const VertexInput& input) {
    struct Family {
        const char* values;
        const char* cause;
        const char* function;
    };
    static constexpr Family floats{"floats", "float",
                                   "glVertexAttribPointer or glVertexAttribFormat"};
    static constexpr Family integers{"integers", "integer",
                                     "glVertexAttribIPointer or glVertexAttribIFormat"};
    static constexpr Family doubles{"doubles", "double",
                                    "glVertexAttribLPointer or glVertexAttribLFormat"};
    // Signed for unsigned is left out: every driver hands the bits over as they are.
    static const std::map<Scalar, const Family*> declared{{Scalar::Float, &floats},
                                                          {Scalar::I32, &integers},
                                                          {Scalar::U32, &integers},
                                                          {Scalar::Double, &doubles}};
    constexpr std::array byConversion{&floats, &floats, &integers, &doubles};
    const Family* given = byConversion.at(std::size_t(input.array.conversion));
    const auto wanted = declared.find(input.declared);
    if (wanted == declared.end() || wanted->second == given)
        return;
    out.push_back(
        {draw,
         Finding::Severity::Error,
         "attribute-type",
         wanted->second->cause,
         fmt::format("The shader takes {} as {}, but its array delivers {}, so the values "
                     "are undefined. Set the array with {}.",
                     input.name, wanted->second->values, given->values, wanted->second->function),
         input.name,
         false,
         {{input.name, "conversion"}}});
}

} // namespace

void adviseOnArrays(Findings& out, Replayer& replayer, std::uint32_t draw,
                    player::Examination& facts) {
    const Features& features = replayer.device().features();
    const Call call = replayer.file().callOf(draw);
    if (!call.command().has(Trait::Arrays) || call.is(CallFlag::Skipped))
        return;
    const PreparedCall prepared(call, replayer.names(), features);
    if (!addIndices(facts, replayer, prepared.arguments()))
        return;
    const DrawExtent extent = extentOf(features, prepared.arguments());
    for (const VertexInput& input : readVertexInputs(replayer)) {
        const VertexArray& array = input.array;
        const Range elements = extent.elements(array.divisor);
        if (!input.used || !array.enabled || elements.empty())
            continue;
        checkType(out, draw, input);
        facts.arrays.push_back(
            {input.name, array.buffer != 0 ? idOfBuffer(replayer, array.buffer) : "",
             bufferSize(features, array.buffer), GLint64(array.pointer),
             GLint64(array.elementSize()), GLint64(input.step), elements.first, elements.last,
             array.divisor, array.array, std::uint64_t(array.size) << 32 | array.type});
    }
    clearErrors();
}

} // namespace stillframe::gl
