#include "wrappers/vk/capture/definitions.h"

#include "wrappers/vk/capture/tracking/descriptors.h"
#include "wrappers/vk/capture/tracking/loose_descriptors.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

// The rest, such as shaders, say nothing of what a call uses.
bool leadsToResources(std::uint32_t kind) {
    constexpr std::array kinds{VK_OBJECT_TYPE_IMAGE_VIEW, VK_OBJECT_TYPE_BUFFER_VIEW,
                               VK_OBJECT_TYPE_FRAMEBUFFER, VK_OBJECT_TYPE_RENDER_PASS,
                               VK_OBJECT_TYPE_DESCRIPTOR_SET};
    return std::ranges::count(kinds, kind) != 0;
}

class Defining : public Translator {
public:
    Defining(Definitions& definitions, const Device& device, std::shared_ptr<Object> layout)
        : m_definitions(definitions), m_device(device), m_layout(std::move(layout)) {}

    std::uint64_t value(const Member& member, std::uint64_t value) override {
        if (member.type->kind != protocol::calls::Kind::Handle)
            return value;
        const auto kind = VkObjectType(member.type->tag);
        const std::shared_ptr<Object> object =
            kind == VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT ? m_layout : m_device.find(kind, value);
        return object ? m_definitions.define(m_device, object) : 0;
    }

private:
    Definitions& m_definitions;
    const Device& m_device;
    std::shared_ptr<Object> m_layout;
};

} // namespace

void Definitions::defineDevice(const Device& device) {
    m_unsent = device.definitions;
    warnings.insert(device.warnings.begin(), device.warnings.end());
}

Definition Definitions::definitionOf(const Device& device, Object& object) {
    for (const std::shared_ptr<Object>& needed : object.needs)
        define(device, needed);
    Definition definition{object.key, object.label, object.call, object.whyMissing};
    if (const auto* set = dynamic_cast<const DescriptorSet*>(&object)) {
        Arena arena;
        const args::SfDefineSet contents = contentsOf(device, *set, arena, definition.whyMissing);
        Defining defining(*this, device, set->layout);
        Output call;
        writeCall(call, contents.entry, &contents, {&defining});
        definition.call = call.copy();
    } else if (const auto* memory = dynamic_cast<const Memory*>(&object)) {
        definition.size = memory->size;
        definition.memoryFlags = memory->flags;
        definition.replayAddress = memory->replayAddress;
        if (memory->shared)
            doubts.insert("The frame uses memory that comes from another process or API. What that "
                          "writes to it within the frame is not captured.");
    } else if (const auto* resource = dynamic_cast<const Resource*>(&object)) {
        definition.memory = resource->memory ? define(device, resource->memory) : 0;
        definition.offset = resource->offset;
        definition.size = resource->size;
        if (resource->sparse)
            doubts.insert("The frame uses sparse resources. In the replay all their pages are "
                          "resident, and none is shared.");
    }
    if (const auto* buffer = dynamic_cast<const Buffer*>(&object)) {
        definition.address = buffer->address;
        definition.replayAddress = buffer->replayAddress;
    }
    if (const auto* structure = dynamic_cast<const AccelerationStructure*>(&object))
        definition.address = structure->address;
    if (const auto* pipeline = dynamic_cast<const RayPipeline*>(&object))
        definition.groupHandles = pipeline->groupHandles;
    return definition;
}

std::uint64_t Definitions::define(const Device& device, const std::shared_ptr<Object>& object) {
    if (object->key.kind == VK_OBJECT_TYPE_DESCRIPTOR_SET &&
        !std::exchange(static_cast<DescriptorSet&>(*object).isNumbered, true))
        object->key.number = Device::newNumber(object->key.kind);
    const auto [entry, isNew] = m_defined.try_emplace(object->key, object, object->edition);
    if (!isNew && std::exchange(entry->second.second, object->edition) == object->edition)
        return object->key.number;
    Definition definition = definitionOf(device, *object);
    if (!definition.whyMissing.empty())
        warnings.insert(fmt::format("What uses {} is not replayed: {}.", object->key.name(),
                                    definition.whyMissing));
    if (!object->warning.empty())
        warnings.insert(object->warning);
    if (leadsToResources(object->key.kind))
        m_catalog.add(definition);
    m_unsent.push_back(std::move(definition));
    return object->key.number;
}

void Definitions::defineChanged(const Device& device) {
    std::vector<std::shared_ptr<Object>> changed;
    for (const auto& [key, defined] : m_defined)
        if (key.kind != VK_OBJECT_TYPE_DESCRIPTOR_SET && defined.first->edition != defined.second)
            changed.push_back(defined.first);
    for (const std::shared_ptr<Object>& object : changed)
        define(device, object);
}

void Definitions::noteUncaptured(const Command& command) {
    warnings.insert(fmt::format("{} is not captured, and so not replayed.", command.name));
}

std::vector<Use> Definitions::defineLoose(const Device& device, Output& calls) {
    std::vector<Use> uses;
    for (const std::shared_ptr<LooseDescriptor>& one : liveDescriptors(device)) {
        if (one->serial > m_lastLoose) {
            m_lastLoose = one->serial;
            for (const std::shared_ptr<Object>& needed : one->needs)
                define(device, needed);
            calls.append(one->call.data(), one->call.size());
        }
        Arena arena;
        if (const auto use = useOf(ownCall(one->call).as<args::SfDescriptor>(arena), m_catalog))
            uses.push_back(*use);
    }
    return uses;
}

void Definitions::send() {
    if (!m_unsent.empty())
        m_take.send(Block::definitions, protocol::encode(std::exchange(m_unsent, {})));
}

std::shared_ptr<Resource> Definitions::resource(Key key) const {
    return std::static_pointer_cast<Resource>(m_defined.at(key).first);
}

const std::vector<Use>& Definitions::usesOf(std::uint64_t set) {
    const auto [entry, isNew] = m_usesOfSets.try_emplace(set);
    if (isNew)
        entry->second = usesOfSet(set, m_catalog);
    return entry->second;
}

} // namespace stillframe::vk
