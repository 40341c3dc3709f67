#include "wrappers/gl/replay/bindless.h"

#include "wrappers/gl/state/uniforms.h"

#include <cstring>

namespace stillframe::gl {
namespace {

constexpr GLint64 handleSize = sizeof(GLuint64);

} // namespace

Bindless::~Bindless() {
    afterBufferRead = nullptr;
}

void Bindless::findHandles(std::span<const Call> frame) {
    for (const Call call : frame)
        if (call.command().action == Action::GetHandle && !call.is(CallFlag::Skipped))
            m_known.insert(call.arguments().result());
    m_known.erase(0);
    if (inUse())
        afterBufferRead = std::bind_front(&Bindless::restorePrograms, this);
}

Bindless::Handle Bindless::find(Word programs) const {
    const auto found = m_handles.find({m_device.group(), programs});
    return found == m_handles.end() ? Handle() : found->second;
}

void Bindless::follow(Call call) {
    const Command& command = call.command();
    if (call.is(CallFlag::DrawBegin) || command.has(Trait::Computes))
        writeOurs();
    else if (const auto data =
                 command.has(Trait::WritesBuffer) ? command.find("data") : std::nullopt)
        noteWrite(call, call.block(*data).value_or(ByteView()));
}

void Bindless::noteWrite(Call call, ByteView data) {
    const Arguments arguments = call.arguments();
    const ObjectKey buffer = m_names.bufferOf(arguments);
    const bool whole = !call.command().find("offset");
    const GLint64 start = whole ? 0 : arguments.at<GLint64>(*call.command().find("offset"));
    if (start < 0 || start > INT64_MAX - std::ssize(data))
        return;
    const GLint64 end = start + std::ssize(data);
    m_places.erase(m_places.lower_bound({buffer, start - handleSize + 1}),
                   m_places.lower_bound({buffer, whole ? INT64_MAX : end}));
    for (GLint64 at = -start & (handleSize - 1); at + handleSize <= std::ssize(data);
         at += handleSize) {
        Word value = 0;
        std::memcpy(&value, &data[at], sizeof value);
        if (!m_known.contains(value))
            continue;
        m_places[{buffer, start + at}] = value;
        m_stale.insert({buffer, start + at});
    }
}

void Bindless::writeOurs() {
    if (std::exchange(m_handlesChanged, false))
        for (const auto& [place, programs] : m_places)
            m_stale.insert(place);
    std::erase_if(m_stale, [&](const Place& place) {
        if (place.first.scope != m_device.group())
            return false;
        const auto held = m_places.find(place);
        const GLuint buffer = m_names.find(NameClass::Buffer, place.first.name);
        const Word ours = held == m_places.end() ? 0 : find(held->second).ours;
        if (buffer != 0 && ours != 0) {
            const ScopedBuffer bound(GL_ARRAY_BUFFER, buffer);
            glBufferSubData(GL_ARRAY_BUFFER, place.second, sizeof ours, &ours);
        }
        return true;
    });
}

void Bindless::restorePrograms(GLuint ourBuffer, GLint64 offset, std::span<std::uint8_t> bytes) {
    const ObjectKey buffer =
        m_names.keyOf(NameClass::Buffer, m_names.programs(NameClass::Buffer, ourBuffer));
    for (auto place = m_places.lower_bound({buffer, offset});
         place != m_places.end() &&
         place->first <= Place{buffer, offset + std::ssize(bytes) - handleSize};
         ++place) {
        std::uint8_t* at = &bytes[place->first.second - offset];
        if (const Word ours = find(place->second).ours; std::memcmp(at, &ours, sizeof ours) == 0)
            std::memcpy(at, &place->second, sizeof ours);
    }
}

void Bindless::translate(Call call, PreparedCall& prepared) {
    const Command& command = call.command();
    if (command.action == Action::Residency) {
        prepared.words[0] = find(prepared.words[0]).ours;
        return;
    }
    const std::size_t last = command.parameterCount - 1;
    const bool single = command.parameters()[last].data == Data::Value;
    const ByteView given = single ? bytesOf(std::span(prepared.words).subspan(last, 1))
                                  : call.block(last).value_or(ByteView());
    const GLuint program = programReachedBy(m_device.features(), prepared.arguments());
    GLint location = prepared.arguments().get<GLint>(Role::Location);
    m_arguments.resize(given.size() / handleSize);
    std::memcpy(m_arguments.data(), given.data(), m_arguments.size() * handleSize);
    for (Word& handle : m_arguments) {
        m_uniforms[{m_device.group(), program, location++}] = handle;
        handle = find(handle).ours;
    }
    prepared.words.at(last) = single ? m_arguments[0] : toWord(m_arguments.data());
}

void Bindless::assign(Call call, Word ours) {
    Handle& handle = m_handles[{m_device.group(), call.arguments().result()}];
    m_handlesChanged = m_handlesChanged || handle.ours != ours;
    handle = {ours, call.arguments().at(0)};
}

GLuint Bindless::textureOf(GLuint ourProgram, GLint location) const {
    const auto found = m_uniforms.find({m_device.group(), ourProgram, location});
    return found == m_uniforms.end() ? 0 : find(found->second).texture;
}

} // namespace stillframe::gl
