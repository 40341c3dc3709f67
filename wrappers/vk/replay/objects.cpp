#include "wrappers/vk/replay/objects.h"

#include "player/long_work.h"
#include "player/player_loop.h"
#include "wrappers/vk/replay/adaptation.h"
#include "wrappers/vk/replay/placement.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

using protocol::WireError;

class Resolving : public Translator {
public:
    Resolving(Objects& objects, const Gpu& gpu, VkCommandBuffer into, bool resumed)
        : m_objects(objects), m_gpu(gpu), m_into(into), m_resumed(resumed) {}

    std::uint64_t value(const Member& member, std::uint64_t value) override {
        const Type* type = member.type;
        if (type->kind == protocol::calls::Kind::Handle)
            return member.has(Member::Output) ? 0 : handle({type->tag, value});
        if (m_gpu.onlyChecks() && !member.has(MemberMark::Family) &&
            type != &typeOf_VkSharingMode && type != &typeOf_VkSubpassContents)
            return type == &typeOf_VkImageLayout && value == VK_IMAGE_LAYOUT_PRESENT_SRC_KHR
                       ? std::uint64_t(VK_IMAGE_LAYOUT_GENERAL)
                       : value;
        return adaptedValue(member, value, m_resumed);
    }

    bool keeps(const Type& chained) override { return (chained.marks & TypeMark::Dropped) == 0; }

    void decoded(const Type& type, void* structure) override {
        adaptStructure(type, structure);
        if (const auto shader = shaderIn(type, structure);
            !shader.empty() || type.tag == VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO)
            shaders.push_back(shader);
    }

    std::vector<std::span<const std::uint32_t>> shaders;

private:
    std::uint64_t handle(Key key) {
        if (key.kind == VK_OBJECT_TYPE_DEVICE)
            return wordOf(m_gpu.handle);
        if (key.kind == VK_OBJECT_TYPE_COMMAND_BUFFER)
            return wordOf(m_into);
        return key.number == 0
                   ? 0
                   : m_objects(key, m_resumed && key.kind == VK_OBJECT_TYPE_RENDER_PASS);
    }

    Objects& m_objects;
    const Gpu& m_gpu;
    VkCommandBuffer m_into;
    bool m_resumed;
};

void checkImage(const VkImageCreateInfo& info, const VkPhysicalDeviceLimits& limits) {
    const auto [width, height, depth] = info.extent;
    const std::uint32_t longest = std::max({width, height, depth});
    if (std::min({width, height, depth, info.mipLevels, info.arrayLayers}) == 0 ||
        info.mipLevels > std::uint32_t(std::bit_width(longest)) ||
        !std::has_single_bit(std::uint32_t(info.samples)) ||
        info.samples > VK_SAMPLE_COUNT_64_BIT ||
        (info.samples != VK_SAMPLE_COUNT_1_BIT && depth * info.mipLevels != 1))
        throw WireError("an image has an impossible size");
    if (longest > std::max({limits.maxImageDimension1D, limits.maxImageDimension2D,
                            limits.maxImageDimension3D}) ||
        info.arrayLayers > limits.maxImageArrayLayers)
        throw Unavailable("it is larger than this GPU allows");
}

} // namespace

Objects::Objects(const CaptureFile& file, const Survey& survey, const Gpu& gpu, OwnWork& work)
    : m_catalog(file.catalog()), m_gpu(gpu) {
    std::vector<Unplaced> all;
    for (const auto& [key, fate] : survey.resources) {
        try {
            all.push_back({&m_catalog[key], (*this)(key), fate.sharesMemory});
        } catch (const Unavailable&) { // NOLINT(bugprone-empty-catch): what uses it is told so
        }
    }
    player::reportActivity("vkAllocateMemory");
    m_addressesHold = place(gpu, m_catalog, all);
    for (const Unplaced& one : all)
        if (const Key key = one.definition->key;
            key.kind == VK_OBJECT_TYPE_IMAGE && !gpu.onlyChecks())
            makeGeneral(gpu, work.commands(), handleOf<VkImage>(one.handle),
                        m_catalog.image(key).format);
}

