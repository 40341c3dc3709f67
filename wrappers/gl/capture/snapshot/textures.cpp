// Textures of every target, with their images and parameters.
#include "wrappers/gl/capture/snapshot/snapshot.h"
#include "wrappers/gl/state/pixel_store.h"
#include "wrappers/gl/state/state_table.h"
#include "wrappers/gl/state/texture_levels.h"

#include <algorithm>
#include <cstring>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using ByDimensions = std::array<Id, 3>;
constexpr ByDimensions texImage{Id::glTexImage1D, Id::glTexImage2D, Id::glTexImage3D};
constexpr ByDimensions subImage{Id::glTexSubImage1D, Id::glTexSubImage2D, Id::glTexSubImage3D};
constexpr ByDimensions texStorage{Id::glTexStorage1D, Id::glTexStorage2D, Id::glTexStorage3D};
constexpr ByDimensions compressedImage{Id::glCompressedTexImage1D, Id::glCompressedTexImage2D,
                                       Id::glCompressedTexImage3D};
constexpr ByDimensions compressedSubImage{
    Id::glCompressedTexSubImage1D, Id::glCompressedTexSubImage2D, Id::glCompressedTexSubImage3D};

using Triple = std::array<GLint, 3>;
using List = std::initializer_list<Argument>;

// A 24-bit depth below 1/256 is read with nothing after its 24 bits. Mesa would round that down by
// a step when it is given back; a quarter of a step more is safe with any rounding.
void padSmallDepths(std::span<std::uint8_t> texels) {
    for (std::size_t at = 0; at + sizeof(GLuint) <= texels.size(); at += sizeof(GLuint)) {
        GLuint depth = 0;
        std::memcpy(&depth, &texels[at], sizeof depth);
        if (depth != 0 && depth < 1U << 24)
            depth = ((depth + 0x80) & ~0xFFU) | 0x40;
        std::memcpy(&texels[at], &depth, sizeof depth);
    }
}

// Writes the texture bound to `target`.
class TextureWriter {
public:
    TextureWriter(Snapshot& out, const Features& reader, bool forEs, GLenum target, GLuint name)
        : m_out(out), m_features(reader), m_forEs(forEs), m_target(target), m_name(name),
          m_levels(target == GL_TEXTURE_BUFFER ? std::vector<TextureLevel>()
                                               : readTextureLevels(target, forEs)),
          m_immutable(parameter(GL_TEXTURE_IMMUTABLE_FORMAT) != 0) {}

    // For storage that no name reaches any longer.
    TextureWriter(Snapshot& out, const Features& reader, const NamelessStorage& storage,
                  GLuint name)
        : m_out(out), m_features(reader), m_forEs(false), m_target(storage.target), m_name(name),
          m_levels(storage.levels), m_immutable(true), m_withPixels(false),
          m_fixedSampleLocations(storage.fixedSampleLocations) {}

    // None for the kinds whose pixels cannot be read in the program's own context.
    GLint64 plainBytes() const {
        GLint64 bytes = 0;
        for (const TextureLevel& level : m_levels)
            bytes += level.byteSize();
        return multisampled() ? 0 : bytes;
    }
    void leavePixelsOut() { m_withPixels = false; }
    void takeAsImported() { m_imported = m_features.since(21, 30); }

    void showBuffer(GLuint standIn) { m_bufferStandIn = standIn; }

    // A view fills its root if that has no name.
    void writeSections(std::uint32_t group, Blitter* blitter, GLuint root = 0,
                       bool fillsRoot = false) {
        m_out.section(group, NameClass::Texture, m_name, SectionPart::Storage);
        root != 0 ? writeView(root) : writeStorage(blitter);
        if (fillsRoot) {
            m_out.add(Id::glBindTexture, m_target, m_name);
            for (const TextureLevel& level : m_levels)
                multisampled() ? writeSamples(level, blitter) : writeLevel(level);
        }
        m_out.section(group, NameClass::Texture, m_name, SectionPart::Values);
        writeValues();
        writeLabel(m_out, m_features, GL_TEXTURE, m_name);
    }

