// Textures of one texel that stand in for those bound at a draw. The player's thread; made, used
// and destroyed with the draw's context in use.
#pragma once

#include "wrappers/gl/state/driver.h"

namespace stillframe::gl {

class TinyTextures {
public:
    // Makes one for each texture that is bound now, with its filters and its kind of values.
    explicit TinyTextures(const Features& features);
    ~TinyTextures();
    TinyTextures(const TinyTextures&) = delete;
    TinyTextures& operator=(const TinyTextures&) = delete;

    bool empty() const { return m_standIns.empty(); }
    // The program's textures do not come back: invalidate the replay afterwards.
    void bind() const;
    bool stillBound() const;

private:
    struct StandIn {
        GLenum unit;
        GLenum target;
        GLuint name;
    };

    std::vector<StandIn> m_standIns;
};

} // namespace stillframe::gl
