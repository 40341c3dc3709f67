// Buffers, and the samplers and labels that need no file of their own.
#include "wrappers/gl/capture/snapshot/snapshot.h"
#include "wrappers/gl/state/state_table.h"

namespace stillframe::gl {
namespace {

GLint bufferValue(GLenum pname) {
    return query(glGetBufferParameteriv, GL_ARRAY_BUFFER, pname);
}

} // namespace

void writeBufferContents(Snapshot& out, const Features& features, GLenum target, GLuint buffer,
                         GLint64 size) {
    for (GLint64 offset = 0; offset < size; offset += Snapshot::slabBytes) {
        const GLint64 part = std::min<GLint64>(size - offset, Snapshot::slabBytes);
        out.add(Id::sfBufferWrite, buffer, offset, part, 0);
        if (!readBoundBuffer(features, target, offset, out.addBlock(3, part)))
            out.missing(NameClass::Buffer, buffer, "the driver would not give its contents");
        out.sendIfLarge();
    }
}

void writeLabel(CallBuffer& out, const Features& features, GLenum identifier, GLuint name) {
    if (!features.since(43, 32, "GL_KHR_debug"))
        return;
    const std::string label =
        queryText(getInteger(GL_MAX_LABEL_LENGTH), glGetObjectLabel, identifier, name);
    if (!label.empty())
        out.add(Id::glObjectLabel, identifier, name, label.size(), label);
}

std::optional<Mapping> readMapping(const Features& features, GLuint buffer) {
    if (bufferValue(GL_BUFFER_MAPPED) == GL_FALSE)
        return std::nullopt;
    Mapping mapping{buffer,
                    static_cast<std::uint8_t*>(
                        query<void*>(glGetBufferPointerv, GL_ARRAY_BUFFER, GL_BUFFER_MAP_POINTER)),
                    0, boundBufferSize(features, GL_ARRAY_BUFFER), GL_MAP_WRITE_BIT};
    if (features.since(32, 30)) {
        const auto get = [](GLenum pname) {
            return query<GLint64>(glGetBufferParameteri64v, GL_ARRAY_BUFFER, pname);
        };
        mapping = {buffer, mapping.memory, get(GL_BUFFER_MAP_OFFSET), get(GL_BUFFER_MAP_LENGTH),
                   GLbitfield(get(GL_BUFFER_ACCESS_FLAGS))};
    } else if (features.has("GL_ARB_map_buffer_range")) {
        mapping = {buffer, mapping.memory, bufferValue(GL_BUFFER_MAP_OFFSET),
                   bufferValue(GL_BUFFER_MAP_LENGTH),
                   GLbitfield(bufferValue(GL_BUFFER_ACCESS_FLAGS))};
    }
    return mapping;
}

BufferSizes findLargeBuffers(const SharedSource& source) {
    BufferSizes buffers;
    GLint64 total = 0;
    for (const GLuint buffer : source.group.names[int(NameClass::Buffer)].list()) {
        if (!glIsBuffer(buffer) || source.group.lentBuffers.contains(buffer))
            continue;
        const ScopedBuffer bound(GL_ARRAY_BUFFER, buffer);
        // What is mapped can change with no call.
        if (const GLint64 size = boundBufferSize(source.features(), GL_ARRAY_BUFFER);
            size >= largeBytes && bufferValue(GL_BUFFER_MAPPED) == GL_FALSE)
            total += buffers[buffer] = size;
    }
    return total >= muchBytes ? buffers : BufferSizes();
}

std::vector<Mapping> writeBuffers(Snapshot& out, const SharedSource& source,
                                  const BufferSizes& unread) {
    std::vector<Mapping> mappings;
    for (const GLuint buffer : source.group.names[int(NameClass::Buffer)].list()) {
        if (!glIsBuffer(buffer))
            continue;
        glBindBuffer(GL_ARRAY_BUFFER, buffer);
        const GLint64 size = boundBufferSize(source.features(), GL_ARRAY_BUFFER);
        out.section(source.group.id, NameClass::Buffer, buffer, SectionPart::Storage);
        out.add(Id::glBindBuffer, GL_ARRAY_BUFFER, buffer);
        if (bufferValue(GL_BUFFER_IMMUTABLE_STORAGE) != 0)
            out.add(source.owner.es() ? Id::glBufferStorageEXT : Id::glBufferStorage,
                    GL_ARRAY_BUFFER, size, 0, bufferValue(GL_BUFFER_STORAGE_FLAGS));
        else
            out.add(Id::glBufferData, GL_ARRAY_BUFFER, size, 0, bufferValue(GL_BUFFER_USAGE));
        const std::optional<Mapping> mapping = readMapping(source.features(), buffer);
        if (mapping)
            mappings.push_back(*mapping);
        // GL can neither read nor use such a buffer; it is read when it is unmapped.
        if (mapping ? (mapping->access & GL_MAP_PERSISTENT_BIT) != 0 : !unread.contains(buffer))
            writeBufferContents(out, source.features(), GL_ARRAY_BUFFER, buffer, size);
        writeLabel(out, source.features(), GL_BUFFER, buffer);
    }
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    return mappings;
}

void writeSamplers(Snapshot& out, const SharedSource& source) {
    for (const GLuint sampler : source.group.names[int(NameClass::Sampler)].list()) {
        if (!glIsSampler(sampler))
            continue;
        out.section(source.group.id, NameClass::Sampler, sampler, SectionPart::Values);
        writeObjectSettings(out, source.features(), samplerTable(), sampler);
        writeLabel(out, source.features(), GL_SAMPLER, sampler);
    }
}

} // namespace stillframe::gl
