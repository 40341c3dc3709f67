#include "wrappers/gl/replay/checkpoints.h"

#include "player/player_loop.h"
#include "wrappers/gl/calls/call_names.h"

#include <algorithm>

namespace stillframe::gl {
namespace {

constexpr std::size_t usualPixelBytes = 6;

bool onlyWritesTargets(const Command& command) {
    return (command.has(Trait::Arrays) && command.has(Trait::Draw) &&
            command.action == Action::None) ||
           command.has(Trait::Clears);
}

bool paintsWindow(Call call) {
    return call.id() == Id::sfPaint && call.arguments().at<NameClass>(0) == NameClass::Surface;
}

// Whether a command lets draws write beyond their targets, reads what they wrote, or changes which
// images a framebuffer holds.
bool spreadsDraws(const Command& command) {
    constexpr std::array actions{Action::Delete,  Action::Begin,        Action::CallList,
                                 Action::NewList, Action::ResultBuffer, Action::BeginFeedback};
    return command.has(Trait::WritesTexture | Trait::WritesRenderbuffer | Trait::OnFramebuffer |
                       Trait::Foreign) ||
           std::ranges::count(actions, command.action) != 0 || command.find(Data::PackOutput) ||
           (command.has(Trait::Draw) && !onlyWritesTargets(command));
}

bool bindsWritableBuffer(Call call) {
    bool bindsAny = false;
    if (call.command().has(Trait::BindsBuffer) && gpuWritesTo(call.arguments().get(Role::Target)))
        forEachName(call, [&](NameClass, GLuint name) { bindsAny |= name != 0; });
    return bindsAny;
}

NameClass classOf(const Attachment& attachment) {
    return attachment.objectType == GL_TEXTURE ? NameClass::Texture : NameClass::Renderbuffer;
}

bool isOnlyImage(Attachment image) {
    constexpr GLint mostLevels = 17;
    if (image.objectType == GL_RENDERBUFFER)
        return true;
    const GLenum target = findTextureTarget(image.name);
    if (target != GL_TEXTURE_2D)
        return target == GL_TEXTURE_2D_MULTISAMPLE || target == GL_TEXTURE_RECTANGLE;
    int levels = 0;
    for (image.level = 0; image.level < mostLevels; ++image.level)
        levels += describeImage(image).first.area() != 0 ? 1 : 0;
    return levels == 1;
}

// Mesa compiles no shader for a blit between the same formats, and a window's has blue first.
ImageRef makeStorage(const ImageFormat& format, bool forWindowColor) {
    ImageRef made{GLenum(forWindowColor ? GL_TEXTURE_2D : GL_RENDERBUFFER)};
    const auto [width, height] = format.size;
    if (made.target == GL_RENDERBUFFER) {
        const GLuint before = getInteger(GL_RENDERBUFFER_BINDING);
        glGenRenderbuffers(1, &made.name);
        glBindRenderbuffer(GL_RENDERBUFFER, made.name);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, format.samples, format.internalFormat,
                                         width, height);
        glBindRenderbuffer(GL_RENDERBUFFER, before);
        return made;
    }
    glGenTextures(1, &made.name);
    const ScopedTexture bound(GL_TEXTURE_2D, made.name);
    const ScopedBuffer noSource(GL_PIXEL_UNPACK_BUFFER, 0);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_BGRA, GL_UNSIGNED_BYTE, nullptr);
    // The driver chooses an unsized format's bits.
    if (query(glGetTexLevelParameteriv, GL_TEXTURE_2D, 0, GL_TEXTURE_RED_SIZE) != 8)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_BGRA, GL_UNSIGNED_BYTE,
                     nullptr);
    return made;
}

