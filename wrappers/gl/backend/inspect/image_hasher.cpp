#include "wrappers/gl/backend/inspect/image_hasher.h"

#include "player/inspect/hash_shader.h"
#include "player/player_loop.h"
#include "wrappers/gl/backend/inspect/resource_ids.h"
#include "wrappers/gl/backend/inspect/scoped_storage.h"
#include "wrappers/gl/state/context_state.h"
#include "wrappers/gl/state/digests.h"
#include "wrappers/gl/state/pixel_store.h"

namespace stillframe::gl {
namespace {

using player::HashHeader;

// Whether reading the draw framebuffer would give that window or renderbuffer. It is bound so.
bool isReadFrom(const Device& device, const ImageObject& object, Aspect aspect) {
    constexpr std::array<GLenum, 3> points{GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT,
                                           GL_STENCIL_ATTACHMENT};
    const bool window = object.surface != 0;
    const GLenum point = window ? GL_BACK : points.at(std::size_t(aspect));
    if (window != (getInteger(GL_READ_FRAMEBUFFER_BINDING) == 0) ||
        (aspect == Aspect::Color && GLenum(getInteger(GL_READ_BUFFER)) != point))
        return false;
    if (window)
        return object.surface == device.place().readSurface;
    const Attachment attached = readAttachment(device.features(), GL_READ_FRAMEBUFFER, point);
    return attached.objectType == GL_RENDERBUFFER && attached.name == object.name;
}

} // namespace

bool ImageHasher::canRunShader(std::size_t bytes) const {
    const GLuint program = getInteger(GL_CURRENT_PROGRAM);
    // Neither a feedback nor a deleted program outlasts a change of program.
    return m_replayer.device().features().since(45, never) &&
           bytes + sizeof(HashHeader) <=
               query<GLint64>(glGetInteger64v, GL_MAX_SHADER_STORAGE_BLOCK_SIZE) + 0ULL &&
           getInteger(GL_TRANSFORM_FEEDBACK_ACTIVE) == GL_FALSE &&
           (program == 0 || query(glGetProgramiv, program, GL_DELETE_STATUS) == GL_FALSE);
}

ImageHasher::Tools& ImageHasher::toolsFor(std::size_t bytes) {
    const auto [entry, isNew] = m_tools.try_emplace(m_replayer.device().group());
    Tools& tools = entry->second;
    if (isNew) {
        tools.context = m_replayer.device().place().context;
        tools.program = buildProgram({{GL_COMPUTE_SHADER, player::hashShader}});
        glCreateBuffers(1, &tools.sums);
        glNamedBufferData(tools.sums, player::mostPendingHashes * sizeof HashHeader::sum, nullptr,
                          GL_STREAM_READ);
    }
    if (tools.room < bytes) {
        tools.room = bytes;
        glDeleteBuffers(1, &tools.words);
        glCreateBuffers(1, &tools.words);
        glNamedBufferStorage(tools.words, GLsizeiptr(sizeof(HashHeader) + bytes + 4), nullptr,
                             GL_DYNAMIC_STORAGE_BIT);
    }
    if (tools.pending.size() == player::mostPendingHashes)
        fetch(tools);
    return tools;
}

void ImageHasher::fetch(Tools& tools) {
    if (tools.pending.empty())
        return;
    const ScopedContext owner(m_replayer.device(), tools.context);
    std::vector<std::uint64_t> sums(tools.pending.size());
    glGetNamedBufferSubData(tools.sums, 0, std::ssize(bytesOf(sums)), sums.data());
    for (std::size_t at = 0; at < sums.size(); ++at)
        m_hashes[tools.pending[at]] += sums[at];
    tools.pending.clear();
}

std::vector<std::uint64_t> ImageHasher::take() {
    for (auto& [group, tools] : m_tools)
        fetch(tools);
    return std::exchange(m_hashes, {});
}

bool ImageHasher::startOnGpu(std::size_t bytes, const Read& read) {
    const Features& features = m_replayer.device().features();
    Tools& tools = toolsFor(bytes);
    const HashHeader header{.words = std::uint32_t((bytes + 3) / 4)};
    glNamedBufferSubData(tools.words, 0, sizeof header, &header);
    if (bytes % 4 != 0)
        glNamedBufferSubData(tools.words, GLintptr(sizeof header + bytes), 4, header.unused);
    {
        const ScopedBuffer into(GL_PIXEL_PACK_BUFFER, tools.words);
        read(fromWord<void*>(sizeof header));
    }
    CallBuffer before;
    before.add(Id::glUseProgram, getInteger(GL_CURRENT_PROGRAM));
    const bool failed = raisedError();
    writeSubroutines(before, features);
    clearErrors();

    glUseProgram(tools.program);
    {
        const ScopedStorage words(0, tools.words);
        glDispatchCompute(player::hashGroupsFor(header.words), 1, 1);
    }
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT | GL_PIXEL_BUFFER_BARRIER_BIT);
    glCopyNamedBufferSubData(tools.words, tools.sums, 0,
                             GLintptr(tools.pending.size() * sizeof header.sum), sizeof header.sum);
    const bool runs = !raisedError() && !failed && tools.program != 0;
    runOwnCalls(before);
    clearErrors();
    if (runs) {
        tools.pending.push_back(m_hashes.size());
        m_hashes.push_back(0);
    }
    return runs;
}

