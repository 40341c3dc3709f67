// An X window with a GLX context of its own, made by the oldest calls. Main thread.
#pragma once

#include <vector>

namespace stillframe::programs {

class GlxWindow {
public:
    // The attributes are for glXChooseVisual, after GLX_RGBA. The new context is left current.
    GlxWindow(int width, int height, std::vector<int> attributes);
    GlxWindow(int width, int height); // double-buffered

    void makeCurrent() const;
    void present() const;
    void resize(int width, int height) const;
    unsigned long id() const { return m_window; }

private:
    unsigned long m_window = 0;
    void* m_context = nullptr;
};

} // namespace stillframe::programs
