// Runs one scene by name, or lists them.
#include "tests/programs/harness/scene.h"

#include <cstdio>
#include <map>
#include <string>

namespace stillframe::programs {
namespace {

std::map<std::string, Scene>& registry() {
    static std::map<std::string, Scene> scenes;
    return scenes;
}

} // namespace

Registration::Registration(std::initializer_list<Scene> scenes) {
    for (const Scene& scene : scenes)
        expect(registry().emplace(scene.name, scene).second, "each scene to have its own name");
}

} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    if (arguments.has("--list")) {
        for (const auto& entry : registry())
            std::puts(entry.first.c_str());
        return 0;
    }
    const auto found = registry().find(argc > 1 ? argv[1] : "");
    if (found == registry().end()) {
        std::fputs("Usage: scenes --list | scenes NAME [--frames N [--save FILE.ppm]]\n", stderr);
        return 2;
    }
    run(found->second, arguments);
}
