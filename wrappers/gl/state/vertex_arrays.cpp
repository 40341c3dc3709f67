#include "wrappers/gl/state/vertex_arrays.h"

#include "wrappers/gl/calls/sizes.h"

#include <algorithm>

namespace stillframe::gl {
namespace {

// Values below `firstName` stand for themselves: the array has no such state.
struct FixedArray {
    GLenum array, size, type, stride, buffer, pointer;
};
constexpr GLenum firstName = GL_DOUBLE;

constexpr FixedArray fixedArrays[] = {
    {GL_VERTEX_ARRAY, GL_VERTEX_ARRAY_SIZE, GL_VERTEX_ARRAY_TYPE, GL_VERTEX_ARRAY_STRIDE,
     GL_VERTEX_ARRAY_BUFFER_BINDING, GL_VERTEX_ARRAY_POINTER},
    {GL_NORMAL_ARRAY, 3, GL_NORMAL_ARRAY_TYPE, GL_NORMAL_ARRAY_STRIDE,
     GL_NORMAL_ARRAY_BUFFER_BINDING, GL_NORMAL_ARRAY_POINTER},
    {GL_COLOR_ARRAY, GL_COLOR_ARRAY_SIZE, GL_COLOR_ARRAY_TYPE, GL_COLOR_ARRAY_STRIDE,
     GL_COLOR_ARRAY_BUFFER_BINDING, GL_COLOR_ARRAY_POINTER},
    {GL_SECONDARY_COLOR_ARRAY, GL_SECONDARY_COLOR_ARRAY_SIZE, GL_SECONDARY_COLOR_ARRAY_TYPE,
     GL_SECONDARY_COLOR_ARRAY_STRIDE, GL_SECONDARY_COLOR_ARRAY_BUFFER_BINDING,
     GL_SECONDARY_COLOR_ARRAY_POINTER},
    {GL_FOG_COORD_ARRAY, 1, GL_FOG_COORD_ARRAY_TYPE, GL_FOG_COORD_ARRAY_STRIDE,
     GL_FOG_COORD_ARRAY_BUFFER_BINDING, GL_FOG_COORD_ARRAY_POINTER},
    {GL_INDEX_ARRAY, 1, GL_INDEX_ARRAY_TYPE, GL_INDEX_ARRAY_STRIDE, GL_INDEX_ARRAY_BUFFER_BINDING,
     GL_INDEX_ARRAY_POINTER},
    {GL_EDGE_FLAG_ARRAY, 1, GL_UNSIGNED_BYTE, GL_EDGE_FLAG_ARRAY_STRIDE,
     GL_EDGE_FLAG_ARRAY_BUFFER_BINDING, GL_EDGE_FLAG_ARRAY_POINTER},
};

constexpr FixedArray textureArray{GL_TEXTURE_COORD_ARRAY,
                                  GL_TEXTURE_COORD_ARRAY_SIZE,
                                  GL_TEXTURE_COORD_ARRAY_TYPE,
                                  GL_TEXTURE_COORD_ARRAY_STRIDE,
                                  GL_TEXTURE_COORD_ARRAY_BUFFER_BINDING,
                                  GL_TEXTURE_COORD_ARRAY_POINTER};

// OES_point_size_array, which every ES 1.1 has.
constexpr FixedArray pointSizeArray{0x8B9C, 1, 0x898A, 0x898B, 0x8B9F, 0x898C};

void readFixed(const FixedArray& names, GLuint unit, Arrays which,
               std::vector<VertexArray>& arrays) {
    const bool enabled = glIsEnabled(names.array) != GL_FALSE;
    if (!enabled && which == Arrays::Enabled)
        return;
    const auto get = [](GLenum name) -> GLint {
        return name < firstName ? name : getInteger(name);
    };
    const bool normalized = names.array == GL_COLOR_ARRAY || names.array == GL_NORMAL_ARRAY ||
                            names.array == GL_SECONDARY_COLOR_ARRAY;
    arrays.push_back(
        {names.array, unit, enabled, get(names.size), GLenum(get(names.type)),
         normalized ? Conversion::Normalized : Conversion::ToFloat, get(names.stride),
         GLuint(get(names.buffer)),
         reinterpret_cast<std::uintptr_t>(query<void*>(glGetPointerv, names.pointer))});
}

GLint attribute(GLuint index, GLenum pname) {
    return query(glGetVertexAttribiv, index, pname);
}

VertexArray readGeneric(const Features& features, GLuint index, bool enabled) {
    VertexArray array{genericArray, index, enabled};
    array.size = attribute(index, GL_VERTEX_ATTRIB_ARRAY_SIZE);
    array.type = attribute(index, GL_VERTEX_ATTRIB_ARRAY_TYPE);
    if (features.since(30, 30) && attribute(index, GL_VERTEX_ATTRIB_ARRAY_INTEGER) != 0)
        array.conversion = Conversion::Integer;
    else if (features.since(43, never) && attribute(index, GL_VERTEX_ATTRIB_ARRAY_LONG) != 0)
        array.conversion = Conversion::Double;
    else if (attribute(index, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED) != 0)
        array.conversion = Conversion::Normalized;
    array.stride = attribute(index, GL_VERTEX_ATTRIB_ARRAY_STRIDE);
    array.buffer = attribute(index, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING);
    array.pointer =
        toWord(query<void*>(glGetVertexAttribPointerv, index, GL_VERTEX_ATTRIB_ARRAY_POINTER));
    if (features.since(33, 30, "GL_ARB_instanced_arrays"))
        array.divisor = attribute(index, GL_VERTEX_ATTRIB_ARRAY_DIVISOR);
    return array;
}

void applyGeneric(const VertexArray& array, const void* pointer) {
    (array.enabled ? glEnableVertexAttribArray : glDisableVertexAttribArray)(array.index);
    if (array.conversion == Conversion::Integer)
        glVertexAttribIPointer(array.index, array.size, array.type, array.stride, pointer);
    else if (array.conversion == Conversion::Double)
        glVertexAttribLPointer(array.index, array.size, array.type, array.stride, pointer);
    else
        glVertexAttribPointer(array.index, array.size, array.type,
                              array.conversion == Conversion::Normalized, array.stride, pointer);
}

void applyFixed(const VertexArray& array, const void* pointer) {
    (array.enabled ? glEnableClientState : glDisableClientState)(array.array);
    switch (array.array) {
    case GL_VERTEX_ARRAY:
        return glVertexPointer(array.size, array.type, array.stride, pointer);
    case GL_NORMAL_ARRAY:
        return glNormalPointer(array.type, array.stride, pointer);
    case GL_COLOR_ARRAY:
        return glColorPointer(array.size, array.type, array.stride, pointer);
    case GL_SECONDARY_COLOR_ARRAY:
        return glSecondaryColorPointer(array.size, array.type, array.stride, pointer);
    case GL_FOG_COORD_ARRAY:
        return glFogCoordPointer(array.type, array.stride, pointer);
    case GL_INDEX_ARRAY:
        return glIndexPointer(array.type, array.stride, pointer);
    case pointSizeArray.array: {
        const std::array words{toWord(array.type), toWord(array.stride), toWord(pointer)};
        callDriver(Id::glPointSizePointerOES, words.data());
        return;
    }
    case GL_EDGE_FLAG_ARRAY:
        return glEdgeFlagPointer(array.stride, pointer);
    default:
        return glTexCoordPointer(array.size, array.type, array.stride, pointer);
    }
}

// What glVertexAttribPointer cannot express. Written after it, since it resets all of this.
void writeSeparateFormats(CallBuffer& out, const std::vector<VertexArray>& arrays) {
    for (const VertexArray& array : arrays) {
        if (array.array != genericArray)
            continue;
        const GLint offset = attribute(array.index, GL_VERTEX_ATTRIB_RELATIVE_OFFSET);
        if (array.conversion == Conversion::Integer)
            out.add(Id::glVertexAttribIFormat, array.index, array.size, array.type, offset);
        else if (array.conversion == Conversion::Double)
            out.add(Id::glVertexAttribLFormat, array.index, array.size, array.type, offset);
        else
            out.add(Id::glVertexAttribFormat, array.index, array.size, array.type,
                    array.conversion == Conversion::Normalized, offset);
        out.add(Id::glVertexAttribBinding, array.index,
                attribute(array.index, GL_VERTEX_ATTRIB_BINDING));
    }
    for (GLint slot = getInteger(GL_MAX_VERTEX_ATTRIB_BINDINGS); slot-- > 0;) {
        const GLuint buffer = getInteger(GL_VERTEX_BINDING_BUFFER, slot);
        if (buffer != 0)
            out.add(Id::glBindVertexBuffer, slot, buffer,
                    getInteger64(GL_VERTEX_BINDING_OFFSET, slot),
                    getInteger(GL_VERTEX_BINDING_STRIDE, slot));
        out.add(Id::glVertexBindingDivisor, slot, getInteger(GL_VERTEX_BINDING_DIVISOR, slot));
    }
}

bool needsSeparateFormat(const VertexArray& array) {
    if (array.array != genericArray)
        return false;
    const VertexArray unused{genericArray, array.index, array.enabled};
    return attribute(array.index, GL_VERTEX_ATTRIB_RELATIVE_OFFSET) != 0 ||
           attribute(array.index, GL_VERTEX_ATTRIB_BINDING) != GLint(array.index) ||
           (array.buffer == 0 && array.pointer == 0 && array != unused) ||
           (array.buffer != 0 &&
            (getInteger64(GL_VERTEX_BINDING_OFFSET, array.index) != GLint64(array.pointer) ||
             getInteger(GL_VERTEX_BINDING_STRIDE, array.index) != GLint(array.step())));
}

} // namespace

std::size_t VertexArray::elementSize() const {
    return typeSize(type) * (isPackedType(type) ? 1 : size == GL_BGRA ? 4 : size);
}

std::vector<VertexArray> readVertexArrays(const Features& features, Arrays which) {
    std::vector<VertexArray> arrays;
    if (features.since(20, 20, "GL_ARB_vertex_program")) {
        for (GLint index = 0, count = getInteger(GL_MAX_VERTEX_ATTRIBS); index < count; ++index) {
            const bool enabled = attribute(index, GL_VERTEX_ATTRIB_ARRAY_ENABLED) != 0;
            if (enabled || which == Arrays::All)
                arrays.push_back(readGeneric(features, index, enabled));
        }
    }
    if (features.fixedFunction()) {
        // ES 1 has the first three.
        for (const FixedArray& names :
             std::span(fixedArrays).first(features.es() ? 3 : std::size(fixedArrays)))
            readFixed(names, 0, which, arrays);
        if (features.has("GL_OES_point_size_array"))
            readFixed(pointSizeArray, 0, which, arrays);
        const GLint active = getInteger(GL_CLIENT_ACTIVE_TEXTURE);
        for (GLint unit = 0, count = fixedTextureUnits(features); unit < count; ++unit) {
            glClientActiveTexture(GL_TEXTURE0 + unit);
            readFixed(textureArray, unit, which, arrays);
        }
        glClientActiveTexture(active);
    }
    return arrays;
}

void applyVertexArray(const VertexArray& array) {
    const ScopedBuffer bound(GL_ARRAY_BUFFER, array.buffer);
    const auto* pointer = fromWord<const void*>(array.pointer);
    if (array.array == genericArray)
        return applyGeneric(array, pointer);
    if (array.array != GL_TEXTURE_COORD_ARRAY)
        return applyFixed(array, pointer);
    const GLint active = getInteger(GL_CLIENT_ACTIVE_TEXTURE);
    glClientActiveTexture(GL_TEXTURE0 + array.index);
    applyFixed(array, pointer);
    glClientActiveTexture(active);
}

void writeVertexArray(CallBuffer& out, const VertexArray& array, GLint64 byteCount) {
    out.add(Id::sfVertexArray, array.array, array.index, array.enabled, array.size, array.type,
            array.conversion, array.stride, array.buffer, array.pointer, byteCount, 0);
}

VertexArray vertexArrayOf(Arguments call) {
    return {call.at(0),        call.at(1), call.at(2) != 0,
            call.at<GLint>(3), call.at(4), call.at<Conversion>(5),
            call.at<GLint>(6), call.at(7), call.at<std::uintptr_t>(8)};
}

void writeBoundVertexArray(CallBuffer& out, const Features& features) {
    std::vector<VertexArray> arrays = readVertexArrays(features, Arrays::All);
    const bool separate = features.since(43, 31, "GL_ARB_vertex_attrib_binding") &&
                          std::ranges::any_of(arrays, needsSeparateFormat);
    for (VertexArray& array : arrays) {
        // The program's own memory is recorded at each draw.
        if (array.buffer == 0)
            array.pointer = 0;
        writeVertexArray(out, array);
        if (array.array == genericArray && features.since(33, 30, "GL_ARB_instanced_arrays"))
            out.add(Id::glVertexAttribDivisor, array.index, array.divisor);
    }
    if (separate)
        writeSeparateFormats(out, arrays);
    out.add(Id::glBindBuffer, GL_ELEMENT_ARRAY_BUFFER, boundBuffer(GL_ELEMENT_ARRAY_BUFFER));
}

void writeDefaultVertexArray(CallBuffer& out, const Features& features) {
    const GLuint bound = getInteger(GL_VERTEX_ARRAY_BINDING);
    if (bound != 0)
        glBindVertexArray(0);
    out.add(Id::glBindVertexArray, 0);
    // A core context should have no such object, but drivers let programs use it.
    writeBoundVertexArray(out, features);
    if (bound != 0)
        glBindVertexArray(bound);
}

} // namespace stillframe::gl
