// Hashes a part of a draw's target in the draw's own context, as the driver gives it. The player's
// thread.
#pragma once

#include "player/resources.h"
#include "wrappers/gl/backend/inspect/image_objects.h"

namespace stillframe::gl {

class ImageHasher {
public:
    explicit ImageHasher(Replayer& replayer) : m_replayer(replayer) {}

    // Empty if it cannot be reached in this way.
    std::optional<std::uint64_t> hash(const ImageObject& object, const player::Subresource& image,
                                      Aspect aspect, const player::Box& part);

private:
    // To that address, or to that offset in the pack buffer.
    using Read = std::function<void(void* into)>;
    struct Tools {
        GLuint program = 0;
        GLuint words = 0;
        GLuint sum = 0; // or else a driver may move the words to the host's memory
        std::size_t room = 0;
    };

    bool canRunShader(std::size_t bytes) const;
    std::optional<std::uint64_t> onGpu(std::size_t bytes, const Read& read);
    std::optional<std::uint64_t> hash(std::size_t bytes, const Read& read);

    Replayer& m_replayer;
    Bytes m_texels;
    std::map<std::uint32_t, Tools> m_tools; // by share group
};

} // namespace stillframe::gl
