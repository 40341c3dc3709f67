// A scene and the frame loop. Main thread.
#pragma once

#include "tests/programs/harness/context.h"

#include <functional>
#include <initializer_list>

namespace stillframe::programs {

// Draws the frame with that number, counted from 1. The harness presents it.
using Frame = std::function<void(int)>;

struct Scene {
    const char* name;
    Config config;
    std::function<Frame()> setUp;
};

enum class Pace { Sleeping, FlatOut };

void run(const Scene& scene, const Arguments& arguments, Pace pace = Pace::Sleeping);

// Adds a file's scenes to the `scenes` program, when defined at namespace scope.
struct Registration {
    Registration(std::initializer_list<Scene> scenes);
};

} // namespace stillframe::programs
