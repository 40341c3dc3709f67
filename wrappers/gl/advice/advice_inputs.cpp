// Whether a draw's framebuffer and textures are fit for it.
#include "wrappers/gl/advice/advice.h"

#include "wrappers/gl/backend/inspect/image_objects.h"
#include "wrappers/gl/backend/inspect/pictures.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using Severity = Finding::Severity;

// The texture bound to a target of the active unit, as a shader would sample it.
class SampledTexture {
public:
    SampledTexture(const Features& features, GLenum target)
        : m_target(target), m_sampler(features.since(33, 30, "GL_ARB_sampler_objects")
                                          ? getInteger(GL_SAMPLER_BINDING)
                                          : 0),
          m_base(own(GL_TEXTURE_BASE_LEVEL)),
          m_last(features.since(12, 30) ? own(GL_TEXTURE_MAX_LEVEL) : 1000) {
        if (GLint levels = own(GL_TEXTURE_IMMUTABLE_LEVELS); levels != 0) {
            // For a view, that was the count of the texture which it shows.
            if (const GLint shown = own(GL_TEXTURE_VIEW_NUM_LEVELS); shown != 0)
                levels = shown;
            m_base = std::min(m_base, levels - 1);
            m_last = std::clamp(m_last, m_base, levels - 1);
        }
        if (!usesMips())
            m_last = m_base;
    }

    bool hasImage() const { return image(0, m_base)[0] != 0; }
    bool reads(GLint level) const { return level >= m_base && level <= m_last; }

    // A word for the cause, and a sentence; empty if it is complete.
    std::optional<std::pair<const char*, std::string>> flaw() const {
        Image wanted = image(0, m_base);
        const GLint faces = m_target == GL_TEXTURE_CUBE_MAP ? 6 : 1;
        for (GLint level = m_base; level <= m_last; ++level) {
            for (GLint face = 0; face < faces; ++face) {
                const Image found = image(face, level);
                if (found != wanted && level == m_base)
                    return {{"faces",
                             fmt::format(
                                 "face {} is missing, or differs from the first in size or format.",
                                 face)}};
                if (found != wanted)
                    return {{"mips",
                             fmt::format(
                                 "its minifying filter, {}, needs mips, but mip {} {}. Call "
                                 "glGenerateMipmap, or set GL_TEXTURE_MIN_FILTER to GL_LINEAR.",
                                 enumName(filter(GL_TEXTURE_MIN_FILTER)), level,
                                 found[0] == 0 ? "is missing" : "has the wrong size or format")}};
            }
            const Image larger = wanted;
            const std::size_t axes = m_target == GL_TEXTURE_1D_ARRAY ? 1 : 2;
            for (std::size_t axis = 0; axis < (m_target == GL_TEXTURE_3D ? 3 : axes); ++axis)
                wanted.at(axis) = std::max(wanted.at(axis) / 2, 1);
            if (wanted == larger)
                break;
        }
        const GLint type = ofImage(0, m_base, GL_TEXTURE_RED_TYPE);
        const GLint minifying = filter(GL_TEXTURE_MIN_FILTER);
        if ((type == GL_INT || type == GL_UNSIGNED_INT) &&
            (filter(GL_TEXTURE_MAG_FILTER) != GL_NEAREST ||
             (minifying != GL_NEAREST && minifying != GL_NEAREST_MIPMAP_NEAREST)))
            return {
                {"filter",
                 "it holds integers, which cannot be filtered. Set both filters to GL_NEAREST."}};
        return std::nullopt;
    }

private:
    using Image = std::array<GLint, 4>; // width, height, depth and format

    GLint own(GLenum pname) const { return query(glGetTexParameteriv, m_target, pname); }
    GLint filter(GLenum pname) const {
        return m_sampler != 0 ? query(glGetSamplerParameteriv, m_sampler, pname) : own(pname);
    }
    bool usesMips() const {
        return filter(GL_TEXTURE_MIN_FILTER) >= GL_NEAREST_MIPMAP_NEAREST &&
               m_target != GL_TEXTURE_RECTANGLE;
    }
    GLint ofImage(GLint face, GLint level, GLenum pname) const {
        return query(glGetTexLevelParameteriv,
                     m_target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face
                                                     : m_target,
                     level, pname);
    }
    Image image(GLint face, GLint level) const {
        const auto get = [&](GLenum pname) { return ofImage(face, level, pname); };
        const auto inner = [&, border = 2 * get(GL_TEXTURE_BORDER)](GLenum pname) {
            return get(pname) > border ? get(pname) - border : get(pname);
        };
        // A driver may name one format in two ways, so the channels' sizes stand for it.
        return {inner(GL_TEXTURE_WIDTH), inner(GL_TEXTURE_HEIGHT), inner(GL_TEXTURE_DEPTH),
                get(GL_TEXTURE_RED_SIZE) << 8 | get(GL_TEXTURE_ALPHA_SIZE)};
    }

    GLenum m_target;
    GLuint m_sampler;
    GLint m_base;
    GLint m_last;
};

// Where a texture or a view lies in its storage.
struct TextureView {
    GLint level = 0;
    GLint layer = 0;
    GLint layers = 0;
};

TextureView viewOf(GLuint texture) {
    const auto get = [&](GLenum pname) { return query(glGetTextureParameteriv, texture, pname); };
    return {get(GL_TEXTURE_VIEW_MIN_LEVEL), get(GL_TEXTURE_VIEW_MIN_LAYER),
            get(GL_TEXTURE_VIEW_NUM_LAYERS)};
}

