// One replay finds the draws that cover the pixel, by queries that are read in batches. A second is
// needed if other draws write the depth that those are tested against.
#include "wrappers/gl/backend/debug/pixel_writers.h"

#include "player/player_loop.h"
#include "wrappers/gl/backend/debug/fragment_sieve.h"
#include "wrappers/gl/backend/debug/no_clipping.h"
#include "wrappers/gl/backend/inspect/bindings.h"
#include "wrappers/gl/backend/inspect/draw_kind.h"
#include "wrappers/gl/backend/inspect/image_objects.h"

namespace stillframe::gl {
namespace {

using Way = PixelWriter::Way;

constexpr std::size_t queriesInABatch = 512;

bool shareStorage(Replayer& replayer, const ObjectKey& one, const ObjectKey& other) {
    return one == other ||
           (one.nameClass == NameClass::Texture && other.nameClass == NameClass::Texture &&
            one.scope == other.scope && one.scope == replayer.device().group() &&
            replayer.names().shareStorage(one.name, other.name));
}

// The same image, as another view of its storage counts it. Empty if that is no such view.
std::optional<TargetImage> seenThrough(Replayer& replayer, TargetImage image,
                                       const ObjectKey& key) {
    if (image.key == key)
        return image;
    if (!shareStorage(replayer, image.key, key))
        return std::nullopt;
    for (const auto& [name, sign] : {std::pair{image.key.name, 1}, {key.name, -1}}) {
        const GLuint texture = replayer.names().find(NameClass::Texture, name);
        const GLenum target = findTextureTarget(texture);
        const ScopedTexture bound(target, texture);
        image.level += sign * query(glGetTexParameteriv, target, GL_TEXTURE_VIEW_MIN_LEVEL);
        image.layer += sign * query(glGetTexParameteriv, target, GL_TEXTURE_VIEW_MIN_LAYER);
    }
    clearErrors();
    image.key = key;
    return image;
}

GLuint queryCoverage(Replayer& replayer, std::uint32_t draw, Point at) {
    const Features& features = replayer.device().features();
    // Running it twice could change what later draws cover.
    if (!canProbe(features) || mayWriteStorage(replayer, false))
        return 0;
    DrawProbe probe(replayer, draw);
    if (!probe.usable())
        return 0;
    disableTargetTests(features);
    disableWrites();
    scissorTo(at);
    glDisable(GL_CULL_FACE);
    glDisable(GL_ALPHA_TEST);
    std::optional<ScopedVariant> variant;
    if (!keepAllFragments(replayer, variant))
        return 0;
    // Both ways, since clipping moves the rounding of edges.
    const GLuint name = beginSampleQuery(features);
    probe.draw();
    const bool replaced = variant.has_value();
    variant.reset();
    const ScopedNoClipping unclipped(replayer, replaced ? std::optional(whiteFragments(replayer))
                                                        : std::nullopt);
    probe.draw();
    endSampleQuery(features);
    return name;
}

bool isTransfer(Call call) {
    const Command& command = call.command();
    return command.has(Trait::WritesTexture | Trait::WritesRenderbuffer) &&
           !command.has(Trait::Attaches) && !command.find("access") &&
           call.id() != Id::glBindImageTextures && call.error() == GL_NO_ERROR &&
           !call.is(CallFlag::Skipped);
}

// Along one axis. A call without an offset fills the whole image.
bool spans(Arguments call, const char* offset, const char* size, GLint place) {
    const GLint64 first = call.get<GLint>(offset);
    return !call.command().find(offset) ||
           (place >= first && place < first + call.get<GLint>(size, 1));
}

bool fillsPixel(Arguments call, const TargetImage& image, Point at) {
    if (call.id == Id::glCopyImageSubData)
        return call.get<GLint>("dstLevel") == image.level &&
               spans(call, "dstX", "srcWidth", at.x) && spans(call, "dstY", "srcHeight", at.y) &&
               spans(call, "dstZ", "srcDepth", image.layer);
    const GLenum face = call.get(Role::Target) - GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    return call.get<GLint>("level", -1) == image.level && spans(call, "xoffset", "width", at.x) &&
           spans(call, "yoffset", "height", at.y) &&
           (face < 6 ? GLint(face) == image.layer : spans(call, "zoffset", "depth", image.layer));
}

class Finder {
public:
    Finder(Replayer& replayer, const TargetImage& image, Point at)
        : m_replayer(replayer), m_file(replayer.file()), m_image(image), m_at(at) {}

