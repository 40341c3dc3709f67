#include "wrappers/gl/calls/sizes.h"

#include <algorithm>
#include <limits>

namespace stillframe::gl {
namespace {

// Saturates, so that a huge claim cannot pass for a small one.
std::size_t times(std::size_t left, std::size_t right) {
    std::size_t product = 0;
    return __builtin_mul_overflow(left, right, &product) ? std::numeric_limits<std::size_t>::max()
                                                         : product;
}

std::size_t amount(std::int64_t count) {
    return std::max<std::int64_t>(count, 0);
}

std::size_t amountOf(Arguments arguments, auto which, std::int64_t absent = 0) {
    return amount(arguments.get<std::int64_t>(which, absent));
}

std::size_t evaluatorValues(Arguments arguments) {
    const auto span = [&](const char* order, const char* stride) {
        return times(amount(arguments.get<std::int64_t>(order, 1) - 1),
                     amountOf(arguments, stride));
    };
    return span("order", "stride") + span("uorder", "ustride") + span("vorder", "vstride") +
           evaluatorChannels(arguments.at(0));
}

std::size_t indirectSize(Arguments arguments) {
    const std::size_t one = arguments.command().find(Role::Type) ? 20 : 16;
    const std::size_t draws = amountOf(arguments, Role::Count, 1);
    const std::size_t stride = amountOf(arguments, Role::Stride);
    return draws == 0 ? 0 : times(draws - 1, stride != 0 ? stride : one) + one;
}

} // namespace

std::size_t typeSize(GLenum type) {
    switch (type) {
    case GL_BYTE:
    case GL_UNSIGNED_BYTE:
    case GL_UNSIGNED_BYTE_3_3_2:
    case GL_UNSIGNED_BYTE_2_3_3_REV:
        return 1;
    case GL_SHORT:
    case GL_UNSIGNED_SHORT:
    case GL_HALF_FLOAT:
    case GL_HALF_FLOAT_OES:
    case GL_2_BYTES:
    case GL_UNSIGNED_SHORT_5_6_5:
    case GL_UNSIGNED_SHORT_5_6_5_REV:
    case GL_UNSIGNED_SHORT_4_4_4_4:
    case GL_UNSIGNED_SHORT_4_4_4_4_REV:
    case GL_UNSIGNED_SHORT_5_5_5_1:
    case GL_UNSIGNED_SHORT_1_5_5_5_REV:
        return 2;
    case GL_3_BYTES:
        return 3;
    case GL_INT:
    case GL_UNSIGNED_INT:
    case GL_FLOAT:
    case GL_FIXED:
    case GL_4_BYTES:
    case GL_UNSIGNED_INT_8_8_8_8:
    case GL_UNSIGNED_INT_8_8_8_8_REV:
    case GL_UNSIGNED_INT_10_10_10_2:
    case GL_UNSIGNED_INT_2_10_10_10_REV:
    case GL_INT_2_10_10_10_REV:
    case GL_UNSIGNED_INT_24_8:
    case GL_UNSIGNED_INT_10F_11F_11F_REV:
    case GL_UNSIGNED_INT_5_9_9_9_REV:
        return 4;
    case GL_DOUBLE:
    case GL_INT64_ARB:
    case GL_UNSIGNED_INT64_ARB:
    case GL_FLOAT_32_UNSIGNED_INT_24_8_REV:
        return 8;
    default:
        return 0;
    }
}

bool isPackedType(GLenum type) {
    // The plain types have the first numbers, and one more in ES.
    return type > GL_UNSIGNED_INT64_ARB && type != GL_HALF_FLOAT_OES;
}

std::size_t formatChannels(GLenum format) {
    switch (format) {
    case GL_RG:
    case GL_RG_INTEGER:
    case GL_LUMINANCE_ALPHA:
    case GL_LUMINANCE_ALPHA_INTEGER_EXT:
        return 2;
    case GL_RGB:
    case GL_BGR:
    case GL_RGB_INTEGER:
    case GL_BGR_INTEGER:
    case GL_SRGB:
        return 3;
    case GL_RGBA:
    case GL_BGRA:
    case GL_ABGR_EXT:
    case GL_RGBA_INTEGER:
    case GL_BGRA_INTEGER:
    case GL_SRGB_ALPHA:
        return 4;
    default:
        return 1;
    }
}

std::size_t pixelSize(GLenum format, GLenum type) {
    return typeSize(type) * (isPackedType(type) ? 1 : formatChannels(format));
}

std::size_t pnameCount(GLenum pname) {
    switch (pname) {
    case GL_AMBIENT:
    case GL_DIFFUSE:
    case GL_SPECULAR:
    case GL_EMISSION:
    case GL_AMBIENT_AND_DIFFUSE:
    case GL_POSITION:
    case GL_LIGHT_MODEL_AMBIENT:
    case GL_FOG_COLOR:
    case GL_TEXTURE_ENV_COLOR:
    case GL_TEXTURE_BORDER_COLOR:
    case GL_TEXTURE_SWIZZLE_RGBA:
    case GL_TEXTURE_CROP_RECT_OES:
    case GL_OBJECT_PLANE:
    case GL_EYE_PLANE:
    case GL_PATCH_DEFAULT_OUTER_LEVEL:
    case GL_COLOR_TABLE_SCALE:
    case GL_COLOR_TABLE_BIAS:
    case GL_CONVOLUTION_BORDER_COLOR:
    case GL_CONVOLUTION_FILTER_SCALE:
    case GL_CONVOLUTION_FILTER_BIAS:
        return 4;
    case GL_SPOT_DIRECTION:
    case GL_COLOR_INDEXES:
    case GL_POINT_DISTANCE_ATTENUATION:
        return 3;
    case GL_PATCH_DEFAULT_INNER_LEVEL:
        return 2;
    default:
        return 1;
    }
}

std::size_t evaluatorChannels(GLenum target) {
    // Colour, index, normal, four of texture coordinates, two of vertices; 2D maps lie 32 above.
    constexpr std::size_t channels[] = {4, 1, 3, 1, 2, 3, 4, 3, 4};
    const std::size_t kind = (target - GL_MAP1_COLOR_4) % 32;
    return kind < std::size(channels) ? channels[kind] : 4;
}

std::size_t ImageShape::size() const {
    return times(times(rowSize(), height), depth);
}

ImageShape imageShape(Arguments arguments) {
    const GLenum type = arguments.get(Role::Type, GLenum{GL_BITMAP});
    const auto extent = [&](Role role, GLint absent) {
        return amount(arguments.get<GLint>(role, absent));
    };
    // glPolygonStipple is the one command that gives no size.
    const bool stipple = !arguments.command().find(Role::Width);
    return {extent(Role::Width, 32), extent(Role::Height, stipple ? 32 : 1), extent(Role::Depth, 1),
            type == GL_BITMAP ? 1 : 8 * pixelSize(arguments.get(Role::Format), type)};
}

GLsizei textLength(Arguments arguments, std::size_t parameter) {
    // The one command with two texts has each one's length before it.
    return arguments.id == Id::glNamedStringARB ? arguments.at<GLsizei>(parameter - 1)
                                                : arguments.get<GLsizei>(Role::Length, -1);
}

std::optional<std::size_t> inputSize(Arguments arguments, std::size_t index) {
    const Parameter& parameter = arguments.command().parameters()[index];
    const std::size_t item = sizeOf(parameter.scalar);
    switch (parameter.data) {
    case Data::Counted:
        return times(item * parameter.multiplier,
                     parameter.counter < 0 ? 1
                                           : amount(arguments.at<std::int64_t>(parameter.counter)));
    case Data::ByPname:
        return item * pnameCount(arguments.get(Role::Pname));
    case Data::PixelMap:
        return times(item, amountOf(arguments, "mapsize"));
    case Data::Image:
    case Data::Bitmap:
        return imageShape(arguments).size();
    case Data::Compressed:
        return amountOf(arguments, Role::Length);
    case Data::Indices:
    case Data::ListNames:
        return times(typeSize(arguments.get(Role::Type)), amountOf(arguments, Role::Count));
    case Data::Indirect:
        return indirectSize(arguments);
    case Data::Texel:
        return pixelSize(arguments.get(Role::Format), arguments.get(Role::Type));
    case Data::ClearValue:
        return item * (arguments.get("buffer") == GL_COLOR ? 4 : 1);
    case Data::Evaluator:
        return times(item, evaluatorValues(arguments));
    case Data::NewNames:
        return times(item, amountOf(arguments, Role::Count));
    default:
        return std::nullopt;
    }
}

} // namespace stillframe::gl
