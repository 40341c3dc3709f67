// What a capture needs from GLX, EGL and WGL: the size of a surface, and a context of its own.
// Each system has its own. On the program's threads.
#pragma once

#include "wrappers/gl/capture/tracking/context.h"
#include "wrappers/gl/state/blitter.h"

namespace stillframe::gl {

struct NativeSurface {
    NativeContext::System system = NativeContext::System::Egl;
    Word display = 0;
    Word handle = 0;
};

// Empty if there is no such surface.
Size surfaceSize(const NativeSurface& surface);
// Only EGL says. A desktop context cannot tell there: Mesa lets it encode on any surface.
std::optional<bool> hasSrgbColorSpace(const NativeSurface& surface);

// Makes the program's context current anew, with these surfaces.
bool rebind(const NativeContext& context, Word draw, Word read);

enum class HelperApi : std::uint8_t { Best, Programs };

struct NewContext {
    std::function<void()> leave; // makes the program's current again
    std::function<void()> destroy;
};

// Makes a new context that shares with `like` current in the place of the program's. If the driver
// refuses, it returns nothing and changes nothing.
std::optional<NewContext> enterNewContext(const NativeContext& program, bool programIsEs,
                                          const NativeContext& like, Word surface, HelperApi api);

// A context that shares with the program's, and is current in its place while this lives. In it we
// may bind and draw freely. It is of desktop GL where the driver allows, since ES can read less.
class HelperContext {
public:
    HelperContext(Context& program, Word surface, HelperApi api = HelperApi::Best);
    // For the objects of a context that is current nowhere.
    HelperContext(Context& program, const Context& other);
    ~HelperContext();

    Blitter& blitter() { return *m_blitter; }

private:
    void open(Context& program, const Context& sharing, Word surface, HelperApi api);

    NewContext m_context;
    std::shared_ptr<ShareGroup> m_group;
    Word m_display = 0;
    std::unique_ptr<Blitter> m_blitter;
};

} // namespace stillframe::gl
