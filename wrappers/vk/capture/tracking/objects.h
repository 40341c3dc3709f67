// What Vulkan cannot be asked later about a program's objects. Unless it says otherwise, all is
// used under the lock of the objects' Device.
#pragma once

#include "wrappers/vk/calls/formats.h"
#include "wrappers/vk/calls/passes.h"
#include "wrappers/vk/calls/stored_call.h"

#include <atomic>
#include <deque>
#include <mutex>
#include <unordered_set>

namespace stillframe::vk {

struct Object {
    virtual ~Object() = default;

    Key key;
    std::uint64_t handle = 0;
    std::uint64_t serial = 0; // rises with each object of its device
    int copies = 1;           // a driver may give one handle for objects that are alike
    bool alive = true;
    std::string label;
    Bytes call;                                 // that made it, with numbers for handles
    std::vector<std::shared_ptr<Object>> needs; // which the program may well have destroyed
    std::string whyMissing;
    std::string warning;
    std::uint32_t edition = 0; // rises when its definition changes
};

struct Memory : Object {
    std::uint64_t size = 0;
    VkMemoryPropertyFlags flags = 0;
    std::uint64_t replayAddress = 0;
    bool shared = false; // with another process or API
    // The part that the program can write.
    const std::uint8_t* mapped = nullptr;
    std::uint64_t mappedOffset = 0;
    std::uint64_t mappedSize = 0;
    bool imported = false; // from the program's own memory, and so mapped for good
};

struct Resource : Object {
    std::shared_ptr<Memory> memory;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    bool sparse = false;
    std::string whyUnreadable;
};

struct Buffer : Resource {
    std::uint64_t address = 0;
    std::uint64_t replayAddress = 0;
    bool holdsStructures = false; // it may, and has an address for that
};

struct AccelerationStructure : Object {
    std::uint64_t address = 0;
};

struct RayPipeline : Object {
    Bytes groupHandles;
};

struct Image : Resource {
    std::array<VkImageLayout, 2>& layoutsAt(std::uint32_t mip, std::uint32_t layer) {
        return layouts[std::size_t(mip) * form.layers + layer];
    }

    ImageForm form;
    bool linear = false;
    bool copiable = false;
    bool ofSwapchain = false;
    std::uint32_t hostCopies = 0; // how often one has written it
    // Of the depth or colour and of the stencil, once all that is ready to run has run.
    std::vector<std::array<VkImageLayout, 2>> layouts;
};

struct ImageView : Object {
    std::shared_ptr<Image> image;
    VkImageSubresourceRange range{};
};

struct Framebuffer : Object {
    std::vector<std::shared_ptr<ImageView>> views;
};

struct RenderPass : Object {
    Pass outline;
};

struct Swapchain : Object {
    Bytes imageCall; // that would make an image like its own
    VkImageCreateInfo imageInfo{};
    bool readable = false;
    std::uint64_t surface = 0;
    std::vector<std::shared_ptr<Image>> images;
};

// Its members go with it.
struct Pool : Object {
    std::unordered_set<std::uint64_t> members;
};

struct SetLayout : Object {
    struct Binding {
        std::uint32_t number;
        VkDescriptorType type;
        std::uint32_t count; // of bytes, for an inline block
        bool hasSamplers;    // of its own
        bool variable;
        std::uint32_t first; // in a set's descriptors, or in its bytes
    };

    std::vector<Binding> bindings; // by their numbers
};

struct DescriptorSet : Object {
    // With the driver's handles, which may be of objects that are gone.
    struct Descriptor {
        std::uint64_t resource = 0;
        std::uint64_t sampler = 0; // or a buffer's offset
        std::uint64_t range = 0;   // or an image's layout
        std::uint64_t serial = 0;  // no later object can be meant; 0 if it was never written
        VkDescriptorType type{};
    };

    std::shared_ptr<SetLayout> layout;
    std::shared_ptr<Pool> pool;
    std::uint32_t variableCount = 0;
    std::vector<Descriptor> descriptors; // up to the last that was written
    Bytes inlineBytes;
    // A capture holds each state of a set as an object of its own.
    bool isNumbered = false;
};

// What vkGetDescriptorEXT was asked. Its call is an sfDescriptor.
struct LooseDescriptor : Object {
    std::array<std::uint64_t, 5> asked{};
};

struct UpdateTemplate : Object {
    std::vector<VkDescriptorUpdateTemplateEntry> entries;
    VkPipelineBindPoint bindPoint{};
};

// The program keeps its threads from recording one at the same time, so that takes no lock.
struct CommandBuffer : Object {
    void reset() {
        log.clear();
        layoutChanges.clear();
        pipelineLayouts.clear();
        lastLayout = 0;
        draws = 0;
    }
    [[gnu::always_inline]] bool holds(std::uint64_t layout) {
        if (lastLayout == layout)
            return true;
        for (std::size_t at = pipelineLayouts.size(); at-- > 0;) {
            if (pipelineLayouts[at]->handle == layout) {
                lastLayout = layout;
                return true;
            }
        }
        return false;
    }

    std::shared_ptr<Pool> pool;
    bool secondary = false;
    Output log; // with the driver's handles
    std::vector<std::size_t> layoutChanges;
    // These alone may be destroyed before it is submitted.
    std::vector<std::shared_ptr<Object>> pipelineLayouts;
    std::uint64_t lastLayout = 0; // of those
    std::uint32_t draws = 0;
    bool wantsCallStacks = false;
};

struct QueryPool : Object {
    std::uint32_t values = 1; // of each query
};

struct Semaphore : Object {
    bool timeline = false;
    std::uint64_t promised = 0; // by work that waits for nothing more
};

// One VkSubmitInfo.
struct Batch {
    using Step = std::pair<std::shared_ptr<Semaphore>, std::uint64_t>;

    std::vector<Step> waits; // of timelines
    std::vector<Step> signals;
    std::vector<VkSemaphore> binaryWaits;
    std::vector<std::shared_ptr<CommandBuffer>> commands;
};

struct Queue : Object {
    std::uint32_t family = 0;
    // Held for each use of the queue, since the layer uses it too. It comes after the device's.
    std::timed_mutex inUse;
    std::deque<Batch> waiting;     // for a signal that nobody has asked for yet
    std::atomic<bool> busy = true; // it may have work that the layer has not waited for
};

} // namespace stillframe::vk
