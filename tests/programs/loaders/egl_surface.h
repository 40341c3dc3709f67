// An EGL context and surface, current on the thread that makes them, and never destroyed.
#pragma once

namespace stillframe::programs {

class EglSurface {
public:
    enum class Flavour { Desktop, Es };

    explicit EglSurface(Flavour flavour); // a pbuffer on the first device
    EglSurface(unsigned platform, void* nativeDisplay, void* nativeWindow); // an ES window
    void present() const;

private:
    void* chooseConfig(Flavour flavour, int surfaceType);
    void makeCurrent(Flavour flavour, void* config);

    void* m_display = nullptr;
    void* m_surface = nullptr;
};

} // namespace stillframe::programs
