#include "wrappers/gl/replay/egl.h"

#include "player/device_choice.h"
#include "wrappers/gl/state/driver.h"

#include <EGL/eglext.h>
#include <algorithm>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

std::vector<EGLDisplay> candidateDisplays() {
    std::array<EGLDeviceEXT, 32> devices{};
    EGLint count = 0;
    if (const auto list =
            reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT")))
        list(devices.size(), devices.data(), &count);
    std::vector<EGLDisplay> displays;
    for (EGLDeviceEXT device : std::span(devices).first(count))
        displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
    displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
    return displays;
}

// Empty if the display gives no context.
std::string rendererOf(EGLDisplay display) {
    EGLContext context = createContext(display, {}, nullptr);
    if (context == nullptr)
        context = createContext(display, {.profile = Profile::Es, .version = 20}, nullptr);
    if (context == nullptr || eglMakeCurrent(display, nullptr, nullptr, context) == EGL_FALSE)
        return {};
    std::string renderer = getString(GL_RENDERER);
    eglMakeCurrent(display, nullptr, nullptr, nullptr);
    eglDestroyContext(display, context);
    return renderer;
}

SurfaceLayout layoutOf(EGLDisplay display, EGLConfig config, SurfaceLayout layout) {
    const auto get = [&](EGLint attribute) {
        EGLint value = 0;
        eglGetConfigAttrib(display, config, attribute, &value);
        return static_cast<std::uint32_t>(value);
    };
    layout.redBits = get(EGL_RED_SIZE);
    layout.greenBits = get(EGL_GREEN_SIZE);
    layout.blueBits = get(EGL_BLUE_SIZE);
    layout.alphaBits = get(EGL_ALPHA_SIZE);
    layout.depthBits = get(EGL_DEPTH_SIZE);
    layout.stencilBits = get(EGL_STENCIL_SIZE);
    layout.samples = get(EGL_SAMPLES);
    layout.floating = get(EGL_COLOR_COMPONENT_TYPE_EXT) == EGL_COLOR_COMPONENT_TYPE_FLOAT_EXT;
    // Only a config that can hold a pbuffer will do.
    layout.id = (get(EGL_SURFACE_TYPE) & EGL_PBUFFER_BIT) != 0 ? layout.id : 0;
    return layout;
}

std::int64_t distance(const SurfaceLayout& wanted, const SurfaceLayout& offered) {
    std::int64_t sum = offered.id == 0 ? 1'000'000 : offered.floating != wanted.floating ? 1000 : 0;
    for (const auto field :
         {&SurfaceLayout::redBits, &SurfaceLayout::greenBits, &SurfaceLayout::blueBits,
          &SurfaceLayout::alphaBits, &SurfaceLayout::depthBits, &SurfaceLayout::stencilBits,
          &SurfaceLayout::samples}) {
        const std::int64_t spare = std::int64_t{offered.*field} - wanted.*field;
        sum += spare >= 0 ? spare : -4 * spare;
    }
    return sum;
}

} // namespace

EGLDisplay openDisplay(const std::string& renderer) {
    const std::optional<std::string> asked = player::deviceAskedFor();
    std::vector<EGLDisplay> usable;
    std::vector<std::string> names;
    for (EGLDisplay display : candidateDisplays()) {
        if (display == nullptr || eglInitialize(display, nullptr, nullptr) == EGL_FALSE)
            continue;
        std::string offered = rendererOf(display);
        if (offered.empty())
            continue;
        // It spares waking the other devices.
        if (offered == asked.value_or(renderer))
            return display;
        usable.push_back(display);
        names.push_back(std::move(offered));
    }
    if (usable.empty())
        throw std::runtime_error("no EGL driver here gives an OpenGL context without a window. "
                                 "Install one, such as Debian's libegl-mesa0 and libgl1-mesa-dri.");
    return usable[asked ? player::findDevice(names, *asked)
                        : player::nearestDevice(names, renderer)];
}