    std::vector<PixelWriter> find() {
        for (std::uint32_t draw = 1; draw <= m_file.drawCount(); ++draw) {
            findTransfers(m_file.draw(draw - 1).end, m_file.draw(draw).begin);
            look(draw);
            readQueries(draw, draw + 1);
        }
        findTransfers(m_file.draw(m_file.drawCount()).end, m_file.calls().size());
        findDepthWriters();
        std::vector<PixelWriter> writers;
        for (const Candidate& one : m_found)
            if (one.covers)
                writers.push_back(one.writer);
        std::ranges::stable_sort(writers, {},
                                 [](const PixelWriter& one) { return one.calls.begin; });
        return writers;
    }

private:
    struct Candidate {
        PixelWriter writer;
        GLuint query = 0; // until it is read; 0 if it needs none
        bool covers = true;
        std::optional<TargetImage> depth; // that it is tested against
    };

    ObjectKey destinationOf(Arguments call) const {
        Names& names = m_replayer.names();
        if (call.id == Id::glCopyImageSubData)
            return names.keyOf(call.get("dstTarget") == GL_RENDERBUFFER ? NameClass::Renderbuffer
                                                                        : NameClass::Texture,
                               call.get("dstName"));
        if (!call.command().has(Trait::WritesTexture))
            return {};
        return call.command().find(NameClass::Texture)
                   ? names.keyOf(NameClass::Texture, call.get(NameClass::Texture))
                   : keyOfOurs(m_replayer, NameClass::Texture, textureReachedBy(call));
    }

    void addTransfer(std::size_t position, std::uint32_t draw) {
        const Arguments call = m_file.calls()[position].arguments();
        if (const auto image = seenThrough(m_replayer, m_image, destinationOf(call)))
            m_found.push_back({{.way = Way::Transfer,
                                .calls = {position, position + 1},
                                .draw = draw,
                                .certain = fillsPixel(call, *image, m_at)}});
        clearErrors();
    }

    void findTransfers(std::size_t begin, std::size_t end) {
        for (std::size_t at = begin; at < end && m_image.key.nameClass != NameClass::Surface;
             ++at) {
            if (!isTransfer(m_file.calls()[at]))
                continue;
            m_replayer.seek(at);
            if (!m_replayer.inList())
                addTransfer(at, 0);
        }
    }

    // If that attachment is or holds the image, fills in the writer's layer.
    bool reaches(const Attachment& attached, const TargetImage& image, PixelWriter& writer) const {
        if (attached.name == 0)
            return false;
        const TargetImage bound = imageOf(m_replayer, attached);
        const auto seen = seenThrough(m_replayer, image, bound.key);
        if (!seen || seen->level != bound.level || seen->layer < 0)
            return false;
        writer.layer = attached.layered ? std::optional(seen->layer) : std::nullopt;
        return attached.layered || seen->layer == bound.layer;
    }

    void add(const PixelWriter& writer, std::optional<TargetImage> depth = {}) {
        const Call call = callOf(m_file, writer.draw);
        const Arguments arguments = call.arguments();
        if (rasterizes(m_file, writer.draw))
            m_found.push_back({writer, queryCoverage(m_replayer, writer.draw, m_at), true, depth});
        else if (filledBox(m_file, writer.draw).holds(m_at) &&
                 (arguments.get("buffer") != GL_COLOR ||
                  arguments.get("drawbuffer") == writer.output) &&
                 (kindOf(call) == DrawKind::Clear || writer.layer.value_or(0) == 0))
            m_found.push_back({writer});
    }

    bool writesDepthOrStencil(std::uint32_t draw) const {
        std::vector<Binding> targets;
        addTargetBindings(targets, m_replayer, callOf(m_file, draw));
        return callOf(m_file, draw).command().action == Action::CallList ||
               std::ranges::any_of(targets, [](const Binding& one) {
                   return one.writes && one.part.aspect != Aspect::Color;
               });
    }

