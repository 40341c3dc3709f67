#include "wrappers/cl/simulator/image_guards.h"

#include "wrappers/cl/simulator/oclgrind.h"

#include <fmt/core.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <optional>

namespace stillframe::cl {
namespace {

using oclgrind::Image;
using oclgrind::TypedValue;

constexpr std::uint32_t addressingBits = 0xe;
constexpr std::uint32_t withoutSampler = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

struct ChannelType {
    cl_channel_type value;
    const char* name;
    std::string_view suffix; // of the functions that take it
};

constexpr ChannelType channelTypes[] = {{CL_SNORM_INT8, "CL_SNORM_INT8", "f"},
                                        {CL_SNORM_INT16, "CL_SNORM_INT16", "f"},
                                        {CL_UNORM_INT8, "CL_UNORM_INT8", "f"},
                                        {CL_UNORM_INT16, "CL_UNORM_INT16", "f"},
                                        {CL_UNORM_SHORT_565, "CL_UNORM_SHORT_565", "f"},
                                        {CL_UNORM_SHORT_555, "CL_UNORM_SHORT_555", "f"},
                                        {CL_UNORM_INT_101010, "CL_UNORM_INT_101010", "f"},
                                        {CL_HALF_FLOAT, "CL_HALF_FLOAT", "f"},
                                        {CL_FLOAT, "CL_FLOAT", "f"},
                                        {CL_SIGNED_INT8, "CL_SIGNED_INT8", "i"},
                                        {CL_SIGNED_INT16, "CL_SIGNED_INT16", "i"},
                                        {CL_SIGNED_INT32, "CL_SIGNED_INT32", "i"},
                                        {CL_UNSIGNED_INT8, "CL_UNSIGNED_INT8", "ui"},
                                        {CL_UNSIGNED_INT16, "CL_UNSIGNED_INT16", "ui"},
                                        {CL_UNSIGNED_INT32, "CL_UNSIGNED_INT32", "ui"}};

struct Guard {
    oclgrind::BuiltinFunction original;
    std::string stem; // read_image or write_image
    std::string suffix;
    std::function<void(const ImageFault&)> report;
};

// One call, judged by the OpenCL C specification's rules for the image functions.
class ImageCall {
public:
    ImageCall(const Guard& guard, const oclgrind::WorkItem& item, const llvm::CallInst& call)
        : m_guard(guard), m_image(*pointerIn<Image>(item, call, 0)),
          m_writes(guard.stem.starts_with("write")) {
        const bool sampled = call.getArgOperand(1)->getType()->isPointerTy();
        if (sampled)
            m_sampler = pointerIn<llvm::ConstantInt>(item, call, 1)->getZExtValue();
        const llvm::Value* place = call.getArgOperand(sampled ? 2 : 1);
        m_integers = place->getType()->isIntOrIntVectorTy();
        m_place = item.getOperand(place);
    }

    std::optional<ImageFault> fault() const {
        const auto* type = std::ranges::find(channelTypes, m_image.format.image_channel_data_type,
                                             &ChannelType::value);
        if (type != std::end(channelTypes) && type->suffix != m_guard.suffix)
            return misuse(fmt::format("has channels of {}, which need {}{}", type->name,
                                      m_guard.stem, type->suffix));
        if (const char* rule = brokenSamplerRule())
            return misuse(fmt::format("is read with the wrong sampler: {}", rule));
        if (inside())
            return std::nullopt;
        return ImageFault{
            m_image.address, true, sizeText(),
            fmt::format("{} the pixel at ({})", m_writes ? "writes" : "reads", placeText())};
    }

private:
    template <class T>
    static const T* pointerIn(const oclgrind::WorkItem& item, const llvm::CallInst& call,
                              unsigned position) {
        return reinterpret_cast<const T*>(
            item.getOperand(call.getArgOperand(position)).getPointer());
    }

    ImageFault misuse(std::string cause) const {
        return {m_image.address, false, std::move(cause), "calls " + m_guard.stem + m_guard.suffix};
    }

    bool has(std::uint32_t bit) const { return (m_sampler & bit) != 0; }
    std::uint32_t addressing() const { return m_sampler & addressingBits; }