    void writeStorage(Blitter* blitter) {
        m_out.add(Id::glBindTexture, m_target, m_name);
        if (m_target == GL_TEXTURE_BUFFER)
            return writeBufferRange();
        if (m_levels.empty())
            return;
        const TextureLevel& base = m_levels[0];
        if (multisampled())
            return writeMultisampled(base, blitter);
        if (m_immutable)
            add(texStorage, {m_target, m_levels.back().level + 1, base.internalFormat}, {},
                sizeOf(base), {});
        // Told that levels will follow, a driver makes room for all at once and copies none.
        if (m_levels.back().level > 0)
            m_out.add(Id::glTexParameteri, m_target, GL_TEXTURE_MIN_FILTER,
                      GL_LINEAR_MIPMAP_LINEAR);
        for (const TextureLevel& level : m_levels)
            if (m_withPixels || !m_immutable)
                writeLevel(level);
        const auto fits = [&](const TextureLevel& level) {
            return level.width - 2 * level.border ==
                   std::max((base.width - 2 * base.border) >> (level.level - base.level), 1);
        };
        if (m_withPixels && !std::ranges::all_of(m_levels, fits))
            m_out.add(Id::sfDoubt,
                      fmt::format("The levels of texture {} do not form one chain, and some "
                                  "drivers give wrong pixels for such levels (glGetTexImage).",
                                  m_name));
    }

    void writeView(GLuint root) {
        m_out.add(Id::glTextureView, m_name, m_target, root,
                  m_levels.empty() ? 0 : m_levels[0].internalFormat,
                  parameter(GL_TEXTURE_VIEW_MIN_LEVEL), parameter(GL_TEXTURE_VIEW_NUM_LEVELS),
                  parameter(GL_TEXTURE_VIEW_MIN_LAYER), parameter(GL_TEXTURE_VIEW_NUM_LAYERS));
    }

    void writeValues() {
        m_out.add(Id::glBindTexture, m_target, m_name);
        writeObjectSettings(m_out, m_features, textureTable(), m_target);
    }

private:
    static Triple sizeOf(const TextureLevel& level) {
        return {level.width, level.height, level.depth};
    }

    bool multisampled() const {
        return m_target == GL_TEXTURE_2D_MULTISAMPLE || m_target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
    }
    static bool hasDepth24(const TextureLevel& level) {
        return query(glGetTexLevelParameteriv, level.target, level.level, GL_TEXTURE_DEPTH_SIZE) ==
               24;
    }
    GLint parameter(GLenum pname) const { return query(glGetTexParameteriv, m_target, pname); }
    GLint baseValue(GLenum pname) const {
        return query(glGetTexLevelParameteriv, m_target, 0, pname);
    }

    // The families of texture calls differ only in how many offsets and sizes they take.
    void add(const ByDimensions& family, List head, std::optional<Triple> offset, Triple size,
             List tail) {
        const int dimensions = dimensionsOf(m_target);
        std::vector<Argument> arguments(head);
        if (offset)
            arguments.insert(arguments.end(), offset->begin(), offset->begin() + dimensions);
        arguments.insert(arguments.end(), size.begin(), size.begin() + dimensions);
        arguments.insert(arguments.end(), tail);
        m_out.addList(family[dimensions - 1], arguments);
    }

    // Into memory, NVIDIA gives the copy that it kept of the last read, although another context or
    // API has changed the image since.
    bool readThroughBuffer(std::span<std::uint8_t> into, auto read) const {
        GLuint buffer = 0;
        glGenBuffers(1, &buffer);
        const ScopeExit remove([&] { glDeleteBuffers(1, &buffer); });
        const ScopedBuffer bound(GL_PIXEL_PACK_BUFFER, buffer);
        glBufferData(GL_PIXEL_PACK_BUFFER, std::ssize(into), nullptr, GL_STREAM_READ);
        read(nullptr);
        return !raisedError() && readBoundBuffer(m_features, GL_PIXEL_PACK_BUFFER, 0, into);
    }

