// Changes to a shader by which a whole draw is asked something. Each reports through the editor's
// buffer, which must start as zeros. Any thread.
#pragma once

#include "player/shaders/spirv/editor.h"
#include <array>

namespace stillframe::spirv {

const Words& whiteFragmentShader();

// Nothing that it does outlasts the draw. An atomic operation only reads.
void removeStores(Editor& editor);
// Each look-up in a texture is at one place.
void shrinkTextures(Editor& editor);
// Each clip distance is 1 in the end.
void removeClipping(Editor& editor, const Interface& uses);

// What tells a fragment from the others at its pixel.
struct Numbering {
    bool primitives = false;
    bool draws = false; // of a call that makes several
    std::optional<spv::BuiltIn> layer;
    std::optional<std::uint32_t> location; // where the vertex shader hands on draw and instance
};

void handOnNumbers(Editor& vertexShader, const Numbering& numbering);
// The draw, the instance, the primitive and the layer; 0 for any that it does not have.
Words numbersOfFragment(Editor& editor, const Numbering& numbering);
// The draw, the instance, the index and the view.
Words numbersOfVertex(Editor& editor, const Numbering& numbering);
// Its x and y.
Words pixelOf(Editor& editor);

struct OutputPlace {
    std::uint32_t location = 0;
    std::uint32_t index = 0; // 1 for the second source of blending
};

// Empty if the shader has no such output.
std::optional<tracing::Type::Kind> kindOfOutput(const Module& module, OutputPlace place);

// Word 0 counts the records, which start at row 1.
struct FragmentRecord {
    static constexpr std::uint32_t most = 1 << 16;

    std::array<std::uint32_t, 4> numbers;
    std::uint32_t facesFront;
    float depth;
    std::array<std::uint32_t, 2> unused;
    std::array<std::array<std::uint32_t, 4>, 2> colors;
};

void recordFragments(Editor& editor, const Interface& uses, const Numbering& numbering,
                     std::uint32_t location);

// These have a word, or else a row, for each pixel.
struct Grid {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
};

// The body gets the pixel's place, unless it lies outside.
void atPixel(Editor& editor, Grid grid, const std::function<void(Id)>& body);
void countFragments(Editor& editor, Grid grid);
void keepNotFinite(Editor& editor, Grid grid, std::uint32_t location);
void discardFinite(Editor& editor, std::uint32_t location);

struct StageOutput {
    std::string name;
    tracing::Type type;
    bool isPosition = false;
    Id variable = 0;
};

// Their words as they are now.
std::vector<StageOutput> readOutputs(Editor& editor, const Interface& uses, Words& words);
// Word 0 counts the records, which start at word 4 and all have that size.
void addRecord(Editor& editor, const Words& words, std::uint32_t bufferWords);

// In a geometry shader, the body runs as each vertex is emitted. It gets the primitive, the
// invocation, and how many vertices and strips that has ended before.
void forEachEmitted(Editor& editor, const std::function<void(const Words&)>& body);

// Sets the word at `first` plus each index by which that array of descriptors is used.
void markElements(Editor& editor, Id array, std::uint32_t first, std::uint32_t count);

} // namespace stillframe::spirv