    // False if the image is none of its targets.
    bool lookAtTargets(std::uint32_t draw) {
        PixelWriter writer{Way::Target, m_file.draw(draw), draw};
        const GLuint framebuffer = framebufferOf(m_replayer, draw);
        if (framebuffer == 0 || m_image.key.nameClass == NameClass::Surface) {
            if (framebuffer != 0 ||
                keyOfWindow(m_replayer.device().place().drawSurface) != m_image.key)
                return false;
            add(writer);
            return true;
        }
        const Features& features = m_replayer.device().features();
        const ScopedFramebuffer bound(features, GL_DRAW_FRAMEBUFFER, framebuffer);
        const Attachment depth = depthOrStencil(features);
        for (GLint output = getInteger(GL_MAX_DRAW_BUFFERS); output-- > 0;) {
            const GLenum point = getInteger(GL_DRAW_BUFFER0 + output);
            writer.output = output;
            if (point == GL_NONE ||
                !reaches(readAttachment(features, GL_DRAW_FRAMEBUFFER, point), m_image, writer))
                continue;
            std::optional<TargetImage> tested;
            if (depth.name != 0) {
                tested = imageOf(m_replayer, depth);
                tested->layer = writer.layer.value_or(tested->layer);
            }
            add(writer, tested);
            return true;
        }
        if (depth.name == 0)
            return false;
        writer.way = Way::Depth;
        if (!reaches(depth, m_image, writer)) {
            m_otherDepths.emplace_back(draw, imageOf(m_replayer, depth).key);
            return false;
        }
        if (writesDepthOrStencil(draw) || rasterizes(m_file, draw))
            add(writer);
        return true;
    }

    void look(std::uint32_t draw) {
        m_replayer.seekBefore(draw);
        const Call call = callOf(m_file, draw);
        if (call.error() != GL_NO_ERROR || !m_replayer.executor().conditionPasses() ||
            m_replayer.experiments().switchesOff(draw))
            return;
        if (kindOf(call) == DrawKind::ClearTexture)
            return addTransfer(m_file.draw(draw).begin, draw);
        if ((kindOf(call) != DrawKind::Dispatch && lookAtTargets(draw)) ||
            m_image.key.nameClass != NameClass::Texture || m_replayer.inList() ||
            !mayUse(m_replayer, "image"))
            return;
        if (std::ranges::any_of(bindingsOf(m_replayer, call, false), [&](const Binding& one) {
                return one.writes && one.resource &&
                       shareStorage(m_replayer, *one.resource, m_image.key);
            }))
            m_found.push_back({{Way::Store, m_file.draw(draw), draw}});
    }

    // A query belongs to its context, so it is read before the replay moves to another.
    void readQueries(std::uint32_t draw, std::uint32_t next) {
        if (next <= m_file.drawCount() && m_file.draw(next).context == m_file.draw(draw).context &&
            m_found.size() < m_read + queriesInABatch)
            return;
        player::reportProgress("Finding the draws that cover the pixel", draw, m_file.drawCount());
        for (; m_read < m_found.size(); ++m_read)
            if (Candidate& one = m_found[m_read]; one.query != 0)
                one.covers = anySamples(m_replayer.device().features(), one.query);
    }

    void findDepthWriters() {
        std::vector<std::pair<TargetImage, std::uint32_t>> tested; // with the last draw that is
        for (const Candidate& one : m_found) {
            if (!one.covers || !one.depth)
                continue;
            std::erase_if(tested, [&](const auto& known) { return known.first == *one.depth; });
            tested.emplace_back(*one.depth, one.writer.draw);
        }
        std::erase_if(m_otherDepths, [&](const auto& other) {
            return std::ranges::none_of(tested, [&](const auto& one) {
                return other.first < one.second &&
                       shareStorage(m_replayer, other.second, one.first.key);
            });
        });
        for (auto other = m_otherDepths.begin(); other != m_otherDepths.end(); ++other) {
            const std::uint32_t draw = other->first;
            m_replayer.seekBefore(draw);
            const Features& features = m_replayer.device().features();
            PixelWriter writer{Way::Depth, m_file.draw(draw), draw};
            const Attachment depth = [&] {
                const ScopedFramebuffer bound(features, GL_DRAW_FRAMEBUFFER,
                                              framebufferOf(m_replayer, draw));
                return depthOrStencil(features);
            }();
            if (writesDepthOrStencil(draw) && std::ranges::any_of(tested, [&](const auto& one) {
                    return draw < one.second && reaches(depth, one.first, writer);
                }))
                add(writer);
            readQueries(draw, other + 1 == m_otherDepths.end() ? UINT32_MAX : other[1].first);
        }
    }

    Replayer& m_replayer;
    const CaptureFile& m_file;
    TargetImage m_image;
    Point m_at;
    std::vector<Candidate> m_found;
    std::size_t m_read = 0;
    std::vector<std::pair<std::uint32_t, ObjectKey>> m_otherDepths; // by draw
};

} // namespace

bool canProbe(const Features& features) {
    return !features.es() || features.version >= 30;
}

std::vector<PixelWriter> findPixelWriters(Replayer& replayer, const TargetImage& image, Point at) {
    return Finder(replayer, image, at).find();
}

} // namespace stillframe::gl
