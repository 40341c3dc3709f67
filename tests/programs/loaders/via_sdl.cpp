// The triangles in an SDL window.
#include "tests/programs/loaders/call.h"
#include "tests/programs/loaders/triangles.h"

#include <SDL.h>

void* stillframe::programs::lookUp(const char* name) {
    return SDL_GL_GetProcAddress(name);
}

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    expect(SDL_Init(SDL_INIT_VIDEO) == 0, "SDL to start");
    for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE})
        SDL_GL_SetAttribute(channel, 8);
    SDL_Window* window =
        SDL_CreateWindow("Triangles", 0, 0, surfaceSize, surfaceSize, SDL_WINDOW_OPENGL);
    expect(window && SDL_GL_CreateContext(window), "an SDL window with a context");
    runTriangles(Arguments(argc, argv), [&] {
        SDL_GL_SwapWindow(window);
        SDL_PumpEvents();
    });
    SDL_Quit();
}
