// Writes the objects that exist at the start of a frame as the calls that make them. On the
// thread of the context that first needs them.
#pragma once

#include "wrappers/gl/state/blitter.h"
#include "wrappers/gl/tracking/context.h"

#include <functional>

namespace stillframe::gl {

using Warn = std::function<void(const std::string&)>;

// The calls of the objects blocks, sent on as they grow so that little is held at a time.
class Snapshot : public CallBuffer {
public:
    Snapshot(std::function<void(ByteView)> send, Warn warnings)
        : warn(std::move(warnings)), m_send(std::move(send)) {}

    void section(std::uint32_t scope, NameClass nameClass, GLuint name, SectionPart part) {
        sendIfLarge();
        add(Id::sfSection, scope, nameClass, name, part);
    }
    void sendIfLarge() {
        if (size() >= slabBytes / 4)
            send();
    }
    void send() {
        if (size() != 0)
            m_send(bytes());
        clear();
    }

    static constexpr std::size_t slabBytes = 8U << 20;
    Warn warn;

private:
    std::function<void(ByteView)> m_send;
};

// A buffer that the program has mapped.
struct Mapping {
    GLuint buffer = 0;
    const std::uint8_t* memory = nullptr;
    GLint64 offset = 0;
    GLint64 length = 0;
    GLbitfield access = 0;
};

// Of the buffer bound to GL_ARRAY_BUFFER; empty if it is not mapped.
std::optional<Mapping> readMapping(const Features& features, GLuint buffer);

// These need a helper context of the group to be current; `owner` has the features of the context
// that the calls are for.
struct SharedSource {
    ShareGroup& group;
    const Features& owner;
    Blitter& blitter;
    const Features& features() const { return blitter.features(); }
};

// Objects that are large, and add up to much, are worth reading only if the frame uses them.
constexpr GLint64 largeBytes = 64 << 10;
constexpr GLint64 muchBytes = 32 << 20;
using BufferSizes = std::map<GLuint, GLint64>;
struct TextureOutline {
    GLenum target = 0;
    Bytes calls; // all that makes it, but for its pixels
};
using TextureOutlines = std::map<GLuint, TextureOutline>;
BufferSizes findLargeBuffers(const SharedSource& source);
TextureOutlines findLargeTextures(const SharedSource& source);

// An `unread` buffer gets no contents, and an `unread` texture only its name.
std::vector<Mapping> writeBuffers(Snapshot& out, const SharedSource& source,
                                  const BufferSizes& unread);
void writeTextures(Snapshot& out, const SharedSource& source, const TextureOutlines& unread);
void writeRenderbuffers(Snapshot& out, const SharedSource& source);
void writeSamplers(Snapshot& out, const SharedSource& source);
void writePrograms(Snapshot& out, const SharedSource& source);
void writeAssemblyPrograms(Snapshot& out, const SharedSource& source);
void writeLists(Snapshot& out, const SharedSource& source);
// The helper's own surface. `buffer` is GL_BACK or GL_FRONT.
SurfaceLayout describeSurface(const Features& features, std::uint32_t id, Size size, GLenum buffer);
void writeSurface(CallBuffer& out, Blitter& blitter, const SurfaceLayout& surface, GLenum buffer);

// These need the program's context itself, and leave it as it was.
void writeDefaultTextures(Snapshot& out, Context& context);
void writeLateTexture(Snapshot& out, const Features& features, std::uint32_t group, GLenum target,
                      GLuint name);
void writeContainers(Snapshot& out, Context& context);
// Around a glLinkProgram that worked: what makes the player's program match this one.
void writeAttributeLocations(CallBuffer& out, GLuint program);
void writeProgramResources(CallBuffer& out, const Features& features, GLuint program);

// Shared by the above.
void writeBufferContents(Snapshot& out, const Features& features, GLuint buffer, GLint64 size);
void writeLabel(CallBuffer& out, const Features& features, GLenum identifier, GLuint name);
// Each aspect and sample of an image, as sfPaint calls. False if any could not be read.
bool writePaints(CallBuffer& out, Blitter& blitter, NameClass nameClass, GLuint object,
                 const ImageRef& image, const ImageFormat& format, Aspect aspect);

} // namespace stillframe::gl