bool ImageHasher::start(std::size_t bytes, const Read& read) {
    player::reportActivity("reading an image");
    const PlainReading plain(m_replayer.device().features());
    clearErrors();
    if (bytes != 0 && player::hashesOnGpu(m_replayer.device().driver()) && canRunShader(bytes))
        return m_replayer.executor().unconditionally([&] { return startOnGpu(bytes, read); });
    m_texels.resize(std::max(m_texels.size(), bytes));
    if (bytes != 0)
        read(m_texels.data());
    if (raisedError())
        return false;
    m_hashes.push_back(digestOf(ByteView(m_texels).first(bytes)));
    return true;
}

bool ImageHasher::start(const ImageObject& object, const player::Subresource& image, Aspect aspect,
                        const player::Box& part) {
    const Features& features = m_replayer.device().features();
    const MipLevel* level = object.find(image.mip);
    // Old contexts have pixel maps, and ES cannot read all that it draws.
    if (level == nullptr || !features.since(30, never) || level->format.samples != 0 ||
        (features.legacy() && aspect == Aspect::Stencil))
        return false;
    const player::Box box =
        part.within(player::Box::of({level->format.size.width, level->format.size.height}));
    const player::Size size = box.empty() ? player::Size() : box.size();
    Transfer as = transferOf(aspect, level->pixelFormat);
    const std::size_t bytes = size.area() * as.pixelSize;
    bool started = false;
    if (object.surface != 0 || object.target == GL_RENDERBUFFER) {
        const ScopedFramebuffer reading(features, GL_READ_FRAMEBUFFER,
                                        getInteger(GL_DRAW_FRAMEBUFFER_BINDING));
        // A window has blue first, and swapping it with red would take most of the time.
        if (object.surface != 0 && as.format == GL_RGBA && as.type == GL_UNSIGNED_BYTE)
            as.format = GL_BGRA;
        if (isReadFrom(m_replayer.device(), object, aspect))
            started = start(bytes, [&](void* into) {
                glReadPixels(box.first.x, box.first.y, size.width, size.height, as.format, as.type,
                             into);
            });
    } else if (features.since(45, never) && object.target != GL_TEXTURE_1D_ARRAY) {
        glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
        started = start(bytes, [&](void* into) {
            glGetTextureSubImage(object.name, image.mip, box.first.x, box.first.y, image.layer,
                                 size.width, size.height, 1, as.format, as.type, GLsizei(bytes),
                                 into);
        });
    }
    // The same texels at another place are another picture.
    const std::array place{box.first.x, box.first.y, size.width, size.height};
    if (started && bytes != 0)
        m_hashes.back() += digestOf(bytesOf(place));
    return started;
}

} // namespace stillframe::gl