std::uint64_t Objects::operator()(Key key, bool resumed) {
    const auto [entry, isNew] = m_made[resumed].try_emplace(key);
    Made& made = entry->second;
    try {
        if (isNew)
            made.handle = make(m_catalog[key], resumed);
    } catch (const Unavailable& error) {
        made.whyNot = error.what();
    } catch (const std::exception&) {
        m_made[resumed].erase(key);
        throw;
    }
    if (made.handle == 0)
        throw Unavailable(fmt::format("{} cannot be made: {}", key.name(), made.whyNot));
    return made.handle;
}

std::optional<Key> Objects::keyOf(std::uint64_t handle) const {
    for (const auto& [key, made] : m_made[0])
        if (made.handle == handle)
            return key;
    return std::nullopt;
}

void Objects::checkShader(std::span<const std::uint32_t> words) const {
    if (followsAddresses(words) && !m_addressesHold && !m_gpu.onlyChecks())
        throw Unavailable("it follows buffers' addresses, and this driver cannot give them the "
                          "ones that they had. Open the capture where it was taken");
}

void Objects::requireSameDriver() const {
    if (!m_gpu.isTheCaptured || !m_addressesHold)
        throw Unavailable(
            m_gpu.isTheCaptured
                ? "this driver cannot give buffers the addresses that they had"
                : "it needs the GPU and the driver's release that the capture was taken on");
}

// Other structures, and the program's data, hold its address.
void Objects::checkStructure(const Definition& definition, std::uint64_t handle) const {
    const VkAccelerationStructureDeviceAddressInfoKHR info{
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, nullptr,
        handleOf<VkAccelerationStructureKHR>(handle)};
    if (definition.address != 0 && m_gpu.call.GetAccelerationStructureDeviceAddressKHR(
                                       m_gpu.handle, &info) != definition.address)
        throw Unavailable("this driver does not give it the address that it had");
}

void* Objects::translate(const StoredCall& call, Arena& arena, VkCommandBuffer into, bool resumed) {
    Resolving resolving(*this, m_gpu, into, resumed);
    void* arguments = call.decode(arena, resolving);
    for (const std::span<const std::uint32_t> words : resolving.shaders)
        checkShader(words);
    return arguments;
}

void Objects::invoke(const StoredCall& call, void* arguments) const {
    const PFN_vkVoidFunction function = m_gpu.function(call.entry);
    if (function == nullptr)
        throw Unavailable(fmt::format("this driver has no {}", call.command().name));
    call.command().invoke(function, arguments);
}

void Objects::adjust(const Definition& definition, const Command& command, void* arguments,
                     Arena& arena) {
    adaptCall(command, arguments, arena);
    if (command.base == args::CreateImage::entry) {
        auto& info = *changeable(static_cast<args::CreateImage*>(arguments)->pCreateInfo);
        checkImage(info, m_gpu.properties.limits);
        if (info.tiling == VK_IMAGE_TILING_OPTIMAL && m_gpu.featuresOf(info.format) == 0)
            throw Unavailable("this GPU lacks " + ImageForm(info).level(0, 0).format.name);
    } else if (command.base == args::CreateBuffer::entry) {
        auto& info = *changeable(static_cast<args::CreateBuffer*>(arguments)->pCreateInfo);
        addUsage(info, definition.address != 0 ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0);
        if (info.size == 0 || info.size != definition.size)
            throw WireError("a buffer has an impossible size");
        if (definition.address != 0 && m_gpu.repeatsAddresses) {
            const VkBufferOpaqueCaptureAddressCreateInfo opaque{
                VK_STRUCTURE_TYPE_BUFFER_OPAQUE_CAPTURE_ADDRESS_CREATE_INFO, info.pNext,
                m_gpu.isTheCaptured ? definition.replayAddress : 0};
            info.pNext = arena.copyOf(&opaque);
            info.flags = VK_BUFFER_CREATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT;
        } else if (definition.address != 0 && m_gpu.addressesArePointers) {
            const VkExternalMemoryBufferCreateInfo imported{
                VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, info.pNext,
                VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT};
            info.pNext = arena.copyOf(&imported);
        }
    } else if (command.base == args::CreateAccelerationStructureKHR::entry) {
        requireSameDriver();
        auto& info =
            *changeable(static_cast<args::CreateAccelerationStructureKHR*>(arguments)->pCreateInfo);
        const Definition& buffer = m_catalog[bufferKey(
            m_catalog.madeBy<args::CreateAccelerationStructureKHR>(definition.key)
                .pCreateInfo->buffer)];
        if (info.offset > buffer.size || info.size > buffer.size - info.offset)
            throw WireError("an acceleration structure does not fit its buffer");
        if (buffer.address == 0)
            throw Unavailable("its buffer has no address");
        info.createFlags &= ~VK_ACCELERATION_STRUCTURE_CREATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT_KHR;
        info.deviceAddress = 0;
    }
}

