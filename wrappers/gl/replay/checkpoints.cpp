#include "wrappers/gl/replay/checkpoints.h"

#include "player/player_loop.h"
#include "wrappers/gl/calls/call_names.h"

#include <algorithm>

namespace stillframe::gl {
namespace {

constexpr std::uint32_t mostCheckpoints = 16;
constexpr std::uint32_t leastSpacing = 16; // draws
constexpr std::size_t mostBytes = 64U << 20;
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

} // namespace

Checkpoints::Checkpoints(const CaptureFile& file, Device& device, Names& names)
    : m_device(device), m_names(names),
      m_spacing(std::max(file.drawCount() / mostCheckpoints, leastSpacing)) {
    std::vector<bool> spreads(commandCount);
    for (std::size_t id = 0; id < commandCount; ++id)
        spreads[id] = spreadsDraws(describe(Id(id)));
    std::set<GLuint> drawnTo;
    GLuint bound = 0;
    int places = 0;
    std::size_t at = 0;
    for (std::uint32_t draw = 1; draw < file.drawCount(); ++draw) {
        for (; at < file.draw(draw).end; ++at) {
            const Call call = file.calls()[at];
            const Arguments arguments = call.arguments();
            if (call.is(CallFlag::Skipped))
                continue;
            places += call.id() == Id::sfUseContext ? 1 : 0;
            if (spreads[std::size_t(call.id())] || places > 1 ||
                (call.id() == Id::sfPaint && !paintsWindow(call)) || bindsWritableBuffer(call))
                return;
            if (call.command().find(NameClass::Framebuffer) &&
                arguments.at(0) != GL_READ_FRAMEBUFFER)
                bound = arguments.at(1);
        }
        drawnTo.insert(bound);
        if (draw % m_spacing == 0)
            m_due[draw].framebuffers = drawnTo;
    }
}

std::uint32_t Checkpoints::lastSaved(std::uint32_t from, std::uint32_t to) const {
    const auto after = m_saved.upper_bound(to);
    const std::uint32_t last = after == m_saved.begin() ? 0 : std::prev(after)->first;
    return last >= from + m_spacing / 2 ? last : 0;
}

std::uint32_t Checkpoints::firstDue(std::uint32_t from, std::uint32_t to) const {
    const auto first = m_due.upper_bound(from);
    return first != m_due.end() && first->first <= to ? first->first : 0;
}

bool Checkpoints::replaces(std::uint32_t draw, Call call) const {
    return call.command().has(Trait::Draw) ||
           (paintsWindow(call) && m_saved.at(draw).framebuffers.contains(0));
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
        if (std::ranges::none_of(copies, same))
            copies.push_back({attached, {size, format, getInteger(GL_SAMPLES)}});
    }
    return true;
}

void Checkpoints::transfer(const Copy& copy, Blitter& blitter, Direction direction) {
    const auto [width, height] = copy.format.size;
    const Attachment& source = copy.source;
    if (source.name != 0) {
        ImageRef from{GL_RENDERBUFFER, m_names.find(classOf(source), source.name), source.level,
                      source.layer};
        if (source.objectType == GL_TEXTURE)
            from.target = findTextureTarget(from.name);
        ImageRef to{GL_RENDERBUFFER, copy.renderbuffer};
        if (direction == Direction::Restore)
            std::swap(from, to);
        return glCopyImageSubData(from.name, from.target, from.level, 0, 0, from.layer, to.name,
                                  to.target, to.level, 0, 0, to.layer, width, height, 1);
    }
    const bool color = source.point == GL_COLOR_ATTACHMENT0;
    blitter.select({GL_RENDERBUFFER, copy.renderbuffer}, color ? Aspect::Color : Aspect::Depth);
    glBindFramebuffer(direction == Direction::Save ? GL_READ_FRAMEBUFFER : GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height,
                      color ? GL_COLOR_BUFFER_BIT : GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT,
                      GL_NEAREST);
}

void Checkpoints::save(std::uint32_t draw) {
    player::reportActivity("copying the targets");
    Checkpoint checkpoint = std::move(m_due.extract(draw).mapped());
    std::vector<Copy>& copies = checkpoint.copies;
    bool whole = std::ranges::all_of(checkpoint.framebuffers, [&](GLuint framebuffer) {
        return framebuffer == 0 ? listWindow(copies) : listAttachments(framebuffer, copies);
    });
    clearErrors();
    for (const Copy& copy : copies)
        m_bytes += copy.format.size.area() * std::max(copy.format.samples, 1) * usualPixelBytes;
    if (!whole || m_bytes > mostBytes)
        return m_due.clear();
    m_device.withHelper(m_device.place().drawSurface, [&](Blitter& blitter) {
        // Before 4.4, a blit may convert sRGB values.
        whole = blitter.features().since(44, never);
        clearErrors();
        for (auto copy = copies.begin(); copy != copies.end() && whole; ++copy) {
            const auto [size, format, samples] = copy->format;
            glGenRenderbuffers(1, &copy->renderbuffer);
            glBindRenderbuffer(GL_RENDERBUFFER, copy->renderbuffer);
            glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.width,
                                             size.height);
            whole = !raisedError();
            transfer(*copy, blitter, Direction::Save);
            whole &= !raisedError();
        }
    });
    if (whole)
        m_saved[draw] = std::move(checkpoint);
    else
        m_due.clear();
}

void Checkpoints::restore(std::uint32_t draw) {
    player::reportActivity("restoring the targets");
    m_device.withHelper(m_device.place().drawSurface, [&](Blitter& blitter) {
        for (const Copy& copy : m_saved.at(draw).copies)
            transfer(copy, blitter, Direction::Restore);
    });
}

} // namespace stillframe::gl
