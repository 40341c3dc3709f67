// The images that a framebuffer draws to, and the part of them that a draw may reach. The player's
// thread.
#pragma once

#include "player/resources.h"
#include "wrappers/gl/backend/debug/probe.h"
#include "wrappers/gl/backend/inspect/pictures.h"

namespace stillframe::gl {

using player::Box;
using player::Point;
using player::Subresource;

struct DrawTarget {
    GLuint framebuffer = 0;
    GLuint output = 0;
    GLenum buffer = GL_NONE; // that the output goes to; GL_NONE for a target of depth alone
    Subresource image;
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
    player::Target plain() const;
};

player::Attachments attachmentsOf(Replayer& replayer, GLuint framebuffer);
// Empty if it has no such output.
DrawTarget describeTarget(Replayer& replayer, GLuint framebuffer, GLuint output);
DrawTarget describeWindow(const SurfaceLayout& surface);
// Just before or after the draw. A replay that starts afresh may make its framebuffer anew.
DrawTarget targetOf(Replayer& replayer, std::uint32_t draw, const player::TargetChoice& choice);

// From OpenGL's corner and size.
Box boxOf(GLint x, GLint y, GLint width, GLint height);
// Everything, while the test is off.
Box scissorBox();
// That of each viewport.
std::vector<Box> scissorBoxes(const Features& features);
// For a draw of geometry: it makes no fragment outside this.
Box reachOf(Replayer& replayer, std::uint32_t draw);
// For a draw that makes no fragments.
player::Fill fillOf(Replayer& replayer, std::uint32_t draw, const player::TargetChoice& choice);

} // namespace stillframe::gl
