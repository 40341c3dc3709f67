// Runs one draw again, under other state or into another target, and leaves the replay as it was.
// The player's thread.
#pragma once

#include "player/variant.h"
#include "wrappers/gl/backend/debug/scratch.h"
#include "wrappers/gl/replay/program_variant.h"
#include "wrappers/gl/replay/replayer.h"
#include "wrappers/gl/state/state_table.h"

namespace stillframe::gl {

// False where a context has neither the queries nor the targets to run a draw again.
inline bool canProbe(const Features& features) {
    return !features.es() || features.version >= 30;
}

// What the source of the draw's shaders may do; true if there is no source to look at.
bool mayUse(Replayer& replayer, std::string_view word);
bool mayDiscard(Replayer& replayer);
bool mayWriteStorage(Replayer& replayer, bool inFragmentStage);
ProgramVariant whiteFragments(Replayer& replayer);
// Replaces a fragment shader that may discard or store. False if that is needed and cannot be done.
bool keepAllFragments(Replayer& replayer, std::optional<ScopedVariant>& variant);
// The same, by a program that serves many. False, with nothing done, unless that saves time.
bool useFamilysProgram(Replayer& replayer, std::optional<ScopedVariant>& variant);

class DrawProbe {
public:
    // Reading all of it can take longer than the draw.
    enum class Changing : bool { Anything, SwitchesAndMasks };

    // Goes to just before the draw. While this lives, the caller may change the rasterizer's and
    // the output's state and the framebuffer bindings.
    DrawProbe(Replayer& replayer, std::uint32_t draw, Changing changing = Changing::Anything);
    ~DrawProbe();
    DrawProbe(const DrawProbe&) = delete;
    DrawProbe& operator=(const DrawProbe&) = delete;

    // False while a display list is being compiled, or conditional rendering holds back all draws.
    bool usable() const { return m_usable; }
    // Brings back the draw's own state, but not its framebuffers.
    void restoreState() const { applySettings(m_settings); }
    void draw();

private:
    Replayer& m_replayer;
    std::uint32_t m_draw;
    bool m_usable;
    std::vector<Setting> m_settings;
    GLuint m_drawFramebuffer = 0;
    GLuint m_readFramebuffer = 0;
    bool m_pausedFeedback = false;
    bool m_twoSidedStencil = false;
    bool m_verticesStore = false; // which a variant in use would hide
    bool m_leavesTraces = false;
};

// The switches behind a test. Clipping and discards have none.
std::vector<GLenum> switchesOf(player::Test test);
void switchOff(const Features& features, player::TestSet tests);
void scissorTo(player::Point at);
// Every fragment that passes then adds 1 to the stencil.
void countInStencil(const Features& features);

} // namespace stillframe::gl
