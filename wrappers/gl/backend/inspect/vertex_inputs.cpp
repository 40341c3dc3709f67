#include "wrappers/gl/backend/inspect/vertex_inputs.h"

#include "wrappers/gl/calls/sizes.h"
#include "wrappers/gl/state/context_state.h"
#include "wrappers/gl/state/uniforms.h"
#include "wrappers/gl/state/vertex_binding.h"

#include <algorithm>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

struct FixedInput {
    GLenum array;
    const char* name;
    GLenum current;
};

constexpr FixedInput fixedInputs[] = {
    {GL_VERTEX_ARRAY, "gl_Vertex", 0},
    {GL_NORMAL_ARRAY, "gl_Normal", GL_CURRENT_NORMAL},
    {GL_COLOR_ARRAY, "gl_Color", GL_CURRENT_COLOR},
    {GL_SECONDARY_COLOR_ARRAY, "gl_SecondaryColor", GL_CURRENT_SECONDARY_COLOR},
    {GL_FOG_COORD_ARRAY, "gl_FogCoord", GL_CURRENT_FOG_COORD},
    {GL_INDEX_ARRAY, "ColorIndex", GL_CURRENT_INDEX},
    {GL_EDGE_FLAG_ARRAY, "EdgeFlag", GL_EDGE_FLAG},
    {GL_TEXTURE_COORD_ARRAY, "gl_MultiTexCoord", GL_CURRENT_TEXTURE_COORDS},
};

const FixedInput& fixedInput(GLenum array) {
    return *std::ranges::find(fixedInputs, array, &FixedInput::array);
}

struct Attribute {
    std::string name;
    const UniformType* type;
    Scalar declared; // Void where `type` only stands in for one that is not listed
};

// By location; each column of a matrix and each element of an array has its own.
std::map<GLuint, Attribute> activeAttributes(Replayer& replayer) {
    const GLuint program = programOfStage(replayer.device().features(), GL_VERTEX_SHADER);
    std::map<GLuint, Attribute> attributes;
    if (program == 0)
        return attributes;
    const GLint longest = query(glGetProgramiv, program, GL_ACTIVE_ATTRIBUTE_MAX_LENGTH);
    for (GLint index = query(glGetProgramiv, program, GL_ACTIVE_ATTRIBUTES); index-- > 0;) {
        GLint size = 1;
        GLenum type = 0;
        std::string name = queryText(longest, [&](GLsizei room, GLsizei* length, char* text) {
            glGetActiveAttrib(program, index, room, length, &size, &type, text);
        });
        name = name.substr(0, name.find('['));
        GLint location = name.starts_with("gl_") ? -1 : glGetAttribLocation(program, name.c_str());
        // SPIR-V need not name its inputs.
        if (constexpr GLenum property = GL_LOCATION; name.empty()) {
            glGetProgramResourceiv(program, GL_PROGRAM_INPUT, index, 1, &property, 1, nullptr,
                                   &location);
            name = inputName(genericArray, location, {});
        }
        const GLint count = size * uniformType(type).columns;
        for (GLint part = 0; location >= 0 && part < count; ++part)
            attributes[location + part] = {
                count == 1 ? name : fmt::format("{}[{}]", name, part), &uniformType(type),
                uniformType(type).type == type ? uniformType(type).scalar : Scalar::Void};
    }
    return attributes;
}

void followBinding(const Features& features, VertexInput& input) {
    VertexArray& array = input.array;
    const std::optional<VertexBinding> binding = vertexBindingOf(features, array);
    if (!binding || binding->buffer == 0)
        return;
    array.buffer = binding->buffer;
    array.pointer =
        binding->offset + query(glGetVertexAttribiv, array.index, GL_VERTEX_ATTRIB_RELATIVE_OFFSET);
    array.divisor = binding->divisor;
    input.step = binding->stride;
}

} // namespace

std::map<GLuint, std::string> attributeNames(Replayer& replayer) {
    std::map<GLuint, std::string> names;
    for (const auto& [location, attribute] : activeAttributes(replayer))
        names[location] = attribute.name;
    return names;
}

std::string inputName(GLenum array, GLuint index, const std::map<GLuint, std::string>& names) {
    if (array == genericArray)
        return names.contains(index) ? names.at(index) : fmt::format("attribute{}", index);
    return fixedInput(array).name + (array == GL_TEXTURE_COORD_ARRAY ? std::to_string(index) : "");
}