    const char* brokenSamplerRule() const {
        if (has(CLK_FILTER_LINEAR) && m_guard.suffix != "f")
            return "integer channels need CLK_FILTER_NEAREST";
        if (m_integers && has(CLK_FILTER_LINEAR))
            return "integer coordinates need CLK_FILTER_NEAREST";
        if (m_integers && has(CLK_NORMALIZED_COORDS_TRUE))
            return "integer coordinates need CLK_NORMALIZED_COORDS_FALSE";
        if (!has(CLK_NORMALIZED_COORDS_TRUE) &&
            (addressing() == CLK_ADDRESS_REPEAT || addressing() == CLK_ADDRESS_MIRRORED_REPEAT))
            return "repeating needs normalised coordinates";
        return nullptr;
    }

    bool isArray() const {
        return m_image.desc.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY ||
               m_image.desc.image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    }

    // Without the layer's.
    unsigned axes() const {
        switch (m_image.desc.image_type) {
        case CL_MEM_OBJECT_IMAGE3D:
            return 3;
        case CL_MEM_OBJECT_IMAGE2D:
        case CL_MEM_OBJECT_IMAGE2D_ARRAY:
            return 2;
        default:
            return 1;
        }
    }

    std::size_t extent(unsigned axis) const {
        const cl_image_desc& shape = m_image.desc;
        return axis == axes()
                   ? shape.image_array_size
                   : std::array{shape.image_width, shape.image_height, shape.image_depth}[axis];
    }

    double coordinate(unsigned axis) const {
        return m_integers ? double(m_place.getSInt(axis)) : m_place.getFloat(axis);
    }

    // A read's layer is clamped whatever the sampler, and a filter may be centred on the far edge.
    bool inside() const {
        const unsigned checked = std::min(axes() + (m_writes && isArray() ? 1 : 0), m_place.num);
        for (unsigned axis = 0; axis < checked && addressing() == CLK_ADDRESS_NONE; ++axis) {
            const auto size = double(extent(axis));
            const double at = coordinate(axis) * (has(CLK_NORMALIZED_COORDS_TRUE) ? size : 1);
            const bool within = at >= 0 && (has(CLK_FILTER_LINEAR) ? at <= size : at < size);
            if (!within)
                return false;
        }
        return true;
    }

    std::string placeText() const {
        std::string text;
        for (unsigned axis = 0; axis < std::min(axes() + (isArray() ? 1 : 0), m_place.num); ++axis)
            text += fmt::format("{}{:.10g}", axis == 0 ? "" : ",", coordinate(axis));
        return text;
    }

    std::string sizeText() const {
        std::string text = "is an image of";
        for (unsigned axis = 0; axis < axes(); ++axis)
            text += fmt::format("{}{}", axis == 0 ? ' ' : 'x', extent(axis));
        text += isArray() ? fmt::format(" pixels in {} layers", extent(axes())) : " pixels";
        return m_writes ? text : text + ", and no sampler clamps or repeats it";
    }

    const Guard& m_guard;
    const Image& m_image;
    bool m_writes;
    std::uint32_t m_sampler = withoutSampler;
    bool m_integers = false;
    TypedValue m_place{};
};

void guarded(oclgrind::WorkItem* item, const llvm::CallInst* call, const std::string& name,
             const std::string& overload, TypedValue& result, void* data) {
    const Guard& guard = *static_cast<const Guard*>(data);
    const std::optional<ImageFault> fault = ImageCall(guard, *item, *call).fault();
    if (!fault)
        return guard.original.func(item, call, name, overload, result, guard.original.op);
    std::fill_n(result.data, result.size * result.num, 0);
    guard.report(*fault);
}

} // namespace

void guardImageFunctions(const std::function<void(const ImageFault&)>& report) {
    static std::list<Guard> guards;
    for (const std::string stem : {"read_image", "write_image"}) {
        for (const char* suffix : {"f", "i", "ui"}) {
            oclgrind::BuiltinFunction& function = oclgrind::workItemBuiltins.at(stem + suffix);
            function = {guarded, &guards.emplace_back(Guard{function, stem, suffix, report})};
        }
    }
}

} // namespace stillframe::cl
