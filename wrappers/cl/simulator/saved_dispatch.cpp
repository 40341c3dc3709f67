#include "wrappers/cl/simulator/saved_dispatch.h"

#include "player/player_loop.h"
#include "protocol/file/container.h"

namespace stillframe::cl {
namespace {

constexpr std::uint64_t mostItemsInGroup = 1U << 16;

void require(bool holds, const char* fault) {
    if (!holds)
        throw protocol::WireError(fault);
}

// Saturates rather than overflows.
std::uint64_t productOf(const std::vector<std::uint64_t>& factors) {
    std::uint64_t product = 1;
    for (const std::uint64_t factor : factors) {
        if (__builtin_mul_overflow(product, factor, &product))
            return UINT64_MAX;
    }
    return product;
}

void validate(const SavedDispatch& saved) {
    const std::size_t axes = saved.global.size();
    require(axes >= 1 && axes <= 3 && saved.offset.size() == axes &&
                productOf(saved.global) < INT64_MAX,
            "its range is malformed");
    require(saved.group.empty() ||
                (saved.group.size() == axes && productOf(saved.group) - 1 < mostItemsInGroup),
            "its group size is malformed");
    for (const Unit& unit : saved.units)
        require(unit.file < saved.files.size(), "a source file is missing");
    for (const Argument& argument : saved.arguments)
        require(!argument.allocation ||
                    (*argument.allocation < saved.allocations.size() &&
                     argument.offset <= saved.allocations[*argument.allocation].size),
                "an argument's memory is missing");
    for (std::size_t at = 0; at < saved.allocations.size(); ++at) {
        const Allocation& allocation = saved.allocations[at];
        require(saved.inputs[at].size() == allocation.size &&
                    (saved.outputs[at].empty() || saved.outputs[at].size() == allocation.size),
                "a buffer is not whole");
        for (const Range& range : allocation.initialised)
            require(range.start <= range.end && range.end <= allocation.size,
                    "a range lies outside its buffer");
        if (const auto& image = allocation.image)
            require(productOf({image->pixelBytes, image->width, image->height, image->depth,
                               image->layers}) == allocation.size,
                    "an image is not whole");
    }
}

} // namespace

SavedDispatch::SavedDispatch(const std::string& path) {
    const protocol::ContainerReader reader(path);
    warnings = reader.info().warnings;
    for (std::size_t index = 0; index < reader.blockCount(); ++index) {
        player::reportActivity("reading the capture");
        const protocol::BlockType type = reader.blockType(index);
        if (type == dispatchBlock) {
            static_cast<Dispatch&>(*this) = protocol::decode<Dispatch>(reader.readBlock(index));
            inputs.assign(allocations.size(), {});
            outputs.assign(allocations.size(), {});
        } else if (type == settingBlock) {
            setting = protocol::decode<Setting>(reader.readBlock(index));
        } else if (type == inputBlock || type == outputBlock) {
            const auto piece = protocol::decode<Piece>(reader.readBlock(index));
            require(piece.allocation < allocations.size(),
                    "it holds memory that belongs to nothing");
            protocol::Bytes& bytes = (type == inputBlock ? inputs : outputs)[piece.allocation];
            bytes.insert(bytes.end(), piece.bytes.begin(), piece.bytes.end());
        }
        hasOutputs = hasOutputs || type == outputDoneBlock;
    }
    if (!hasOutputs)
        outputs.assign(allocations.size(), {});
    setting.macros.resize(units.size());
    setting.allocations.resize(allocations.size());
    validate(*this);
}

} // namespace stillframe::cl