    // Lets the driver fill the last argument of the last call.
    void fill(const TextureLevel& level, std::size_t size, auto read) {
        clearErrors();
        const auto into = m_out.addBlock(m_out.last().command().parameterCount - 1, size);
        if (m_imported ? !readThroughBuffer(into, read) : (read(into.data()), raisedError()))
            m_out.missing(NameClass::Texture, m_name,
                          "the driver would not give the pixels of " +
                              enumName(level.internalFormat));
        else if (level.transfer.format == GL_DEPTH_COMPONENT && hasDepth24(level))
            padSmallDepths(into);
        m_out.sendIfLarge();
    }

    void writeBufferRange() {
        const GLint buffer = baseValue(GL_TEXTURE_BUFFER_DATA_STORE_BINDING);
        const GLint format = baseValue(GL_TEXTURE_INTERNAL_FORMAT);
        const GLint offset = baseValue(GL_TEXTURE_BUFFER_OFFSET);
        const GLint size = baseValue(GL_TEXTURE_BUFFER_SIZE);
        if (m_bufferStandIn != 0)
            return m_out.add(Id::glTexBufferRange, m_target, format, m_bufferStandIn, offset, size);
        if (buffer != 0 && !glIsBuffer(buffer))
            return m_out.missing(NameClass::Texture, m_name,
                                 fmt::format("it shows buffer {}, which was deleted", buffer));
        const ScopedBuffer bound(GL_ARRAY_BUFFER, buffer);
        // A whole buffer is followed as it grows; a range is not.
        if (buffer == 0 || size == 0 || size == boundBufferSize(m_features, GL_ARRAY_BUFFER))
            m_out.add(Id::glTexBuffer, m_target, format, buffer);
        else
            m_out.add(Id::glTexBufferRange, m_target, format, buffer, offset, size);
    }

    void writeMultisampled(const TextureLevel& base, Blitter* blitter) {
        add(m_immutable
                ? ByDimensions{{{}, Id::glTexStorage2DMultisample, Id::glTexStorage3DMultisample}}
                : ByDimensions{{{}, Id::glTexImage2DMultisample, Id::glTexImage3DMultisample}},
            {m_target, base.samples, base.internalFormat}, {}, sizeOf(base),
            {m_withPixels ? baseValue(GL_TEXTURE_FIXED_SAMPLE_LOCATIONS) : m_fixedSampleLocations});
        if (m_withPixels)
            writeSamples(base, blitter);
    }

    void writeSamples(const TextureLevel& base, Blitter* blitter) {
        const ImageFormat format{{base.width, base.height}, base.internalFormat, base.samples};
        bool whole = blitter != nullptr;
        for (GLint layer = 0; layer < base.depth && whole; ++layer) {
            for (const Aspect aspect : {Aspect::Color, Aspect::Depth, Aspect::Stencil})
                whole = writePaints(m_out, *blitter, NameClass::Texture, m_name,
                                    {m_target, m_name, 0, layer}, format, aspect) &&
                        whole;
            m_out.sendIfLarge();
        }
        glBindTexture(m_target, m_name);
        if (!whole)
            m_out.missing(NameClass::Texture, m_name, "its samples could not be read");
    }

    void writeCompressedLevel(const TextureLevel& level) {
        if (m_immutable)
            add(compressedSubImage, {level.target, level.level}, Triple{}, sizeOf(level),
                {level.internalFormat, level.compressedSize, 0});
        else
            add(compressedImage, {level.target, level.level, level.internalFormat}, {},
                sizeOf(level), {0, level.compressedSize, 0});
        if (m_withPixels)
            fill(level, level.compressedSize,
                 [&](void* into) { glGetCompressedTexImage(level.target, level.level, into); });
    }