// The context is left as it was found.
void blitWindow(const Features& features, const ImageRef& own, GLenum point, Size size,
                bool toOwn) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    const ScopeExit cleanUp([&] { glDeleteFramebuffers(1, &framebuffer); });
    const ScopedFramebuffer from(features, GL_READ_FRAMEBUFFER, toOwn ? 0 : framebuffer);
    const ScopedFramebuffer to(features, GL_DRAW_FRAMEBUFFER, toOwn ? framebuffer : 0);
    const GLenum ours = toOwn ? GL_DRAW_FRAMEBUFFER : GL_READ_FRAMEBUFFER;
    if (own.target == GL_RENDERBUFFER)
        glFramebufferRenderbuffer(ours, point, GL_RENDERBUFFER, own.name);
    else
        glFramebufferTexture2D(ours, point, GL_TEXTURE_2D, own.name, 0);
    const auto choose = toOwn ? glReadBuffer : glDrawBuffer;
    const GLenum chosen = getInteger(toOwn ? GL_READ_BUFFER : GL_DRAW_BUFFER);
    const ScopedSwitch encoding(GL_FRAMEBUFFER_SRGB, false);
    const ScopedSwitch discarding(GL_RASTERIZER_DISCARD, false);
    const ScopedSwitch dithering(GL_DITHER, false);
    const bool scissors = glIsEnabledi(GL_SCISSOR_TEST, 0);
    glDisablei(GL_SCISSOR_TEST, 0);
    choose(GL_BACK);
    // Upside down, which is how Mesa keeps a window.
    glBlitFramebuffer(0, 0, size.width, size.height, 0, size.height, size.width, 0,
                      point == GL_COLOR_ATTACHMENT0 ? GL_COLOR_BUFFER_BIT
                                                    : GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT,
                      GL_NEAREST);
    choose(chosen);
    if (scissors)
        glEnablei(GL_SCISSOR_TEST, 0);
}

} // namespace

Checkpoints::Checkpoints(const CaptureFile& file, Device& device, Names& names)
    : m_device(device), m_names(names), m_plan(file.drawCount()) {
    std::vector<bool> spreads(commandCount);
    for (std::size_t id = 0; id < commandCount; ++id)
        spreads[id] = spreadsDraws(describe(Id(id)));
    std::set<GLuint> drawnTo;
    GLuint bound = 0;
    int places = 0;
    bool repainted = false;
    std::size_t at = 0;
    for (std::uint32_t draw = 1; draw < file.drawCount(); ++draw) {
        for (; at < file.draw(draw).end; ++at) {
            const Call call = file.calls()[at];
            const Arguments arguments = call.arguments();
            if (call.is(CallFlag::Skipped))
                continue;
            m_clipsBlits |= call.id() == Id::glWindowRectanglesEXT ||
                            call.id() == Id::glScissorExclusiveNV ||
                            call.id() == Id::glScissorExclusiveArrayvNV;
            repainted |= draw > 1 && paintsWindow(call);
            places += call.id() == Id::sfUseContext ? 1 : 0;
            if (spreads[std::size_t(call.id())] || places > 1 ||
                (call.id() == Id::sfPaint && !paintsWindow(call)) || bindsWritableBuffer(call))
                return;
            if (call.command().find(NameClass::Framebuffer) &&
                arguments.at(0) != GL_READ_FRAMEBUFFER)
                bound = arguments.at(1);
        }
        drawnTo.insert(bound);
        if (!repainted && !drawnTo.contains(0))
            m_windowSpared = {file.draw(1).end, at + 1};
        if (m_plan.offer(draw))
            m_all[draw].framebuffers = drawnTo;
    }
}

bool Checkpoints::replaces(std::uint32_t draw, Call call, bool windowIsPainted) const {
    return call.command().has(Trait::Draw) ||
           (paintsWindow(call) && (windowIsPainted || m_all.at(draw).framebuffers.contains(0)));
}

std::set<ObjectKey> Checkpoints::heldWhole(std::uint32_t draw) const {
    std::set<ObjectKey> objects;
    for (const Copy& copy : m_all.at(draw).copies)
        if (copy.wholeOf)
            objects.insert(*copy.wholeOf);
    return objects;
}

