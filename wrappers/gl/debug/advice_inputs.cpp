// Whether a draw's framebuffer, textures and arrays are fit for it.
#include "wrappers/gl/debug/advice.h"

#include "wrappers/gl/inspect/image_objects.h"
#include "wrappers/gl/inspect/pictures.h"
#include "wrappers/gl/inspect/vertex_inputs.h"
#include "wrappers/gl/state/draw_ranges.h"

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
        if (const GLint levels = own(GL_TEXTURE_IMMUTABLE_LEVELS); levels != 0) {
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
            for (std::size_t axis = 0; axis < (m_target == GL_TEXTURE_3D         ? 3U
                                               : m_target == GL_TEXTURE_1D_ARRAY ? 1U
                                                                                 : 2U);
                 ++axis)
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

GLint64 sizeOfBuffer(const Features& features, GLuint buffer) {
    const ScopedBuffer bound(GL_ARRAY_BUFFER, buffer);
    return boundBufferSize(features, GL_ARRAY_BUFFER);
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
                               enumName(status), remedy)});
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
            out.push_back({draw, Severity::Warning, "incomplete-texture", "empty",
                           fmt::format("{} has no {} with an image, so it gives no texels. Bind "
                                       "one there, or point the sampler at another unit.",
                                       what, enumName(sampled.target))});
            continue;
        }
        const std::string id = resourceId(replayer.file(), *sampled.resource);
        if (const auto flaw = texture.flaw())
            out.push_back({draw, Severity::Error, "incomplete-texture", flaw->first,
                           fmt::format("{}, at {}, is incomplete and gives no texels: {}", id, what,
                                       flaw->second)});
        for (const Binding& target : bindings)
            if (target.writes && target.resource == sampled.resource && target.level &&
                texture.reads(*target.level))
                out.push_back(
                    {draw,
                     frameHasBarriers || sampled.target != GL_TEXTURE_2D ? Severity::Warning
                                                                         : Severity::Error,
                     "feedback-loop", "",
                     fmt::format("{} is sampled at {} and written as {}, so the result is "
                                 "undefined if the texels overlap. Draw to another texture.",
                                 id, what, target.slot)});
    }
    glActiveTexture(active);
    failed();
}

void adviseOnBlocks(Findings& out, std::uint32_t draw, const std::vector<Binding>& bindings) {
    for (const Binding& block : bindings)
        for (const auto& [name, value] : block.details)
            if (name == "binding" && !block.resource)
                out.push_back({draw, Severity::Warning, "unbound-buffer", "",
                               fmt::format("{} has no buffer at its binding, {}. Bind one with "
                                           "glBindBufferBase, or point the block at another.",
                                           block.slot, value)});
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

void adviseOnRanges(Findings& out, Replayer& replayer, std::uint32_t draw) {
    const Features& features = replayer.device().features();
    const Call call = replayer.file().calls()[replayer.file().draw(draw).begin];
    if (!call.command().has(Trait::Arrays) || call.is(CallFlag::Skipped))
        return;
    const PreparedCall prepared(call, replayer.names(), features);
    const auto idOf = [&](GLuint buffer) {
        return resourceId(replayer.file(), keyOfOurs(replayer, NameClass::Buffer, buffer));
    };
    if (const GLuint indices = boundBuffer(GL_ELEMENT_ARRAY_BUFFER);
        indices != 0 && call.command().find(Role::Type)) {
        const GLint64 size = sizeOfBuffer(features, indices);
        const GLenum type = call.arguments().get(Role::Type);
        for (const SubDraw& part : subDrawsOf(features, prepared.arguments()))
            if (const GLint64 end =
                    GLint64(part.indices) + part.count * (type == GL_UNSIGNED_INT     ? 4
                                                          : type == GL_UNSIGNED_SHORT ? 2
                                                                                      : 1);
                part.count > 0 && end > size)
                return out.push_back(
                    {draw, Severity::Error, "index-out-of-range", "indices",
                     fmt::format("Its {} indices of {} end at byte {}, but {} has only {} bytes. "
                                 "Check the count, which is in indices, and the type.",
                                 part.count, enumName(type), end, idOf(indices), size)});
    }
    const DrawExtent extent = extentOf(features, prepared.arguments());
    for (const VertexInput& input : readVertexInputs(replayer)) {
        const VertexArray& array = input.array;
        const Range range = extent.elements(array.divisor);
        if (!input.used || !array.enabled || array.buffer == 0 || range.empty())
            continue;
        const GLint64 room =
            sizeOfBuffer(features, array.buffer) - GLint64(array.pointer + array.elementSize());
        const GLint64 held = room < 0          ? 0
                             : input.step == 0 ? range.last + 1
                                               : room / GLint64(input.step) + 1;
        if (range.last >= held || range.first < 0)
            out.push_back({draw, Severity::Error, "index-out-of-range", "vertices",
                           fmt::format("It reads element {} of {}, but {} holds only {} at that "
                                       "offset and stride. Mesh.xml shows what each vertex gets.",
                                       range.first < 0 ? range.first : range.last, input.name,
                                       idOf(array.buffer), held)});
    }
    failed();
}

} // namespace stillframe::gl