EGLContext createContext(EGLDisplay display, const ContextLayout& layout, EGLContext sharedWith) {
    const bool es = layout.profile == Profile::Es;
    eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    // ES 1 is an API of its own.
    const EGLint lowest = layout.profile == Profile::Core ? 31
                          : es && layout.version >= 20    ? 20
                                                          : 10;
    // Version 3.1 has no profiles, and a driver may leave the old functions out of it.
    const bool keepsOld = layout.profile == Profile::Compatibility;
    const EGLint wanted = keepsOld && layout.version == 31 ? 32 : EGLint(layout.version);
    for (EGLint version = std::clamp(wanted, lowest, 46); version >= lowest; --version) {
        if (keepsOld && version == 31)
            continue;
        std::vector<EGLint> attributes{EGL_CONTEXT_MAJOR_VERSION, version / 10,
                                       EGL_CONTEXT_MINOR_VERSION, version % 10};
        const auto add = [&](EGLint name, EGLint value) {
            attributes.insert(attributes.end(), {name, value});
        };
        if (!es)
            add(EGL_CONTEXT_OPENGL_PROFILE_MASK,
                layout.profile == Profile::Core ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                                                : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT);
        if (layout.forwardCompatible)
            add(EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE, EGL_TRUE);
        if (layout.robust)
            add(EGL_CONTEXT_OPENGL_ROBUST_ACCESS, EGL_TRUE);
        attributes.push_back(EGL_NONE);
        if (EGLContext context =
                eglCreateContext(display, EGL_NO_CONFIG_KHR, sharedWith, attributes.data()))
            return context;
    }
    if (!layout.robust)
        return nullptr;
    ContextLayout plain = layout;
    plain.robust = false;
    return createContext(display, plain, sharedWith);
}

bool showAsExternal(std::uint32_t texture) {
    EGLDisplay display = eglGetCurrentDisplay();
    const std::array<EGLAttrib, 3> attributes{EGL_IMAGE_PRESERVED, EGL_TRUE, EGL_NONE};
    EGLImage image = eglCreateImage(display, eglGetCurrentContext(), EGL_GL_TEXTURE_2D,
                                    fromWord<EGLClientBuffer>(texture), attributes.data());
    if (image == nullptr)
        return false;
    const std::array words{Word{GL_TEXTURE_EXTERNAL_OES}, toWord(image)};
    callDriver(Id::glEGLImageTargetTexture2DOES, words.data());
    eglDestroyImage(display, image);
    return true;
}

Pbuffer createPbuffer(EGLDisplay display, const SurfaceLayout& wanted) {
    EGLint count = 0;
    eglGetConfigs(display, nullptr, 0, &count);
    std::vector<EGLConfig> configs(count);
    eglGetConfigs(display, configs.data(), count, &count);
    const auto best = std::ranges::min_element(configs, {}, [&](EGLConfig config) {
        return distance(wanted, layoutOf(display, config, wanted));
    });
    for (const bool srgb : {wanted.srgb, false}) {
        const std::array<EGLint, 7> attributes{EGL_WIDTH,
                                               std::max(EGLint(wanted.width), 1),
                                               EGL_HEIGHT,
                                               std::max(EGLint(wanted.height), 1),
                                               srgb ? EGL_GL_COLORSPACE : EGL_NONE,
                                               EGL_GL_COLORSPACE_SRGB,
                                               EGL_NONE};
        if (best == configs.end())
            break;
        Pbuffer made{eglCreatePbufferSurface(display, *best, attributes.data()),
                     layoutOf(display, *best, wanted)};
        made.layout.srgb = srgb;
        if (made.handle != nullptr)
            return made;
    }
    throw std::runtime_error(
        fmt::format("this driver refuses a surface of {} by {} pixels. Open the "
                    "capture on the driver that it was made on.",
                    wanted.width, wanted.height));
}

} // namespace stillframe::gl
