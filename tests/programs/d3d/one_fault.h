// As frames/one_fault.cpp, in any version. An option such as --missing 7 names the fault's frame.
#pragma once

#include "tests/programs/d3d/scene.h"

#include <array>
#include <cstdlib>

namespace scenes {

struct SteadyParts {
    std::function<void()> clear;
    std::function<void(float x, float y, std::array<float, 3> color)> drawSquare;
    std::function<void()> makeShader;
    std::function<void()> crashInDraw;
};

inline LONG WINAPI endWithoutDialog(EXCEPTION_POINTERS* /*exception*/) {
    return TerminateProcess(GetCurrentProcess(), 3);
}

inline Frame steadyScene(const SteadyParts& parts) {
    return [parts](int frame) {
        parts.clear();
        parts.drawSquare(float(std::abs(frame * 2 % 224 - 112)), 104, {1, 1, 0});
        parts.drawSquare(24, 40, {frame == option("--uniform", 0) ? 1.0F : 0.0F, 0, 1});
        if (frame != option("--missing", 0))
            parts.drawSquare(88, 40, {0, 1, 0});
        for (const DWORD start = GetTickCount();
             frame == option("--link", 0) && GetTickCount() - start < 4000;)
            parts.makeShader();
        if (frame == option("--crash", 0)) {
            SetUnhandledExceptionFilter(endWithoutDialog);
            parts.crashInDraw();
        }
        Sleep(option("--sleep", 0));
    };
}

} // namespace scenes
