// What a draw's blending and colour mask make of single fragments, worked out. The player's thread.
#pragma once

#include "wrappers/gl/backend/debug/draw_target.h"

namespace stillframe::gl {

using Color = std::vector<double>; // as in a PixelValue

class Blending {
public:
    // Takes the context's present state.
    Blending(Replayer& replayer, const DrawTarget& target);

    // False for a logic operation, an advanced equation and a multisampled target.
    bool known() const { return m_known; }
    bool enabled() const { return m_enabled; }
    bool takesSecondSource() const;
    bool clamps() const { return m_type == GL_UNSIGNED_NORMALIZED; }

    // What a shader or a blend finds where that is stored.
    Color decoded(Color stored) const;
    // What is stored after that fragment has passed.
    Color run(const protocol::Fragment& fragment, const Color& stored) const;
    // Whether the event's fragments that pass lead from its `before` to its `after`.
    bool explains(protocol::PixelEvent event) const;

private:
    struct Rule {
        GLenum equation, source, destination;
    };

    double blend(std::size_t channel, const Color& source, const Color& second,
                 const Color& under) const;
    Color clamped(Color color) const;
    bool leadsThere(const protocol::PixelEvent& event) const;

    GLenum m_type = GL_UNSIGNED_NORMALIZED;
    std::array<GLint, 4> m_bits{};
    std::array<GLint, 4> m_mask{};
    std::array<Rule, 2> m_rules{}; // for colour, and for alpha
    Color m_constant;
    bool m_known = true;
    bool m_enabled = false;
    bool m_encodes = false;
    bool m_mayEncode = false;   // NVIDIA's windows do so, although they claim not to
    bool m_mayDropSign = false; // Mesa takes a signed target for one of fixed point, and clamps
};

} // namespace stillframe::gl