bool Checkpoints::listWindow(std::vector<Copy>& copies) const {
    const std::uint32_t id = m_device.place().drawSurface;
    if (id == 0)
        return true;
    const SurfaceLayout& surface = m_device.surface(id);
    const auto add = [&](GLenum point, GLenum format) {
        copies.push_back({{point, GL_FRAMEBUFFER_DEFAULT}, {m_device.surfaceSize(id), format}});
    };
    add(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    // A blit fails if this is not the window's format.
    if (surface.stencilBits != 0)
        add(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8);
    else if (surface.depthBits != 0)
        add(GL_DEPTH_ATTACHMENT,
            surface.depthBits == 16 ? GL_DEPTH_COMPONENT16 : GL_DEPTH_COMPONENT24);
    return surface.samples == 0 && surface.redBits == 8;
}

bool Checkpoints::listAttachments(GLuint framebuffer, std::vector<Copy>& copies) {
    const Features& features = m_device.features();
    const ScopedFramebuffer bound(features, GL_DRAW_FRAMEBUFFER,
                                  m_names.find(NameClass::Framebuffer, framebuffer));
    std::vector<GLenum> points{GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT};
    for (GLint index = std::max(getInteger(GL_MAX_COLOR_ATTACHMENTS), 1); index-- > 0;)
        points.push_back(GL_COLOR_ATTACHMENT0 + index);
    for (const GLenum point : points) {
        Attachment attached = readAttachment(features, bound.target(), point);
        if (attached.name == 0)
            continue;
        const auto [size, format] = describeImage(attached);
        const bool isWhole = isOnlyImage(attached);
        attached.name = m_names.programs(classOf(attached), attached.name);
        if (attached.layered || attached.name == 0)
            return false;
        if (attached.face != 0)
            attached.layer = GLint(attached.face - GL_TEXTURE_CUBE_MAP_POSITIVE_X);
        const auto same = [&](const Copy& copy) {
            const Attachment& other = copy.source;
            return std::tie(other.objectType, other.name, other.level, other.layer) ==
                   std::tie(attached.objectType, attached.name, attached.level, attached.layer);
        };
        if (std::ranges::any_of(copies, same))
            continue;
        copies.push_back({attached, {size, format, getInteger(GL_SAMPLES)}});
        if (isWhole)
            copies.back().wholeOf = m_names.keyOf(classOf(attached), attached.name);
    }
    return true;
}

void Checkpoints::transfer(const Copy& copy, const Features& features, Direction direction) {
    const Attachment& source = copy.source;
    const Size size = copy.format.size;
    if (source.name == 0)
        return blitWindow(features, copy.own, source.point, size, direction == Direction::Save);
    ImageRef from{GL_RENDERBUFFER, m_names.find(classOf(source), source.name), source.level,
                  source.layer};
    if (source.objectType == GL_TEXTURE)
        from.target = findTextureTarget(from.name);
    ImageRef to = copy.own;
    if (direction == Direction::Restore)
        std::swap(from, to);
    glCopyImageSubData(from.name, from.target, from.level, 0, 0, from.layer, to.name, to.target,
                       to.level, 0, 0, to.layer, size.width, size.height, 1);
}

// Before 4.4, a blit may convert sRGB values. To make a context takes longer than many jumps.
void Checkpoints::inCapableContext(const std::function<void(const Features&)>& work) {
    if (m_device.features().since(44, never) && !m_clipsBlits &&
        m_device.place().readSurface == m_device.place().drawSurface)
        return work(m_device.features());
    m_device.withHelper(m_device.place().drawSurface, [&](Blitter& blitter) {
        if (blitter.features().since(44, never))
            work(blitter.features());
    });
}

bool Checkpoints::save(std::uint32_t draw) {
    player::reportActivity("copying the targets");
    Checkpoint& checkpoint = m_all.at(draw);
    std::vector<Copy>& copies = checkpoint.copies;
    const bool listed = std::ranges::all_of(checkpoint.framebuffers, [&](GLuint framebuffer) {
        return framebuffer == 0 ? listWindow(copies) : listAttachments(framebuffer, copies);
    });
    clearErrors();
    for (const Copy& copy : copies)
        m_bytes += copy.format.size.area() * std::max(copy.format.samples, 1) * usualPixelBytes;
    bool whole = false;
    if (listed && m_bytes <= player::CheckpointPlan::mostBytes)
        inCapableContext([&](const Features& features) {
            clearErrors();
            whole = std::ranges::all_of(copies, [&](Copy& copy) {
                copy.own = makeStorage(copy.format, copy.source.name == 0 &&
                                                        copy.source.point == GL_COLOR_ATTACHMENT0);
                const bool isMade = !raisedError();
                transfer(copy, features, Direction::Save);
                return !raisedError() && isMade;
            });
        });
    return whole;
}

void Checkpoints::restore(std::uint32_t draw) {
    player::reportActivity("restoring the targets");
    inCapableContext([&](const Features& features) {
        for (const Copy& copy : m_all.at(draw).copies)
            transfer(copy, features, Direction::Restore);
    });
}

} // namespace stillframe::gl