    void writeLevel(const TextureLevel& level) {
        if (level.compressedSize != 0)
            return writeCompressedLevel(level);
        const Transfer& as = level.transfer;
        const bool inSlabs = level.byteSize() > Snapshot::slabBytes && glIsTexture(m_name) &&
                             m_features.since(45, never, "GL_ARB_get_texture_sub_image");
        // Given 32-bit values, a driver may choose 32-bit storage where the program had 24.
        const bool unsized24 =
            !m_forEs && level.internalFormat == GL_DEPTH_COMPONENT && hasDepth24(level);
        if (!m_immutable)
            add(texImage, {level.target, level.level, level.internalFormat}, {}, sizeOf(level),
                {level.border, as.format, unsized24 ? GL_UNSIGNED_BYTE : as.type, 0});
        if (!m_withPixels)
            return;
        if ((m_immutable || unsized24) && !inSlabs)
            add(subImage, {level.target, level.level}, Triple{}, sizeOf(level),
                {as.format, as.type, 0});
        if (inSlabs)
            return writeSlabs(level);
        fill(level, level.byteSize(), [&](void* into) {
            glGetTexImage(level.target, level.level, as.format,
                          as.type == GL_HALF_FLOAT_OES ? GL_HALF_FLOAT : as.type, into);
        });
    }

    void writeSlabs(const TextureLevel& level) {
        const Transfer& as = level.transfer;
        const std::size_t rowSize = as.pixelSize * level.width;
        const auto step = GLint(std::max<std::size_t>(Snapshot::slabBytes / rowSize, 1));
        const GLint face =
            m_target == GL_TEXTURE_CUBE_MAP ? level.target - GL_TEXTURE_CUBE_MAP_POSITIVE_X : 0;
        for (GLint z = 0; z < level.depth; ++z) {
            for (GLint y = 0; y < level.height; y += step) {
                const GLint rows = std::min(step, level.height - y);
                add(subImage, {level.target, level.level}, Triple{0, y, z}, {level.width, rows, 1},
                    {as.format, as.type, 0});
                fill(level, rowSize * rows, [&](void* into) {
                    glGetTextureSubImage(m_name, level.level, 0, y, z + face, level.width, rows, 1,
                                         as.format,
                                         as.type == GL_HALF_FLOAT_OES ? GL_HALF_FLOAT : as.type,
                                         GLsizei(rowSize * rows), into);
                });
            }
        }
    }

    Snapshot& m_out;
    const Features& m_features;
    bool m_forEs;
    GLenum m_target;
    GLuint m_name;
    std::vector<TextureLevel> m_levels;
    bool m_immutable;
    bool m_withPixels = true;
    bool m_imported = false;
    GLint m_fixedSampleLocations = GL_TRUE;
    GLuint m_bufferStandIn = 0;
};

} // namespace

TextureOutlines findLargeTextures(const SharedSource& source) {
    // A view and its root change through each other's names.
    std::set<GLuint> viewed;
    for (const auto& [view, root] : source.group.viewRoots)
        viewed.insert({view, root});
    TextureOutlines outlines;
    GLint64 total = 0;
    for (const GLuint name : source.group.names[int(NameClass::Texture)].list()) {
        const GLenum target = findTextureTarget(name);
        if (target == 0 || viewed.contains(name) ||
            source.group.importedImages.contains({NameClass::Texture, name}))
            continue;
        glBindTexture(target, name);
        Snapshot out([](ByteView) {});
        TextureWriter writer(out, source.features(), false, target, name);
        if (writer.plainBytes() >= largeBytes) {
            total += writer.plainBytes();
            writer.leavePixelsOut();
            writer.writeSections(source.group.id, nullptr);
            outlines[name] = {target, out.take()};
        }
        glBindTexture(target, 0);
    }
    return total >= muchBytes ? outlines : TextureOutlines();
}

void writeLateTexture(Snapshot& out, const Features& features, std::uint32_t group, GLenum target,
                      GLuint name) {
    const PlainReading plain(features);
    const ScopedTexture bound(target, name);
    TextureWriter(out, features, false, target, name).writeSections(group, nullptr);
}

