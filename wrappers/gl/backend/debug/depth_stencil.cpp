#include "wrappers/gl/backend/debug/depth_stencil.h"

#include <cmath>

namespace stillframe::gl {
namespace {

using protocol::Fate;

// From GL_NEVER to GL_ALWAYS, the low bits stand for less, equal and greater.
bool passes(GLint function, double incoming, double stored, double tolerance = 0) {
    const int outcome = std::abs(incoming - stored) <= tolerance ? 2 : incoming < stored ? 1 : 4;
    return (function & outcome) != 0;
}

GLint operate(GLint operation, GLint stored, GLint reference) {
    switch (operation) {
    case GL_ZERO:
        return 0;
    case GL_REPLACE:
        return reference;
    case GL_INCR:
        return std::min(stored + 1, 255);
    case GL_DECR:
        return std::max(stored - 1, 0);
    case GL_INCR_WRAP:
        return stored + 1;
    case GL_DECR_WRAP:
        return stored - 1;
    case GL_INVERT:
        return ~stored;
    default:
        return stored;
    }
}

} // namespace

DepthStencilTests::Face DepthStencilTests::readFace(bool back) {
    const auto get = [&](GLenum front, GLenum other) { return getInteger(back ? other : front); };
    return {get(GL_STENCIL_FUNC, GL_STENCIL_BACK_FUNC),
            std::clamp(get(GL_STENCIL_REF, GL_STENCIL_BACK_REF), 0, 255),
            get(GL_STENCIL_VALUE_MASK, GL_STENCIL_BACK_VALUE_MASK),
            get(GL_STENCIL_WRITEMASK, GL_STENCIL_BACK_WRITEMASK) & 0xFF,
            get(GL_STENCIL_FAIL, GL_STENCIL_BACK_FAIL),
            get(GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_FAIL),
            get(GL_STENCIL_PASS_DEPTH_PASS, GL_STENCIL_BACK_PASS_DEPTH_PASS)};
}

DepthStencilTests::DepthStencilTests(const Features& features, const DrawTarget& target)
    : m_testsDepth(glIsEnabled(GL_DEPTH_TEST) && target.depthBits != 0),
      m_testsStencil(glIsEnabled(GL_STENCIL_TEST) && target.stencilBits != 0),
      m_writesDepth(getInteger(GL_DEPTH_WRITEMASK) != 0),
      m_depthFunction(getInteger(GL_DEPTH_FUNC)),
      m_depthSteps(target.depthBits == 24 || target.floatDepth()
                       ? 0
                       : std::exp2(std::min(target.depthBits, 23)) - 1),
      m_faces{readFace(false), readFace(features.since(20, 20))} {}

Fate DepthStencilTests::run(const protocol::Fragment& fragment, protocol::PixelValue& stored,
                            std::optional<bool> passesDepth) const {
    const Face& face = m_faces.at(fragment.frontFacing.value_or(true) ? 0 : 1);
    const auto stencil = GLint(stored.stencil.value_or(0));
    double depth = fragment.output.depth.value_or(0);
    if (m_depthSteps != 0)
        depth = std::round(depth * m_depthSteps) / m_depthSteps;
    // A 32-bit integer depth reads back as a float, which cannot tell its last steps apart.
    const double tolerance = m_depthSteps == 0 ? 0 : std::max(0.5 / m_depthSteps, 1.5e-7);
    Fate fate = Fate::Passed;
    if (m_testsStencil &&
        !passes(face.function, face.reference & face.readMask, stencil & face.readMask))
        fate = Fate::Stencil;
    else if (m_testsDepth && !passesDepth.value_or(passes(m_depthFunction, depth,
                                                          stored.depth.value_or(1), tolerance)))
        fate = Fate::Depth;
    if (m_testsStencil) {
        const GLint operation = fate == Fate::Stencil ? face.onFail
                                : fate == Fate::Depth ? face.onDepthFail
                                                      : face.onPass;
        stored.stencil = (stencil & ~face.writeMask) |
                         (operate(operation, stencil, face.reference) & face.writeMask);
    }
    if (fate == Fate::Passed && m_testsDepth && m_writesDepth)
        stored.depth = depth;
    return fate;
}

} // namespace stillframe::gl
