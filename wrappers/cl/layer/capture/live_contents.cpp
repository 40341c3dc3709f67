#include "wrappers/cl/layer/capture/live_contents.h"

#include "wrappers/cl/layer/capture/pixels.h"
#include "wrappers/cl/layer/capture/reading.h"
#include "wrappers/cl/layer/trace/journal.h"

#include <fmt/core.h>
#include <strings.h>

namespace stillframe::cl {
namespace {

// Keeps the object alive, whatever the program does meanwhile. SVM has no count, so its freeing
// waits for the lock instead.
class Borrowed {
public:
    explicit Borrowed(const std::string& name) {
        const std::lock_guard lock(objects.mutex);
        const auto search = [&](const auto& entries) {
            for (const auto& [handle, memory] : entries) {
                if (memory->references > 0 &&
                    ::strcasecmp(objectName(memory->kind, memory->number).c_str(), name.c_str()) ==
                        0)
                    m_memory = memory;
            }
        };
        search(objects.memory.entries());
        search(objects.svm);
        if (!m_memory || m_memory->kind == Kind::Pipe)
            throw std::invalid_argument("the program has no buffer or image '" + name +
                                        "' now. LOG/Objects.xml lists those that it has.");
        if (m_memory->kind != Kind::Svm)
            driver.clRetainMemObject(fromWord<cl_mem>(m_memory->handle));
    }
    Borrowed(const Borrowed&) = delete;
    Borrowed& operator=(const Borrowed&) = delete;
    ~Borrowed() {
        if (m_memory->kind != Kind::Svm)
            driver.clReleaseMemObject(fromWord<cl_mem>(m_memory->handle));
    }

    const Memory& memory() const { return *m_memory; }

private:
    std::lock_guard<std::mutex> m_svmStays{objects.freeingSvm};
    std::shared_ptr<Memory> m_memory;
};

} // namespace

protocol::BufferData readLiveBytes(const protocol::GetBufferData& request) {
    const Borrowed borrowed(request.resource);
    const Memory& memory = borrowed.memory();
    protocol::BufferData data{objectName(memory.kind, memory.number), memory.size};
    if (request.offset >= memory.size)
        throw std::invalid_argument(
            fmt::format("{} has {} bytes. Give a lower offset.", data.resource, memory.size));
    if (const std::uint64_t size = std::min(request.size, memory.size - request.offset); size > 0)
        data.bytes = readNow(memory, {request.offset, request.offset + size});
    return data;
}

protocol::Texels readLiveImage(const protocol::GetTexels& request) {
    const Borrowed borrowed(request.resource);
    const Memory& memory = borrowed.memory();
    if (!memory.image)
        throw std::invalid_argument(request.resource +
                                    " is not an image. Read it with Buffer.xml.");
    const ImageShape& shape = *memory.image;
    const std::uint64_t layer = request.layer.value_or(0);
    if (layer >= shape.depth * shape.layers)
        throw std::invalid_argument(fmt::format("{} has no layer {}. Give a number from 0 to {}.",
                                                request.resource, layer,
                                                shape.depth * shape.layers - 1));
    const std::uint64_t layerBytes = shape.pixelBytes * shape.width * shape.height;
    return {.resource = objectName(memory.kind, memory.number),
            .format = constantName(shape.channelOrder) + ' ' + constantName(shape.channelType),
            .layer = std::uint32_t(layer),
            .width = std::uint32_t(shape.width),
            .height = std::uint32_t(shape.height),
            .image = decodePixels(shape,
                                  readNow(memory, {layer * layerBytes, (layer + 1) * layerBytes}))};
}

} // namespace stillframe::cl
