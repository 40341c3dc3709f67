// What a capture needs from GLX and EGL: the size of a surface, and a context of its own. On the
// program's threads.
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
// Of an EGL surface. A desktop context cannot tell: Mesa lets it encode on any surface.
bool hasSrgbColorSpace(const NativeSurface& surface);

// Makes the program's context current anew, with these surfaces.
bool rebind(const NativeContext& context, Word draw, Word read);

// A context that shares with the program's, and is current in its place while this lives. In it we
// may bind and draw freely. It is of desktop GL where the driver allows, since ES can read less.
class HelperContext {
public:
    enum class Api : std::uint8_t { Best, Programs };

    HelperContext(Context& program, Word surface, Api api = Api::Best);
    // For the objects of a context that is current nowhere.
    HelperContext(Context& program, const Context& other);
    ~HelperContext();

    Blitter& blitter() { return *m_blitter; }

private:
    void open(Context& program, const Context& sharing, Word surface, Api api);
    bool tryContext(Word handle, Word surface);
    void giveBack();

    NativeContext m_program;
    Word m_handle = 0;
    Word m_boundApi = 0;
    Word m_programsApi = 0;
    std::unique_ptr<Blitter> m_blitter;
};

} // namespace stillframe::gl