std::vector<VertexInput> readVertexInputs(Replayer& replayer) {
    const Features& features = replayer.device().features();
    std::map<GLuint, Attribute> unfed = activeAttributes(replayer);
    const bool assembly = features.legacy() && glIsEnabled(GL_VERTEX_PROGRAM_ARB);
    std::vector<VertexInput> inputs;
    for (const VertexArray& array : readVertexArrays(features, Arrays::Enabled)) {
        VertexInput& input =
            inputs.emplace_back(VertexInput{inputName(array.array, array.index, {}), array});
        input.step = array.step();
        if (array.array == GL_VERTEX_ARRAY)
            unfed.erase(0); // the two are one
        if (array.array != genericArray)
            continue;
        followBinding(features, input);
        if (const auto attribute = unfed.extract(array.index)) {
            input.name = attribute.mapped().name;
            input.declared = attribute.mapped().declared;
        } else {
            input.used = assembly || (features.legacy() && array.index == 0);
        }
    }
    for (const auto& [location, attribute] : unfed) {
        const Scalar scalar = attribute.type->scalar;
        const bool integer = scalar == Scalar::I32 || scalar == Scalar::U32;
        inputs.push_back({attribute.name,
                          {genericArray, location, false, attribute.type->rows,
                           GLenum(scalar == Scalar::U32 ? GL_UNSIGNED_INT
                                  : integer             ? GL_INT
                                                        : GL_FLOAT),
                           integer ? Conversion::Integer : Conversion::ToFloat}});
    }
    clearErrors();
    return inputs;
}

Vector4 currentValue(const VertexArray& array) {
    std::array<GLfloat, 4> value{0, 0, 0, 1};
    if (array.array == genericArray && array.conversion == Conversion::Integer) {
        std::array<GLint, 4> integers{};
        glGetVertexAttribIiv(array.index, GL_CURRENT_VERTEX_ATTRIB, integers.data());
        return decodeTexel(formatOf({.type = array.type}), bytesOf(integers).data());
    }
    if (array.array == genericArray) {
        glGetVertexAttribfv(array.index, GL_CURRENT_VERTEX_ATTRIB, value.data());
    } else if (const GLenum pname = fixedInput(array.array).current) {
        const GLint active = getInteger(GL_ACTIVE_TEXTURE);
        glActiveTexture(GL_TEXTURE0 + array.index);
        glGetFloatv(pname, value.data());
        glActiveTexture(active);
    }
    clearErrors();
    return {value[0], value[1], value[2], value[3]};
}

base::Format formatOf(const VertexArray& array) {
    using base::Encoding;
    const std::string_view names =
        array.size == GL_BGRA ? "BGRA" : std::string_view("RGBA").substr(0, array.size);
    const bool normalized = array.conversion == Conversion::Normalized;
    const Encoding withSign = normalized ? Encoding::Snorm : Encoding::Sint;
    const Encoding withoutSign = normalized ? Encoding::Unorm : Encoding::Uint;
    const auto bits = std::uint32_t(typeSize(array.type) * 8);
    switch (array.type) {
    case GL_BYTE:
    case GL_SHORT:
    case GL_INT:
        return packedFormat(names, withSign, {bits});
    case GL_UNSIGNED_BYTE:
    case GL_UNSIGNED_SHORT:
    case GL_UNSIGNED_INT:
        return packedFormat(names, withoutSign, {bits});
    case GL_HALF_FLOAT:
    case GL_HALF_FLOAT_OES:
    case GL_FLOAT:
    case GL_DOUBLE:
        return packedFormat(names, Encoding::Float, {bits});
    case GL_FIXED:
        return packedFormat(names, Encoding::Fixed, {bits});
    case GL_INT_2_10_10_10_REV:
        return packedFormat(names, withSign, {10, 10, 10, 2});
    case GL_UNSIGNED_INT_2_10_10_10_REV:
        return packedFormat(names, withoutSign, {10, 10, 10, 2});
    case GL_UNSIGNED_INT_10F_11F_11F_REV:
        return packedFormat("RGB", Encoding::Float, {11, 11, 10});
    default:
        return {};
    }
}

} // namespace stillframe::gl