std::uint64_t Objects::make(const Definition& definition, bool resumed) {
    if (!definition.whyMissing.empty() || definition.call.empty())
        throw Unavailable(definition.whyMissing.empty() ? "a replay has none of its kind"
                                                        : definition.whyMissing);
    const StoredCall call = ownCall(definition.call);
    const Command& command = call.command();
    Arena arena;
    auto* arguments = static_cast<std::uint8_t*>(translate(call, arena, VK_NULL_HANDLE, resumed));
    if (call.is(args::SfDefineSet::entry) && definition.key.kind == VK_OBJECT_TYPE_DESCRIPTOR_SET)
        return makeSet(*reinterpret_cast<args::SfDefineSet*>(arguments), definition.key);

    const auto members = command.type->members;
    const auto made =
        std::ranges::find_if(members, [](auto& one) { return one.has(Member::Output); });
    if (!command.has(Trait::Creates) || made == members.end() ||
        members.back().type != &typeOf_VkResult || made->type->tag != definition.key.kind ||
        (made->length != nullptr && made->length(arguments) != 1))
        throw WireError(definition.key.name() + " is made by a call that makes no such thing");
    adjust(definition, command, arguments, arena);
    player::reportActivity(command.name);
    const player::LongWork compiling(std::chrono::minutes(command.cost == Cost::Compile ? 5 : 0));
    invoke(call, arguments);
    if (const auto result = protocol::calls::valueAt<VkResult>(arguments + members.back().offset);
        result != VK_SUCCESS)
        throw Unavailable(DriverError(result, command.name).what());
    const std::uint64_t handle =
        *protocol::calls::valueAt<const std::uint64_t*>(arguments + made->offset);
    if (call.is(args::CreateAccelerationStructureKHR::entry))
        checkStructure(definition, handle);
    return handle;
}

// Each has a pool of its own, which is then always large enough.
std::uint64_t Objects::makeSet(const args::SfDefineSet& set, Key key) {
    const SetRoom room(key, m_catalog);
    const VkDescriptorPoolInlineUniformBlockCreateInfo blocks{
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO, nullptr,
        room.inlineBlocks};
    const VkDescriptorPoolCreateInfo poolInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                              room.inlineBlocks != 0 ? &blocks : nullptr,
                                              room.flags,
                                              1,
                                              std::uint32_t(room.sizes.size()),
                                              room.sizes.data()};
    VkDescriptorPool pool = VK_NULL_HANDLE;
    check(m_gpu.call.CreateDescriptorPool(m_gpu.handle, &poolInfo, nullptr, &pool),
          "vkCreateDescriptorPool");
    const VkDescriptorSetVariableDescriptorCountAllocateInfo variable{
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO, nullptr, 1,
        &set.variableCount};
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           set.variableCount != 0 ? &variable : nullptr, pool, 1,
                                           &set.layout};
    VkDescriptorSet made = VK_NULL_HANDLE;
    check(m_gpu.call.AllocateDescriptorSets(m_gpu.handle, &info, &made),
          "vkAllocateDescriptorSets");
    for (VkWriteDescriptorSet& write : listOf(changeable(set.pWrites), set.writeCount))
        write.dstSet = made;
    m_gpu.call.UpdateDescriptorSets(m_gpu.handle, set.writeCount, set.pWrites, 0, nullptr);
    return wordOf(made);
}

} // namespace stillframe::vk
