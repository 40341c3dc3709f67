// Which vertices a draw takes, and from where. The player's thread.
#pragma once

#include "wrappers/vk/backend/view.h"

namespace stillframe::vk {

// One of the draws that a call makes.
struct SingleDraw {
    std::uint32_t count = 0;
    std::uint32_t instances = 1;
    std::uint32_t first = 0; // vertex or index
    std::int32_t added = 0;  // to each index
    std::uint32_t firstInstance = 0;
    bool indexed = false;
};

// Throws NoMesh if it takes no vertices from the input assembler.
std::vector<SingleDraw> singleDrawsOf(View& view);
std::uint32_t indexBytesOf(VkIndexType type);
player::VertexRun runOf(View& view, const SingleDraw& draw,
                        std::size_t mostVertices = player::MeshBuilder::mostRows + 1);

struct FetchedAttribute {
    const spirv::Variable* variable = nullptr;
    std::uint32_t location = 0;
    std::string name;
    base::Format format;
    BufferRange range; // from the start of its binding
    std::uint32_t offset = 0;
    std::uint32_t stride = 0;
    std::optional<std::uint32_t> instanceStep;

    // The first and the last of those that the run reads. Empty if it reads none.
    std::optional<std::pair<std::int64_t, std::int64_t>>
    elementsOf(const player::VertexRun& run) const;
};

// Those that the shader takes.
std::vector<FetchedAttribute> attributesOf(View& view);

// A row of the input mesh, as the shader numbers it.
struct VertexRow {
    std::uint64_t row = 0;
    std::uint32_t draw = 0;
    std::uint32_t instance = 0; // within that draw
    std::uint32_t instanceIndex = 0;
    std::uint32_t vertexIndex = 0;
};

std::optional<VertexRow> findRow(View& view, const std::function<bool(const VertexRow&)>& isWanted);

} // namespace stillframe::vk