void writeTextureImages(Snapshot& out, const Features& reader, bool forEs, GLenum target,
                        GLuint name) {
    const PlainReading plain(reader);
    const ScopedTexture bound(target, name);
    TextureWriter writer(out, reader, forEs, target, name);
    writer.takeAsImported();
    writer.writeStorage(nullptr);
    writer.writeValues();
}

std::vector<GLuint> writeTextures(Snapshot& out, const SharedSource& source,
                                  const TextureOutlines& unread) {
    for (const auto& [standIn, storage] : source.group.namelessStorage) {
        out.section(source.group.id, NameClass::Texture, standIn, SectionPart::Storage);
        TextureWriter(out, source.features(), storage, standIn).writeStorage(nullptr);
    }
    std::vector<GLuint> external;
    std::vector<GLuint> names = source.group.names[int(NameClass::Texture)].list();
    const auto& roots = source.group.viewRoots;
    std::stable_partition(names.begin(), names.end(),
                          [&](GLuint name) { return !roots.contains(name); });
    for (const GLuint name : names) {
        const GLenum target = findTextureTarget(name);
        if (target == 0 || target == GL_TEXTURE_EXTERNAL_OES) {
            if (glIsTexture(name) && source.owner.has("GL_OES_EGL_image_external"))
                external.push_back(name);
            continue;
        }
        if (unread.contains(name)) {
            out.section(source.group.id, NameClass::Texture, name, SectionPart::Storage);
            out.add(Id::glBindTexture, target, name);
            continue;
        }
        glBindTexture(target, name);
        TextureWriter writer(out, source.features(), source.owner.es(), target, name);
        if (const auto shown = source.group.textureBuffers.find(name);
            shown != source.group.textureBuffers.end() && shown->second.nameless)
            writer.showBuffer(shown->second.nameless->standIn);
        if (source.group.importedImages.contains({NameClass::Texture, name}))
            writer.takeAsImported();
        const GLuint root = roots.contains(name) ? roots.at(name) : 0;
        writer.writeSections(source.group.id, &source.blitter, root,
                             source.group.namelessStorage.contains(root));
        glBindTexture(target, 0);
    }
    return external;
}

namespace {

// Another context has deleted them. Only their binding here still reaches them.
void writeDeletedBoundTextures(Snapshot& out, Context& context) {
    const Features& features = context.features();
    const ScopeExit reactivate(
        [active = getInteger(GL_ACTIVE_TEXTURE)] { glActiveTexture(active); });
    std::set<GLuint> written;
    for (GLint unit = getInteger(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS); unit-- > 0;) {
        glActiveTexture(GL_TEXTURE0 + unit);
        for (const BindingPoint& point : textureTargets()) {
            const GLuint name = getInteger(point.binding);
            if (name != 0 && !glIsTexture(name) && written.insert(name).second)
                TextureWriter(out, features, features.es(), point.target, name)
                    .writeSections(context.group->id, nullptr);
        }
    }
}

} // namespace

void writeDefaultTextures(Snapshot& out, Context& context) {
    const Features& features = context.features();
    const PlainReading plain(features);
    if (context.group->hadSeveralContexts)
        writeDeletedBoundTextures(out, context);
    for (const SectionPart part : {SectionPart::Storage, SectionPart::Values}) {
        out.section(context.id, NameClass::Texture, 0, part);
        for (const BindingPoint& point : textureTargets()) {
            clearErrors();
            const GLuint bound = getInteger(point.binding);
            if (raisedError())
                continue;
            // Binding it again would make a new one.
            if (bound != 0 && !glIsTexture(bound))
                continue;
            glBindTexture(point.target, 0);
            TextureWriter writer(out, features, features.es(), point.target, 0);
            if (part == SectionPart::Storage)
                writer.writeStorage(nullptr);
            else
                writer.writeValues();
            glBindTexture(point.target, bound);
        }
    }
}

} // namespace stillframe::gl
