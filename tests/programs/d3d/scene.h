// What the Direct3D test programs share. A scene sets its state up, and returns what draws a frame.
#pragma once

#include <unknwn.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace scenes {

constexpr int side = 128;
// A feature draws in a tile of its own; they run in rows from the top left.
constexpr int tileSide = 32;
constexpr int tilesInRow = side / tileSide;

using Frame = std::function<void(int number)>;
using Texels = std::vector<std::uint32_t>;

struct Scene {
    // The program fails unless the middles of the first `tiles` tiles show something.
    Scene(const char* name, int tiles, Frame (*make)());
};

struct Picture {
    int width = 0;
    int height = 0;
    Texels pixels; // 0xRRGGBB
};

// Each version has its own.
void openDevice(HWND window);
Picture readPicture();
void present();

void expect(bool condition, const char* what);
void check(HRESULT result, const char* what);
#define CHECK(call) scenes::check(call, #call)

bool hasOption(const std::string& name);
int option(const std::string& name, int otherwise);

// By way of the library that the variable RUNTIME names, if it is set.
FARPROC resolve(const char* library, const char* name);

template <class Function>
Function* lookUp(const char* library, const char* name) {
    const FARPROC function = resolve(library, name);
    expect(function != nullptr, name);
    return reinterpret_cast<Function*>(reinterpret_cast<void*>(function));
}
// With --load, by LoadLibrary and GetProcAddress.
#define ENTRY(library, name) (hasOption("--load") ? lookUp<decltype(name)>(library, #name) : (name))

// HLSL, or assembly for the profile "asm".
std::vector<DWORD> compile(const std::string& source, const std::string& profile);

// Opaque, incompressible, and the same for the same seed.
Texels noise(std::size_t count, std::uint32_t seed);

inline ULONG referencesOf(IUnknown* object) {
    object->AddRef();
    return object->Release();
}

} // namespace scenes
