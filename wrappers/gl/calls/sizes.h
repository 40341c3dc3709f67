// How many bytes lie behind a pointer argument. The recorder copies that many, and the player
// checks each block against the same rule. Any thread.
#pragma once

#include "wrappers/gl/calls/word.h"

namespace stillframe::gl {

// Of one value, or of one whole pixel or vertex for a packed type. 0 if unknown.
std::size_t typeSize(GLenum type);
bool isPackedType(GLenum type);
std::size_t formatChannels(GLenum format);
std::size_t pixelSize(GLenum format, GLenum type);
// How many values a parameter such as GL_FOG_COLOR has.
std::size_t pnameCount(GLenum pname);
std::size_t evaluatorChannels(GLenum target);

// The image that a call uploads, with no padding but to whole bytes.
struct ImageShape {
    std::size_t width = 0;
    std::size_t height = 1;
    std::size_t depth = 1;
    std::size_t pixelBits = 0;

    std::size_t rowSize() const { return (width * pixelBits + 7) / 8; }
    std::size_t size() const;
};

ImageShape imageShape(Arguments arguments);

// What a call gives as the length of a String; negative if a NUL ends it.
GLsizei textLength(Arguments arguments, std::size_t parameter);

// The stored size of an input. Empty for text and for kinds that have no rule.
std::optional<std::size_t> inputSize(Arguments arguments, std::size_t parameter);

} // namespace stillframe::gl
