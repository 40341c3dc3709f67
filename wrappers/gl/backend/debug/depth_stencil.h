// The depth and stencil tests of a draw, worked out for single fragments. The player's thread.
#pragma once

#include "wrappers/gl/backend/debug/draw_target.h"

namespace stillframe::gl {

class DepthStencilTests {
public:
    // Takes the context's present state.
    DepthStencilTests(const Features& features, const DrawTarget& target);

    // Changes the stored depth and stencil as the driver would. `passesDepth` is given where the
    // driver has had to settle that.
    protocol::Fate run(const protocol::Fragment& fragment, protocol::PixelValue& stored,
                       std::optional<bool> passesDepth) const;
    bool writesDepth() const { return m_testsDepth && m_writesDepth; }
    bool passesEqualDepth() const { return (m_depthFunction & 2) != 0; }

private:
    struct Face {
        GLint function, reference, readMask, writeMask, onFail, onDepthFail, onPass;
    };

    static Face readFace(bool back);

    bool m_testsDepth;
    bool m_testsStencil;
    bool m_writesDepth;
    GLint m_depthFunction;
    double m_depthSteps; // 0 if a fragment's depth has the target's precision already
    std::array<Face, 2> m_faces;
};

} // namespace stillframe::gl
