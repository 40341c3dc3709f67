// One take of a Vulkan program: what its queues are given, with each object and resource as that is
// first used. Used under the recordings' lock, and where a Reader is given, its device's.
#pragma once

#include "wrappers/vk/capture/batch_writer.h"
#include "wrappers/vk/capture/saved_resources.h"

namespace stillframe::vk {

// One layer of one mip.
struct Picture {
    std::shared_ptr<Image> image;
    std::uint32_t mip = 0;
    std::uint32_t layer = 0;
};

class Recording {
public:
    explicit Recording(std::shared_ptr<inject::Take> take);

    inject::Take& take() const { return *m_take; }

    // A call of the program's that is only listed. `pending` is its form until it returns.
    void callBegins(const Command& command, ByteView pending);
    void callEnded(ByteView call, const CallTime& time, const std::function<std::string()>& stack);

    // `waiting` has not come to run, but its queue can be used now and not later.
    void beforeRunning(Reader& reader, std::span<const ReadyBatch> ready,
                       std::span<const ReadyBatch> waiting);
    // Once all of that has run.
    void afterRunning(Reader& reader);
    void afterMapping(Reader& reader, const Memory& memory);
    void beforeUnmapping(const Memory& memory);

    // Before the present, after which the image is the window's. With none, the last one written.
    void readEnding(Reader& reader, std::shared_ptr<Image> presented);
    void endFrame();

private:
    bool isOurs(const Device& device);
    std::vector<Use> usesOf(BatchWriter& batches, const Device& device);
    void save(Reader& reader, const std::vector<Use>& uses);
    void notePicture(const Use& use);
    void sendSome(bool all = false);

    std::shared_ptr<inject::Take> m_take;
    protocol::CaptureInfo m_info;
    std::uint64_t m_device = 0; // the number of the one that it records
    Output m_calls;
    Definitions m_definitions;
    SavedResources m_saved;
    std::set<std::string> m_doubted;
    std::uint32_t m_draws = 0;
    std::vector<QueryCopy> m_queryCopies; // those that have not been read
    std::uint32_t m_queryCopiesRead = 0;
    Picture m_lastWritten;
    Picture m_shown;
    std::optional<protocol::Image> m_picture;
};

} // namespace stillframe::vk
