#include "wrappers/vk/capture/tracking/loose_descriptors.h"

#include "wrappers/vk/contents/pieces.h"

namespace stillframe::vk {
namespace {

bool lives(const Object& object) {
    return object.alive && std::ranges::all_of(object.needs, [](const auto& one) {
               // A view outlives its image only in name.
               return one->key.kind == VK_OBJECT_TYPE_SAMPLER ? one->alive : lives(*one);
           });
}

args::SfDescriptor plainFormOf(const VkDescriptorGetInfoEXT& info, ByteView bytes) {
    args::SfDescriptor plain{
        .type = info.type, .size = std::uint32_t(bytes.size()), .pData = bytes.data()};
    if (info.type == VK_DESCRIPTOR_TYPE_SAMPLER) {
        plain.sampler = *info.data.pSampler;
    } else if (takesTexels(info.type)) {
        if (const VkDescriptorAddressInfoEXT* texels = info.data.pUniformTexelBuffer)
            std::tie(plain.address, plain.range, plain.format) =
                std::tuple(texels->address, texels->range, texels->format);
    } else if (const VkDescriptorImageInfo* image = info.data.pSampledImage) {
        plain.view = image->imageView;
        if (takesSamplers(info.type))
            plain.sampler = image->sampler;
    }
    return plain;
}

void note(Device& device, const args::SfDescriptor& plain, std::uint64_t hash) {
    const std::array<std::uint64_t, 5> asked{wordOf(plain.sampler), wordOf(plain.view),
                                             plain.address, plain.range,
                                             std::uint32_t(plain.format)};
    const std::lock_guard lock(device.mutex);
    auto& all = device.looseDescriptors;
    std::shared_ptr<LooseDescriptor>& known = all[hash];
    if (known && known->asked == asked && lives(*known))
        return;
    known = std::make_shared<LooseDescriptor>();
    known->asked = asked;
    known->serial = ++device.serial;
    Numbering numbering(device, known.get());
    Output call;
    writeCall(call, plain.entry, &plain, {&numbering});
    known->call = call.copy();
    const auto holder = std::find_if(
        std::reverse_iterator(device.addressed.upper_bound(plain.address)), device.addressed.rend(),
        [&](const auto& one) { return plain.address - one.first < one.second->size; });
    if (holder != device.addressed.rend())
        known->needs.push_back(holder->second);
    if (all.size() > 2 * device.looseAfterSweep) {
        std::erase_if(all, [](const auto& one) { return !lives(*one.second); });
        device.looseAfterSweep = all.size();
    }
}

} // namespace

void getDescriptor(Device& device, args::GetDescriptorEXT& call, const std::function<void()>& run) {
    // The others hold only an address and a size, which a replay keeps.
    const VkDescriptorType type = call.pDescriptorInfo->type;
    if (!takesImages(type) && !takesTexels(type))
        return run();
    // The program's memory may be slow to read, and a driver may leave some of it as it was.
    Arena arena;
    const std::span bytes(static_cast<std::uint8_t*>(arena.take(call.dataSize)), call.dataSize);
    void* wanted = std::exchange(call.pDescriptor, bytes.data());
    run();
    call.pDescriptor = std::memcpy(wanted, bytes.data(), bytes.size());
    note(device, plainFormOf(*call.pDescriptorInfo, bytes), digestOf(bytes, type));
}

std::vector<std::shared_ptr<LooseDescriptor>> liveDescriptors(const Device& device) {
    std::vector<std::shared_ptr<LooseDescriptor>> all;
    for (const auto& [hash, descriptor] : device.looseDescriptors)
        if (lives(*descriptor))
            all.push_back(descriptor);
    std::ranges::sort(all, {}, &Object::serial);
    return all;
}

} // namespace stillframe::vk
