// What decides the fate of a draw's fragments. Direct3D 9 numbers its comparisons, operations and
// factors as 11 does, so both are held in the structures of 11.
#pragma once

#include "player/fragment_rules.h"
#include "wrappers/d3d/backend/shaders/container.h"
#include "wrappers/d3d/replay/replayer.h"

#include <d3d11.h>

namespace stillframe::d3d {

struct FixedState {
    D3D11_DEPTH_STENCIL_DESC tests{};
    UINT stencilReference = 0;
    std::array<D3D11_RENDER_TARGET_BLEND_DESC, D3D11_SIMULTANEOUS_RENDER_TARGET_COUNT> blends{};
    player::Color blendFactor;
    bool blendsPlainly = true;             // with no logic operation, and no alpha to coverage
    bool writesSrgb = false;               // Direct3D 9's state; later, the view's format tells
    std::vector<player::Box> scissors{{}}; // of each viewport
    player::Rasterizing rasterizing;
    std::optional<ShaderFacts> pixelShader; // empty for Direct3D 9, which writes what it is given
    bool shaderDecides = false;             // which fragments go on, or at what depth
    bool makesPrimitives = false;           // by tessellation or a geometry shader
    // False for transformed vertices that test no depth: a test would clip them by theirs.
    bool hasDepth = true;

    bool has(player::Test test) const;
    bool shades(std::uint32_t output) const { return !pixelShader || pixelShader->writes(output); }
};

// The replay must stand before the draw.
FixedState fixedStateOf(Replayer& replayer, std::uint32_t draw);
player::FragmentRules fragmentRulesOf(Replayer& replayer, std::uint32_t draw,
                                      const player::TargetChoice& choice);

inline player::Box boxOf(const RECT& rectangle) {
    return {{rectangle.left, rectangle.top}, {rectangle.right, rectangle.bottom}};
}

} // namespace stillframe::d3d
