// Hashes a part of a draw's target in the draw's own context, as the driver gives it. The player's
// thread.
#pragma once

#include "player/resources.h"
#include "wrappers/gl/backend/inspect/image_objects.h"

namespace stillframe::gl {

class ImageHasher {
public:
    explicit ImageHasher(Replayer& replayer) : m_replayer(replayer) {}

    // False if it cannot be reached in this way.
    bool start(const ImageObject& object, const player::Subresource& image, Aspect aspect,
               const player::Box& part);
    std::vector<std::uint64_t> take();

private:
    // To that address, or to that offset in the pack buffer.
    using Read = std::function<void(void* into)>;
    struct Tools {
        GLuint program = 0;
        GLuint words = 0;
        GLuint sums = 0; // apart, or else a driver may move the words to the host's memory
        std::size_t room = 0;
        std::uint32_t context = 0;
        std::vector<std::size_t> pending; // the place of each sum among the hashes
    };

    bool canRunShader(std::size_t bytes) const;
    Tools& toolsFor(std::size_t bytes);
    void fetch(Tools& tools);
    bool startOnGpu(std::size_t bytes, const Read& read);
    bool start(std::size_t bytes, const Read& read);

    Replayer& m_replayer;
    Bytes m_texels;
    std::vector<std::uint64_t> m_hashes;
    std::map<std::uint32_t, Tools> m_tools; // by share group
};

} // namespace stillframe::gl
