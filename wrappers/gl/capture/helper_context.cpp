#include "wrappers/gl/capture/native.h"
#include <utility>

namespace stillframe::gl {

HelperContext::HelperContext(Context& program, Word surface, HelperApi api) {
    open(program, program, program.withoutWindow ? 0 : surface, api);
}

HelperContext::HelperContext(Context& program, const Context& other) {
    open(program, other, 0, HelperApi::Best);
}

void HelperContext::open(Context& program, const Context& sharing, Word surface, HelperApi api) {
    NativeContext native = program.native;
    if (program.withoutWindow)
        native.drawSurface = native.readSurface = 0;
    if (program.destroyedWhileCurrent)
        throw std::runtime_error("the program is using a context or surface that it has destroyed, "
                                 "and reading it would end that. Capture another frame.");
    glFinish();
    const auto entered =
        enterNewContext(native, program.features().es(), sharing.native, surface, api);
    if (!entered)
        throw std::runtime_error("the driver refuses a second context beside the program's, and "
                                 "Stillframe needs one to read its objects. Try another driver.");
    m_context = *entered;
    m_group = sharing.group;
    m_display = native.display;
    m_blitter = std::make_unique<Blitter>(queryFeatures());
}

// In Mesa a renderbuffer points to the context that used it last, and calls into that one when it
// gets new storage. So a helper lives on until later ones have taken over all that it has read.
HelperContext::~HelperContext() {
    const std::set<GLuint> read = getString(GL_VERSION).find("Mesa") != std::string::npos
                                      ? m_blitter->selectedRenderbuffers()
                                      : std::set<GLuint>();
    m_blitter.reset();
    std::vector<KeptHelper> unneeded;
    {
        const std::lock_guard lock(m_group->helpersMutex);
        std::vector<KeptHelper>& kept = m_group->keptHelpers;
        for (KeptHelper& older : kept)
            std::erase_if(older.renderbuffers, [&](GLuint name) { return read.contains(name); });
        kept.push_back({m_display, read, m_context.destroy});
        for (KeptHelper& one : std::exchange(kept, {})) {
            std::erase_if(one.renderbuffers, [](GLuint name) { return !glIsRenderbuffer(name); });
            (one.renderbuffers.empty() && one.display == m_display ? unneeded : kept)
                .push_back(std::move(one));
        }
    }
    glFinish();
    std::exchange(m_context.leave, {})();
    for (const KeptHelper& one : unneeded)
        one.destroy();
}

} // namespace stillframe::gl
