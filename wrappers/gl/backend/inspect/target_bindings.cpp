// The targets of a draw, and which of them its tests, masks and arguments let it touch.
#include "wrappers/gl/backend/inspect/bindings.h"

#include <algorithm>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using protocol::StageId;

constexpr GLbitfield allBits = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;

// Null if that point of the bound framebuffer has no image.
Binding* addImage(std::vector<Binding>& all, Replayer& replayer, std::string slot, GLenum target,
                  GLenum point) {
    Device& device = replayer.device();
    const bool reading = target == GL_READ_FRAMEBUFFER;
    Binding binding{StageId::OM, std::move(slot)};
    if (point == GL_NONE)
        return nullptr;
    if (point == GL_DEPTH_ATTACHMENT || point == GL_STENCIL_ATTACHMENT)
        binding.part.aspect = point == GL_DEPTH_ATTACHMENT ? Aspect::Depth : Aspect::Stencil;
    if (getInteger(reading ? GL_READ_FRAMEBUFFER_BINDING : GL_DRAW_FRAMEBUFFER_BINDING) == 0) {
        const std::uint32_t id = reading ? device.place().readSurface : device.place().drawSurface;
        if (id == 0 || (point == GL_DEPTH_ATTACHMENT && device.surface(id).depthBits == 0) ||
            (point == GL_STENCIL_ATTACHMENT && device.surface(id).stencilBits == 0))
            return nullptr;
        binding.resource = keyOfWindow(id);
        return &all.emplace_back(std::move(binding));
    }
    const Attachment image = readAttachment(device.features(), target, point);
    if (image.name == 0)
        return nullptr;
    const bool texture = image.objectType == GL_TEXTURE;
    binding.resource =
        keyOfOurs(replayer, texture ? NameClass::Texture : NameClass::Renderbuffer, image.name);
    binding.with("attachment", enumName(point));
    if (texture) {
        binding.barrier = GL_FRAMEBUFFER_BARRIER_BIT;
        binding.level = image.level;
        // Some drivers name a face for a cube map array too; its layer is the whole answer.
        const bool face = image.face != 0 && image.layer == 0;
        binding.layer = face ? image.face - GL_TEXTURE_CUBE_MAP_POSITIVE_X : image.layer;
        binding.part.level = image.level;
        binding.part.layer = image.layered ? std::nullopt : binding.layer;
        binding.with("mip", image.level)
            .with("layer", image.layered ? "all" : std::to_string(*binding.layer));
    }
    return &all.emplace_back(std::move(binding));
}

GLbitfield aspectsNamed(GLenum buffer) {
    switch (buffer) {
    case GL_COLOR:
        return GL_COLOR_BUFFER_BIT;
    case GL_DEPTH:
        return GL_DEPTH_BUFFER_BIT;
    case GL_STENCIL:
        return GL_STENCIL_BUFFER_BIT;
    case GL_DEPTH_STENCIL:
        return GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
    default:
        return 0;
    }
}

// The aspects that a call is about.
GLbitfield aspectsOf(std::optional<Call> call, DrawKind kind) {
    if (kind == DrawKind::Accumulate)
        return GL_COLOR_BUFFER_BIT;
    if (!call || (kind != DrawKind::Clear && kind != DrawKind::Blit))
        return allBits;
    return call->arguments().get("mask", aspectsNamed(call->arguments().get("buffer")));
}

bool writesColor(const Features& features, GLuint drawBuffer) {
    std::array<GLint, 4> mask{};
    if (features.since(30, 32))
        glGetIntegeri_v(GL_COLOR_WRITEMASK, drawBuffer, mask.data());
    else
        glGetIntegerv(GL_COLOR_WRITEMASK, mask.data());
    return mask != decltype(mask){};
}

bool readsColor(const Features& features, GLuint drawBuffer) {
    return (features.since(30, 32) ? glIsEnabledi(GL_BLEND, drawBuffer) : glIsEnabled(GL_BLEND)) ||
           (!features.es() && glIsEnabled(GL_COLOR_LOGIC_OP));
}

// Each face has its three operations side by side.
bool changesStencil(GLenum mask, GLenum firstOperation) {
    return getInteger(mask) != 0 && std::ranges::any_of(std::array{0, 1, 2}, [&](int operation) {
               return getInteger(firstOperation + operation) != GL_KEEP;
           });
}

