// The triangles in a GLFW window.
#include "tests/programs/loaders/call.h"
#include "tests/programs/loaders/triangles.h"

#include <GLFW/glfw3.h>

void* stillframe::programs::lookUp(const char* name) {
    return reinterpret_cast<void*>(glfwGetProcAddress(name));
}

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    expect(glfwInit(), "GLFW to start");
    GLFWwindow* window = glfwCreateWindow(surfaceSize, surfaceSize, "Triangles", nullptr, nullptr);
    expect(window != nullptr, "a GLFW window");
    glfwMakeContextCurrent(window);
    runTriangles(Arguments(argc, argv), [&] {
        glfwSwapBuffers(window);
        glfwPollEvents();
    });
    glfwTerminate();
}