bool feedsBack(Replayer& replayer, const ObjectKey& key, const SampledTexture& texture,
               const Binding& target) {
    if (!target.writes || !target.resource || !target.level)
        return false;
    if (target.resource == key)
        return texture.reads(*target.level);
    Names& names = replayer.names();
    if (!replayer.device().features().since(45, never, "GL_ARB_direct_state_access") ||
        !names.shareStorage(key.name, target.resource->name))
        return false;
    const TextureView read = viewOf(names.find(NameClass::Texture, key.name));
    const TextureView written = viewOf(names.find(NameClass::Texture, target.resource->name));
    const GLint first = written.layer + target.part.layer.value_or(0);
    const GLint end = first + (target.part.layer ? 1 : written.layers);
    return texture.reads(written.level + *target.level - read.level) &&
           first < read.layer + read.layers && read.layer < end;
}

} // namespace

void adviseOnFramebuffer(Findings& out, Replayer& replayer, std::uint32_t draw) {
    const GLuint framebuffer = framebufferOf(replayer, draw);
    const CaptureFile& file = replayer.file();
    if (framebuffer == 0 ||
        std::max(file.calls()[file.draw(draw).begin].error(),
                 file.calls()[file.draw(draw).end - 1].error()) != GL_INVALID_FRAMEBUFFER_OPERATION)
        return;
    const ScopedFramebuffer bound(replayer.device().features(), GL_DRAW_FRAMEBUFFER, framebuffer);
    const GLenum status = glCheckFramebufferStatus(bound.target());
    if (status == GL_FRAMEBUFFER_COMPLETE)
        return;
    const char* remedy =
        status == GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT
            ? "An attached image has no size, or a format that cannot be drawn to at that point."
        : status == GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT ? "Attach an image."
        : status == GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE
            ? "Give all its images the same number of samples."
            : "Compare its attachments in Pipeline/OM.";
    out.push_back({draw, Severity::Error, "incomplete-framebuffer", enumName(status),
                   fmt::format("Framebuffer {} is incomplete ({}), so nothing is drawn. {}",
                               replayer.names().programs(NameClass::Framebuffer, framebuffer),
                               enumName(status), remedy),
                   std::to_string(framebuffer)});
}

void adviseOnTextures(Findings& out, Replayer& replayer, std::uint32_t draw,
                      const std::vector<Binding>& bindings, bool frameHasBarriers) {
    const Features& features = replayer.device().features();
    const GLint active = getInteger(GL_ACTIVE_TEXTURE);
    for (const Binding& sampled : bindings) {
        const bool filtered = sampled.target != 0 && sampled.target != GL_TEXTURE_BUFFER &&
                              sampled.target != GL_TEXTURE_EXTERNAL_OES &&
                              sampled.target != GL_TEXTURE_2D_MULTISAMPLE &&
                              sampled.target != GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
        if (!filtered || !features.since(10, 31))
            continue;
        glActiveTexture(GL_TEXTURE0 + sampled.unit);
        const SampledTexture texture(features, sampled.target);
        const std::string what = fmt::format("{} (unit {})", sampled.slot, sampled.unit);
        // A shader often has a sampler that only some of its branches read.
        if (!sampled.resource || !texture.hasImage()) {
            out.push_back({draw,
                           Severity::Warning,
                           "incomplete-texture",
                           "empty",
                           fmt::format("{} has no {} with an image, so it gives no texels. Bind "
                                       "one there, or point the sampler at another unit.",
                                       what, enumName(sampled.target)),
                           sampled.slot,
                           false,
                           {{sampled.slot, "resource"}}});
            continue;
        }
        const std::string id = resourceId(replayer.file(), *sampled.resource);
        if (const auto flaw = texture.flaw())
            out.push_back({draw,
                           Severity::Error,
                           "incomplete-texture",
                           flaw->first,
                           fmt::format("{}, at {}, is incomplete and gives no texels: {}", id, what,
                                       flaw->second),
                           id,
                           false,
                           {{sampled.slot, "GL_TEXTURE_MIN_FILTER"}}});
        for (const Binding& target : bindings)
            if (feedsBack(replayer, *sampled.resource, texture, target))
                out.push_back(
                    {draw,
                     frameHasBarriers || sampled.target != GL_TEXTURE_2D ? Severity::Warning
                                                                         : Severity::Error,
                     "feedback-loop",
                     "",
                     fmt::format("{} is sampled at {} and written as {}, so the result is "
                                 "undefined if the texels overlap. Draw to another texture.",
                                 id, what, target.slot),
                     id,
                     false,
                     {{sampled.slot, "resource"}, {target.slot, "resource"}}});
    }
    glActiveTexture(active);
    clearErrors();
}

void adviseOnClear(Findings& out, std::uint32_t draw, Call clear,
                   const std::vector<Binding>& bindings) {
    constexpr std::tuple<GLbitfield, const char*, const char*> parts[] = {
        {GL_COLOR_BUFFER_BIT, "color0", "glColorMask"},
        {GL_DEPTH_BUFFER_BIT, "depth", "glDepthMask"},
        {GL_STENCIL_BUFFER_BIT, "stencil", "glStencilMask"}};
    for (const auto& [bit, slot, mask] : parts)
        for (const Binding& target : bindings)
            if ((clear.arguments().get("mask") & bit) != 0 && target.slot == slot && !target.writes)
                out.push_back({draw, Severity::Warning, "wrote-nothing", "masked",
                               fmt::format("It does not clear {}: {} holds for clears too, as "
                                           "GL_RASTERIZER_DISCARD does.",
                                           slot, mask)});
}

} // namespace stillframe::gl
