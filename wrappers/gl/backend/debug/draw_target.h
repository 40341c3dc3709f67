// The images that the bound framebuffer draws to, and single pixels of them. The player's thread.
#pragma once

#include "wrappers/gl/backend/debug/probe.h"
#include "wrappers/gl/backend/inspect/pictures.h"

namespace stillframe::gl {

// One image, by the program's names, so that it stays the same from one replay to the next.
struct TargetImage {
    ObjectKey key;
    GLint level = 0;
    GLint layer = 0; // faces count too
    bool operator==(const TargetImage&) const = default;
};

struct DrawTarget {
    GLuint framebuffer = 0;
    GLuint output = 0;
    GLenum buffer = GL_NONE; // that the output goes to; GL_NONE for a target of depth alone
    TargetImage image;
    Size size;
    GLint samples = 0;
    GLenum colorFormat = 0;
    protocol::PixelFormat pixelFormat = protocol::PixelFormat::Rgba8;
    GLenum depthFormat = 0; // with the stencil; 0 if there is neither
    GLint depthBits = 0;
    GLint stencilBits = 0;
    Size depthSize;             // of a framebuffer object's, which may be another
    GLint layers = 0;           // if shaders choose among them
    std::optional<GLint> layer; // the one of those that is asked about

    bool floatDepth() const {
        return depthFormat == GL_DEPTH_COMPONENT32F || depthFormat == GL_DEPTH32F_STENCIL8;
    }
    // Holds whatever a shader writes for it.
    GLenum outputFormat() const;
};

TargetImage imageOf(Replayer& replayer, const Attachment& attached);
// Of the bound framebuffer object.
Attachment depthOrStencil(const Features& features);
// By output; for a framebuffer without colours, its depth or stencil.
std::vector<std::pair<GLuint, TargetImage>> imagesOf(Replayer& replayer, GLuint framebuffer);
std::optional<DrawTarget> describeTarget(Replayer& replayer, GLuint framebuffer, GLuint output);
// At the draw's start; output 0 stands for its first. Throws BadRequest if there is no such one.
DrawTarget requireTarget(Replayer& replayer, std::uint32_t draw, GLuint output);

// From the bottom left.
struct Point {
    GLint x = 0;
    GLint y = 0;
};

struct Box {
    GLint left = 0;
    GLint bottom = 0;
    GLint right = 0; // just past it
    GLint top = 0;

    bool holds(Point at) const {
        return at.x >= left && at.x < right && at.y >= bottom && at.y < top;
    }
    bool empty() const { return right <= left || top <= bottom; }
    Box within(const Box& other) const {
        return {std::max(left, other.left), std::max(bottom, other.bottom),
                std::min(right, other.right), std::min(top, other.top)};
    }
};

// Everything, while the test is off.
Box scissorBox();
// What a draw that makes no fragments fills of its framebuffer, but for the scissor.
Box filledBox(const CaptureFile& file, std::uint32_t draw);

// A multisampled pixel is resolved.
protocol::PixelValue readPixel(Replayer& replayer, const DrawTarget& target, Point at);
// The same, whatever is bound. Empty if the image does not exist just now.
protocol::PixelValue readPixel(Replayer& replayer, const TargetImage& image, Point at);

} // namespace stillframe::gl
