// The blocks of constants and of storage that a shader uses, by its own structure. The player's
// thread.
#pragma once

#include "wrappers/vk/state/draw_state.h"

namespace stillframe::vk {

struct DataBlock {
    enum class Kind : std::uint8_t { Pushed, Specialized, Inlined, Uniform, Storage };

    Kind kind = Kind::Uniform;
    std::string name;
    std::vector<spirv::Field> fields;
    BufferRange range; // of the last two kinds
    Bytes bytes;       // of the others. A specialization constant lies at 8 times its id
};

// The name by which a descriptor is shown.
std::string slotOf(const spirv::Variable& variable, std::uint32_t element);
// Those that constants index; all of them, if anything else does.
Descriptors descriptorsOf(const DrawState& state, const spirv::Variable& variable,
                          const Catalog& catalog);

// Of an array of blocks, only those elements that `isWanted` takes.
std::vector<DataBlock>
blocksOf(const DrawState& state, const StageCode& stage, const Catalog& catalog,
         const std::function<bool(const spirv::Variable&, std::uint32_t)>& isWanted);

} // namespace stillframe::vk