void addSources(std::vector<Binding>& all, Replayer& replayer, Call call, GLbitfield aspects) {
    const ScopedFramebuffer bound(replayer.device().features(), GL_READ_FRAMEBUFFER,
                                  framebufferOf(replayer, call, true));
    const auto add = [&](GLbitfield bit, const char* slot, GLenum point) {
        if ((aspects & bit) != 0)
            if (Binding* binding = addImage(all, replayer, slot, bound.target(), point))
                binding->reads = true;
    };
    add(GL_COLOR_BUFFER_BIT, "sourceColor", getInteger(GL_READ_BUFFER));
    add(GL_DEPTH_BUFFER_BIT, "sourceDepth", GL_DEPTH_ATTACHMENT);
    add(GL_STENCIL_BUFFER_BIT, "sourceStencil", GL_STENCIL_ATTACHMENT);
}

} // namespace

GLuint framebufferOf(Replayer& replayer, std::optional<Call> call, bool reading) {
    for (const char* parameter : {reading ? "readFramebuffer" : "drawFramebuffer", "framebuffer"})
        if (call && call->command().find(parameter))
            return replayer.names().find(NameClass::Framebuffer, call->arguments().get(parameter));
    return getInteger(reading ? GL_READ_FRAMEBUFFER_BINDING : GL_DRAW_FRAMEBUFFER_BINDING);
}

void addTargetBindings(std::vector<Binding>& all, Replayer& replayer, std::optional<Call> call) {
    const Features& features = replayer.device().features();
    const DrawKind kind = call ? drawKindOf(*call) : DrawKind::None;
    const auto argument = [&](auto which, GLint absent = 0) {
        return call ? call->arguments().get<GLint>(which, absent) : absent;
    };
    if (kind == DrawKind::ClearTexture) {
        const ObjectKey key = replayer.names().keyOf(NameClass::Texture, argument("texture"));
        all.push_back({StageId::OM, "cleared", key, false, true});
        all.back().with("mip", argument("level")).part.level = argument("level");
        all.back().everyAspect = true;
    }
    const bool blit = kind == DrawKind::Blit;
    const bool clear = kind == DrawKind::Clear;
    const bool discards = !blit && features.since(30, 30) && glIsEnabled(GL_RASTERIZER_DISCARD);
    const GLbitfield aspects =
        discards || kind == DrawKind::ClearTexture ? 0 : aspectsOf(call, kind);
    const bool tested = !blit && !clear && kind != DrawKind::Accumulate;
    const bool loads = kind == DrawKind::Accumulate && argument("op") != GL_RETURN;
    if (call && (blit || call->id() == Id::glCopyPixels))
        addSources(all, replayer, *call, blit ? aspects : aspectsNamed(argument(Role::Type)));

    const ScopedFramebuffer bound(features, GL_DRAW_FRAMEBUFFER,
                                  framebufferOf(replayer, call, false));
    const auto add = [&](GLbitfield bit, std::string slot, GLenum point, bool reads, bool writes) {
        if (Binding* binding = addImage(all, replayer, std::move(slot), bound.target(), point)) {
            binding->reads = (aspects & bit) != 0 && reads;
            binding->writes = (aspects & bit) != 0 && (writes || blit);
            if (bit != GL_COLOR_BUFFER_BIT)
                binding->role = player::Binding::Role::DepthOrStencil;
        }
    };
    const bool several = features.since(20, 30);
    for (GLint index = 0; index < (several ? getInteger(GL_MAX_DRAW_BUFFERS) : 1); ++index) {
        const GLenum point = several ? getInteger(GL_DRAW_BUFFER0 + index) : GL_COLOR_ATTACHMENT0;
        if (point != GL_NONE)
            add(GL_COLOR_BUFFER_BIT, fmt::format("color{}", index), point,
                loads || (tested && readsColor(features, index)),
                !loads && argument("drawbuffer", index) == index && writesColor(features, index));
    }
    const bool depthTest = tested && glIsEnabled(GL_DEPTH_TEST);
    add(GL_DEPTH_BUFFER_BIT, "depth", GL_DEPTH_ATTACHMENT, depthTest,
        (depthTest || clear) && getInteger(GL_DEPTH_WRITEMASK) != 0);
    const bool stencilTest = tested && glIsEnabled(GL_STENCIL_TEST);
    add(GL_STENCIL_BUFFER_BIT, "stencil", GL_STENCIL_ATTACHMENT, stencilTest,
        clear ? getInteger(GL_STENCIL_WRITEMASK) != 0
              : stencilTest && (changesStencil(GL_STENCIL_WRITEMASK, GL_STENCIL_FAIL) ||
                                changesStencil(GL_STENCIL_BACK_WRITEMASK, GL_STENCIL_BACK_FAIL)));
}

} // namespace stillframe::gl
