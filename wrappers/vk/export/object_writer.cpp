#include "wrappers/vk/export/object_writer.h"

#include "base/c_text.h"
#include "wrappers/vk/calls/formats.h"
#include "wrappers/vk/replay/adaptation.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

using player::StepId;

// As coarse as any system's pages, and any driver's rule for importing them.
constexpr std::uint64_t importedBytes = 64 << 10;

class AddressSearch : public Translator {
public:
    void decoded(const Type& type, void* structure) override {
        const auto shader = shaderIn(type, structure);
        found |= !shader.empty() && followsAddresses(shader);
    }

    bool found = false;
};

std::vector<const char*> replayedExtensions(const auto& info, bool onlyKnown) {
    std::vector<const char*> names;
    for (const char* name : listOf(info.ppEnabledExtensionNames, info.enabledExtensionCount))
        if (const Extension* known = findExtension(name);
            known != nullptr ? known->replayed : !onlyKnown)
            names.push_back(name);
    return names;
}

void setExtensions(auto& info, const std::vector<const char*>& names) {
    info.enabledLayerCount = 0;
    info.enabledExtensionCount = std::uint32_t(names.size());
    info.ppEnabledExtensionNames = names.data();
}

template <class Structure>
void putFirst(auto& info, Structure link, Arena& arena) {
    link.pNext = changeable(info.pNext);
    info.pNext = arena.copyOf(&link);
}

} // namespace

ObjectWriter::ObjectWriter(const Draft& draft, const player::Selection& selection, CallCoder& coder,
                           player::CProject& out)
    : m_draft(draft), m_catalog(draft.file().catalog()), m_coder(coder), m_out(out) {
    AddressSearch search;
    bool hasOpaque = false;
    for (const auto& [key, step] : draft.objects()) {
        if (!selection.keeps(step))
            continue;
        m_keys[step] = key;
        hasOpaque |= m_catalog[key].replayAddress != 0;
        if (Arena arena; !m_catalog[key].call.empty())
            ownCall(m_catalog[key].call).decode(arena, search);
    }
    if (search.found)
        m_addresses = hasOpaque ? Addresses::Opaque : Addresses::Pointers;
}

bool ObjectWriter::hasAddress(const Definition& definition) const {
    return m_addresses != Addresses::Any && definition.address != 0;
}

void ObjectWriter::addAddressFeatures(VkDeviceCreateInfo& info,
                                      std::vector<const char*>& extensions) {
    for (const std::string_view name : extensions)
        if (name == VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME)
            m_askingAddress += "KHR";
    constexpr std::string_view hostMemory = VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME;
    if (m_addresses == Addresses::Pointers && std::ranges::count(extensions, hostMemory) == 0)
        extensions.push_back(hostMemory.data());
    const auto repeat = [&](const auto* features) {
        if (features != nullptr && m_addresses == Addresses::Opaque)
            changeable(features)->bufferDeviceAddressCaptureReplay = VK_TRUE;
    };
    repeat(findInChain<VkPhysicalDeviceVulkan12Features>(
        info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES));
    repeat(findInChain<VkPhysicalDeviceBufferDeviceAddressFeatures>(
        info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES));
}

void ObjectWriter::writeDevice() {
    const Definition* instance = m_draft.file().only(VK_OBJECT_TYPE_INSTANCE);
    const Definition* device = m_draft.file().only(VK_OBJECT_TYPE_DEVICE);
    if (instance == nullptr || device == nullptr)
        throw std::runtime_error("the frame submitted nothing to a queue, so there is nothing to "
                                 "export. Capture a later frame.");
    m_out.beginFunction("open_device");
    const StoredCall first = ownCall(instance->call);
    first.as<args::CreateInstance>(m_coder.arena());
    auto* making = static_cast<args::CreateInstance*>(m_coder.decode(first));
    VkInstanceCreateInfo& ofInstance = *changeable(making->pCreateInfo);
    VkApplicationInfo program = ofInstance.pApplicationInfo != nullptr
                                    ? *ofInstance.pApplicationInfo
                                    : VkApplicationInfo{VK_STRUCTURE_TYPE_APPLICATION_INFO};
    program.pNext = ofInstance.pNext = nullptr;
    program.apiVersion = std::max(program.apiVersion, VK_API_VERSION_1_1);
    ofInstance.pApplicationInfo = &program;
    std::vector<const char*> extensions = replayedExtensions(ofInstance, true);
    setExtensions(ofInstance, extensions);
    const std::string& renderer = m_draft.file().info().renderer;
    m_out.add(fmt::format("make_instance({}, {});", m_coder.codeOf(first, making, "pCreateInfo"),
                          base::cString(renderer.substr(0, renderer.find(" (")))));

    const StoredCall second = ownCall(device->call);
    second.as<args::CreateDevice>(m_coder.arena());
    auto* arguments = static_cast<args::CreateDevice*>(m_coder.decode(second));
    VkDeviceCreateInfo& info = *changeable(arguments->pCreateInfo);
    if (const auto* features = std::exchange(info.pEnabledFeatures, nullptr))
        putFirst(info,
                 VkPhysicalDeviceFeatures2{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, nullptr,
                                           *features},
                 m_coder.arena());
    extensions = replayedExtensions(info, false);
    addAddressFeatures(info, extensions);
    setExtensions(info, extensions);
    info.queueCreateInfoCount = 0;
    std::string sizes;
    for (const auto* link = static_cast<const VkBaseInStructure*>(info.pNext); link != nullptr;
         link = link->pNext) {
        const Type& type = *chainType.chained(link->sType);
        const bool hasFeatures = (type.marks & TypeMark::Features) != 0 ||
                                 link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
        sizes += hasFeatures ? fmt::format("sizeof({}), ", type.name) : "0, ";
    }
    m_out.add(fmt::format("make_device({}, (size_t[]){{{}0}});",
                          m_coder.codeOf(second, arguments, "pCreateInfo"), sizes));
}

