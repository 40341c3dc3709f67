// The half of Machine that gives the kernel its arguments and its range.
#include "wrappers/cl/simulator/machine.h"
#include "wrappers/cl/simulator/oclgrind.h"

#include <fmt/core.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

namespace stillframe::cl {
namespace {

constexpr std::uint64_t usualGroupSize = 64;
constexpr std::uint64_t mostLocalBytes = 1U << 30;

std::uint32_t samplerBits(const SamplerState& state) {
    const std::map<std::uint32_t, std::uint32_t> addressing{
        {CL_ADDRESS_CLAMP_TO_EDGE, CLK_ADDRESS_CLAMP_TO_EDGE},
        {CL_ADDRESS_CLAMP, CLK_ADDRESS_CLAMP},
        {CL_ADDRESS_REPEAT, CLK_ADDRESS_REPEAT},
        {CL_ADDRESS_MIRRORED_REPEAT, CLK_ADDRESS_MIRRORED_REPEAT}};
    return (state.normalized ? CLK_NORMALIZED_COORDS_TRUE : 0) |
           (addressing.contains(state.addressing) ? addressing.at(state.addressing)
                                                  : CLK_ADDRESS_NONE) |
           (state.filter == CL_FILTER_LINEAR ? CLK_FILTER_LINEAR : CLK_FILTER_NEAREST);
}

bool takesAsConst(const llvm::Function& kernel, unsigned position) {
    const llvm::MDNode* qualifiers = kernel.getMetadata("kernel_arg_type_qual");
    return qualifiers != nullptr && position < qualifiers->getNumOperands() &&
           llvm::cast<llvm::MDString>(qualifiers->getOperand(position))
               ->getString()
               .contains("const");
}

} // namespace

void Machine::setArgument(unsigned position) {
    const std::string name = m_kernel->getArgumentName(position).str();
    const Type& type = m_code->parameterType(position);
    const auto refuse = [&](const std::string& why) {
        const llvm::DISubprogram* described = m_kernel->getFunction()->getSubprogram();
        return Unsupported{
            {{fmt::format("the argument {} {}", name, why),
              {m_code->sites().back().place.file, described ? described->getLine() : 0}}}};
    };
    const auto set = [&](const void* data, std::size_t size) {
        m_kernel->setArgument(
            position, {unsigned(size), 1, static_cast<unsigned char*>(const_cast<void*>(data))});
    };
    if (position >= m_saved.arguments.size())
        throw refuse("was not seen being set");
    const Argument& argument = m_saved.arguments[position];
    const Type* element = type.element && type.element->size > 0 ? type.element : &byteType;
    const unsigned qualifier = m_kernel->getArgumentAddressQualifier(position);
    std::string shown = "NULL";
    if (qualifier == CL_KERNEL_ARG_ADDRESS_LOCAL) {
        if (argument.size > mostLocalBytes)
            throw refuse("is larger than any device's local memory");
        set(nullptr, argument.size);
        m_regions.push_back({name,
                             Space::Local,
                             element,
                             0,
                             argument.size,
                             {},
                             m_kernel->getFunction()->getArg(position)});
        shown = fmt::format("{} bytes", argument.size);
    } else if (type.name.starts_with("sampler") ||
               m_kernel->getArgumentTypeName(position) == "sampler_t") {
        if (!argument.sampler || m_kernel->getArgumentTypeName(position) != "sampler_t")
            throw refuse("is a sampler that the simulator cannot take");
        const std::uint32_t bits = samplerBits(*argument.sampler);
        set(&bits, sizeof bits);
        shown = fmt::format("{:#x}", bits);
    } else if (qualifier == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        if (argument.value.size() != m_kernel->getArgumentSize(position))
            throw refuse(fmt::format("has {} bytes on the device and {} in the simulator",
                                     argument.value.size(), m_kernel->getArgumentSize(position)));
        set(argument.value.data(), argument.value.size());
        shown = valueText({&type, argument.value}, nullptr);
    } else if (!argument.allocation) {
        if (!argument.problem.empty() || type.kind != Type::Kind::Pointer ||
            std::ranges::count(argument.value, 0) != std::ssize(argument.value))
            throw refuse(argument.problem.empty() ? "is memory that an unknown extension made"
                                                  : argument.problem);
        const std::uint64_t null = 0;
        set(&null, sizeof null);
    } else {
        const Allocation& allocation = m_saved.allocations[*argument.allocation];
        const std::uint64_t address = m_addresses[*argument.allocation] + argument.offset;
        if (allocation.image.has_value() == (type.kind == Type::Kind::Pointer))
            throw refuse("was given a buffer for an image, or an image for a buffer");
        if (const auto& shape = allocation.image) {
            const auto* image = new oclgrind::Image{
                address,
                {shape->channelOrder, shape->channelType},
                {shape->type, shape->width, shape->height, shape->depth, shape->layers}};
            set(&image, sizeof(void*));
        } else {
            set(&address, sizeof address);
        }
        const Space space =
            qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT ? Space::Constant : Space::Global;
        const std::uint64_t size = std::min(allocation.size - argument.offset, argument.extent);
        m_regions.push_back({name, space, element, address, size, argument.allocation});
        shown = fmt::format("{} bytes of {}", size, allocation.resource);
    }
    m_info.arguments.push_back({name, type.name, shown});
}

// That which is no argument goes by its name in the trace.
void Machine::addSvm() {
    for (std::uint32_t at = 0; at < m_saved.allocations.size(); ++at) {
        const Allocation& allocation = m_saved.allocations[at];
        const std::uint64_t address = m_saved.setting.allocations[at].address;
        if (address == 0)
            continue;
        m_svm.add(address, m_addresses[at], allocation.size);
        if (std::ranges::count(m_regions, at, &Region::allocation) == 0)
            m_regions.push_back({allocation.resource, Space::Global, &byteType, m_addresses[at],
                                 allocation.size, at});
    }
}

// This kernel's own writes show in the simulation, and one that takes it as const makes none.
std::vector<std::string> Machine::suspectedWriters(std::uint32_t allocation) const {
    const llvm::Module& module = *m_kernel->getFunction()->getParent();
    std::vector<std::string> names;
    for (const auto& [kernel, position] : m_saved.setting.allocations[allocation].readOnlyUses) {
        const llvm::Function* function = module.getFunction(kernel);
        if (kernel != m_saved.kernel && !(function && takesAsConst(*function, position)) &&
            std::ranges::count(names, kernel) == 0)
            names.push_back(kernel);
    }
    return names;
}

void Machine::chooseGroupSize() {
    if (m_info.global.product() == 0)
        throw Unsupported{{{"the range is empty, so nothing runs"}}};
    if (!m_saved.group.empty())
        return;
    m_kernel->getRequiredWorkGroupSize(m_info.group.at.data());
    if (m_info.group.product() != 0)
        return;
    std::uint64_t room = usualGroupSize;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        std::uint64_t& size = m_info.group.at[axis];
        for (size = room; m_info.global.at[axis] % size != 0;)
            --size;
        room /= size;
    }
    m_info.notes.push_back("the program left the group size to the driver, which does not tell it. "
                           "The simulation takes " +
                           m_info.group.text(m_info.dimensions, 'x') + '.');
}

Index3 Machine::groupCounts() const {
    Index3 counts;
    for (std::size_t axis = 0; axis < 3; ++axis)
        counts.at[axis] =
            (m_info.global.at[axis] + m_info.group.at[axis] - 1) / m_info.group.at[axis];
    return counts;
}

Index3 Machine::groupAt(std::uint64_t position) const {
    return pointIn(groupCounts(), position);
}

} // namespace stillframe::cl
