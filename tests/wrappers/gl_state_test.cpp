// Every row of the state table, set to awkward values and read back, on a real driver.
#include "wrappers/gl/state/setting_names.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <algorithm>
#include <gtest/gtest.h>

namespace stillframe::gl {
namespace {

// With no surface, so that getters have no stencil and no float target to go by.
Features openContext() {
    setDriverLoader(
        [](const char* name) { return reinterpret_cast<void*>(eglGetProcAddress(name)); });
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    eglInitialize(display, nullptr, nullptr);
    eglBindAPI(EGL_OPENGL_API);
    eglMakeCurrent(display, nullptr, nullptr,
                   eglCreateContext(display, EGL_NO_CONFIG_KHR, nullptr, nullptr));
    return queryFeatures();
}

bool isAnyOf(const Setting& setting, std::initializer_list<GLenum> fields) {
    return std::ranges::count(fields, setting.row->fields[0]) != 0;
}

// Only such as the specification has the setter keep as they are.
std::vector<double> valuesFor(const Setting& setting, std::size_t at) {
    const StateRow& row = *setting.row;
    const auto parameters = describe(row.setter).parameters();
    const Scalar scalar = parameters.back().data != Data::Value
                              ? parameters.back().scalar
                              : parameters[parameters.size() -
                                           std::min(parameters.size(), setting.values.size() - at)]
                                    .scalar;
    if (row.setter == Id::glEnable || row.setter == Id::glEnablei || scalar == Scalar::Bool ||
        isAnyOf(setting, {GL_LIGHT_MODEL_LOCAL_VIEWER, GL_LIGHT_MODEL_TWO_SIDE, GL_COORD_REPLACE,
                          GL_MAP_COLOR, GL_MAP_STENCIL, GL_PACK_SWAP_BYTES, GL_PACK_LSB_FIRST,
                          GL_UNPACK_SWAP_BYTES, GL_UNPACK_LSB_FIRST, GL_PACK_INVERT_MESA}))
        return {0, 1};
    if (isAnyOf(setting,
                {GL_DEPTH_RANGE, GL_DEPTH_CLEAR_VALUE, GL_DEPTH_BOUNDS_EXT,
                 GL_SAMPLE_COVERAGE_VALUE, GL_MIN_SAMPLE_SHADING_VALUE, GL_ACCUM_CLEAR_VALUE}))
        return {0.375};
    if (namedValues(setting)[0].name.starts_with("GL_SOURCE"))
        return {GL_CONSTANT, GL_PRIMARY_COLOR};
    if (scalar == Scalar::U32)
        return {0, 200, 0xFFFFFFFF};
    if (scalar == Scalar::Float || scalar == Scalar::Double)
        if (!isAnyOf(setting, {GL_INDEX_SHIFT, GL_INDEX_OFFSET}))
            return {-1.5, 0.375, 2, 100.25, GL_LINEAR, GL_ADD, GL_OBJECT_LINEAR};
    if (scalar == Scalar::Enum)
        return {GL_GEQUAL,
                GL_INVERT,
                GL_DST_ALPHA,
                GL_MAX,
                GL_FRONT,
                GL_CW,
                GL_NICEST,
                GL_FLAT,
                GL_TRUE,
                GL_LINE,
                GL_EMISSION,
                GL_UPPER_LEFT,
                GL_FIRST_VERTEX_CONVENTION};
    return {2, 200};
}

std::vector<double> readBack(const Features& features, const Setting& setting) {
    for (const Setting& read : readContextSettings(features, {setting.row->group}))
        if (read.row == setting.row && read.index == setting.index)
            return read.values;
    return {};
}

TEST(StateTable, EachValueReadsBackAsItWasSet) {
    const Features features = openContext();
    ASSERT_TRUE(features.legacy());
    const std::vector<Setting> defaults = readContextSettings(features);
    int checked = 0;
    for (const Setting& usual : defaults) {
        for (std::size_t at = 0; usual.index < 2 && at < usual.values.size(); ++at) {
            for (const double value : valuesFor(usual, at)) {
                if (value > 1000 && value < 100'000 && usual.values[at] < 256)
                    continue; // an enum, where a number belongs
                Setting setting = usual;
                setting.values[at] = value;
                clearErrors();
                applySettings({setting});
                if (raisedError())
                    continue;
                EXPECT_EQ(readBack(features, setting), setting.values)
                    << namedValues(usual)[0].name << " set by " << describe(usual.row->setter).name;
                ++checked;
            }
            applySettings({usual});
        }
    }
    EXPECT_GT(checked, 1500);
}

} // namespace
} // namespace stillframe::gl