void ObjectWriter::makeBuffer(const Definition& definition, VkBufferCreateInfo& info) {
    if (!hasAddress(definition))
        return;
    addUsage(info, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    if (m_addresses == Addresses::Pointers)
        return putFirst(info,
                        VkExternalMemoryBufferCreateInfo{
                            VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, nullptr,
                            VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT},
                        m_coder.arena());
    info.flags = VK_BUFFER_CREATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT;
    putFirst(info,
             VkBufferOpaqueCaptureAddressCreateInfo{
                 VK_STRUCTURE_TYPE_BUFFER_OPAQUE_CAPTURE_ADDRESS_CREATE_INFO, nullptr,
                 definition.replayAddress},
             m_coder.arena());
}

void ObjectWriter::makeSet(Key key, const StoredCall& call, void* arguments) {
    const SetRoom room(key, m_catalog);
    auto& set = *static_cast<args::SfDefineSet*>(arguments);
    std::vector<std::string> sizes;
    sizes.reserve(room.sizes.size());
    for (const auto& [type, count] : room.sizes)
        sizes.push_back(
            fmt::format("{{{}, {}}}", constantName(typeOf_VkDescriptorType, type), count));
    m_out.add(fmt::format("{} = make_set({}, {}, {}, {}, {}, (VkDescriptorPoolSize[]){{{}}});",
                          m_coder.nameOf(key), m_coder.codeOf(call, arguments, "layout"),
                          set.variableCount, room.inlineBlocks,
                          constantName(typeOf_VkDescriptorPoolCreateFlags, room.flags),
                          sizes.size(), fmt::join(sizes, ", ")));
    for (VkWriteDescriptorSet& write : listOf(changeable(set.pWrites), set.writeCount))
        write.dstSet = handleOf<VkDescriptorSet>(key.number);
    if (set.writeCount != 0)
        m_out.add(fmt::format("vkUpdateDescriptorSets(device, {}, {}, 0, NULL);", set.writeCount,
                              m_coder.codeOf(call, arguments, "pWrites")));
}

// After whatever it is made from. False if it cannot be.
bool ObjectWriter::make(StepId step) {
    const Key key = m_keys.at(step);
    // The program has its own of these.
    constexpr std::array own{VK_OBJECT_TYPE_INSTANCE,  VK_OBJECT_TYPE_PHYSICAL_DEVICE,
                             VK_OBJECT_TYPE_DEVICE,    VK_OBJECT_TYPE_DEVICE_MEMORY,
                             VK_OBJECT_TYPE_QUEUE,     VK_OBJECT_TYPE_COMMAND_BUFFER,
                             VK_OBJECT_TYPE_QUERY_POOL};
    if (!m_seen.insert(step).second || std::ranges::count(own, key.kind) != 0)
        return !lacks(step);
    const Definition& definition = m_catalog[key];
    std::string why = definition.whyMissing;
    if (key.kind == VK_OBJECT_TYPE_ACCELERATION_STRUCTURE_KHR)
        why = "it holds what only the capture's own driver can read";
    if (definition.call.empty() && why.empty())
        why = "a capture has none of its kind";
    if (!why.empty())
        m_out.omit(fmt::format("{}, and the draws that need it: {}.", key.name(), why));
    if (!why.empty() || !std::ranges::all_of(m_draft.list().steps[step].needs,
                                             [&](StepId needed) { return make(needed); })) {
        m_lacking.insert(step);
        return false;
    }
    const StoredCall call = ownCall(definition.call);
    void* arguments = m_coder.decode(call, key);
    if (call.is(args::CreateBuffer::entry))
        makeBuffer(definition,
                   *changeable(static_cast<args::CreateBuffer*>(arguments)->pCreateInfo));
    if (call.is(args::SfDefineSet::entry))
        makeSet(key, call, arguments);
    else if (call.command().has(Trait::Creates))
        m_out.add(fmt::format("check({});", m_coder.codeOf(call, arguments)));
    else
        throw protocol::WireError(key.name() + " is made by a call that makes no such thing");
    m_out.mayPart();
    return true;
}

// They lie in one allocation: all at their old offsets, or one by itself.
void ObjectWriter::place(const std::vector<const Definition*>& all) {
    const Definition* memory =
        all[0]->memory != 0 ? &m_catalog[{VK_OBJECT_TYPE_DEVICE_MEMORY, all[0]->memory}] : nullptr;
    const auto addressed =
        std::ranges::find_if(all, [&](const Definition* one) { return hasAddress(*one); });
    const bool repeats = addressed != all.end() && memory != nullptr;
    const std::uint64_t address = repeats ? (*addressed)->address - (*addressed)->offset : 0;
    const std::uint64_t start = m_addresses == Addresses::Pointers ? address % importedBytes : 0;
    std::uint64_t size = repeats ? memory->size : 0;
    std::vector<std::string> items;
    bool needsAddresses = repeats;
    for (const Definition* one : all) {
        const bool isBuffer = one->key.kind == VK_OBJECT_TYPE_BUFFER;
        needsAddresses |= isBuffer && (usageOf(m_catalog.buffer(one->key)) &
                                       VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0;
        items.push_back(fmt::format(
            "{{.{} = {}{}}}", isBuffer ? "buffer" : "image", m_coder.nameOf(one->key),
            all.size() > 1 || repeats ? fmt::format(", .offset = {}", start + one->offset) : ""));
    }
    std::string more = "NULL";
    if (repeats && m_addresses == Addresses::Opaque) {
        more = fmt::format(
            "&(VkMemoryOpaqueCaptureAddressAllocateInfo){{"
            "VK_STRUCTURE_TYPE_MEMORY_OPAQUE_CAPTURE_ADDRESS_ALLOCATE_INFO, NULL, {:#x}}}",
            memory->replayAddress);
    } else if (repeats) {
        size = (start + size + importedBytes - 1) / importedBytes * importedBytes;
        more = fmt::format(
            "&(VkImportMemoryHostPointerInfoEXT){{VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_"
            "INFO_EXT, "
            "NULL, VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT, pages_at({:#x}, {})}}",
            address - start, size);
    }
    if (needsAddresses)
        more = fmt::format(
            "&(VkMemoryAllocateFlagsInfo){{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, {}, "
            "VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT{}}}",
            more,
            repeats && m_addresses == Addresses::Opaque
                ? " | VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT"
                : "");
    const VkMemoryPropertyFlags flags =
        memory != nullptr ? memory->memoryFlags & ~VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT
                          : VkMemoryPropertyFlags(VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    m_out.add(fmt::format("place({}, {}, {}, {}, (Placed[]){{{}}});",
                          constantName(typeOf_VkMemoryPropertyFlags, flags), more, size, all.size(),
                          fmt::join(items, ", ")));
    for (const Definition* one : all) {
        if (one->key.kind == VK_OBJECT_TYPE_IMAGE)
            m_out.add(fmt::format("make_general({}, {});", m_coder.nameOf(one->key),
                                  constantName(typeOf_VkImageAspectFlags,
                                               aspectMaskOf(m_catalog.image(one->key).format))));
        else if (hasAddress(*one))
            m_out.add(fmt::format("require_address({}, {}, {:#x});", m_askingAddress,
                                  m_coder.nameOf(one->key), one->address));
    }
}

void ObjectWriter::writeResources() {
    m_out.beginFunction("make_resources");
    std::map<std::uint64_t, std::vector<const Definition*>> byMemory;
    std::vector<StepId> alone;
    for (const auto& [step, key] : m_keys) {
        const auto fate = m_draft.survey().resources.find(key);
        if (fate == m_draft.survey().resources.end())
            continue;
        const Definition& one = m_catalog[key];
        if (one.memory == 0 || (!fate->second.sharesMemory && !hasAddress(one)))
            alone.push_back(step);
        else if (make(step))
            byMemory[one.memory].push_back(&one);
    }
    // First, while their addresses are free.
    for (const auto& [memory, all] : byMemory)
        place(all);
    for (const StepId step : alone)
        if (make(step))
            place({&m_catalog[m_keys[step]]});
}

void ObjectWriter::writeOthers() {
    m_out.beginFunction("make_objects");
    for (const auto& [step, key] : m_keys)
        make(step);
}

} // namespace stillframe::vk
