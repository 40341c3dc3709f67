#include "protocol/calls/coding.h"

namespace stillframe::protocol::calls {
namespace {

class Encoder {
public:
    Encoder(Output& out, const Encoding& how) : m_out(out), m_how(how) {}

    void structure(const Type& type, const std::uint8_t* owner, bool inChain = false) {
        for (const Member& member : type.members) {
            const std::uint8_t* place = owner + member.offset;
            if (member.shape == Shape::Inline)
                values(member, place, member.count);
            else if (member.shape == Shape::Next && !inChain)
                chain(*member.type, valueAt<const Link*>(place));
            else if (member.shape == Shape::Pointer || member.shape == Shape::Texts)
                array(member, owner);
            else if (member.shape == Shape::Text)
                text(valueAt<const char*>(place), SIZE_MAX);
            else if (member.shape == Shape::InlineText)
                text(reinterpret_cast<const char*>(place), member.count - 1);
            else if (member.shape == Shape::Choice)
                choice(member, owner);
        }
    }

private:
    void choice(const Member& member, const std::uint8_t* owner) {
        const std::uint32_t count = member.isValid(owner) ? 1 : 0;
        m_out.put(count);
        values(member, owner + member.offset, count);
    }

    void values(const Member& member, const std::uint8_t* place, std::uint64_t count) {
        const Type& type = *member.type;
        const bool watched = m_how.translator != nullptr && member.has(Member::Watched);
        if (type.kind == Kind::Struct && !type.plain) {
            for (; count > 0; --count, place += type.size)
                structure(type, place);
        } else if (!watched && storedSize(type) == type.size) {
            copy(place, count * type.size);
        } else {
            for (; count > 0; --count, place += type.size) {
                std::uint64_t value = 0;
                std::memcpy(&value, place, type.size);
                value = watched ? m_how.translator->value(member, value) : value;
                m_out.append(&value, storedSize(type));
            }
        }
    }

    // With a size that the compiler knows, the usual ones take no call.
    void copy(const std::uint8_t* place, std::size_t bytes) {
        if (bytes == 4)
            m_out.put(valueAt<std::uint32_t>(place));
        else if (bytes == 8)
            m_out.put(valueAt<std::uint64_t>(place));
        else
            m_out.append(place, bytes);
    }

    void array(const Member& member, const std::uint8_t* owner) {
        const auto* first = valueAt<const std::uint8_t*>(owner + member.offset);
        if (first == nullptr || (member.isValid != nullptr && !member.isValid(owner)))
            return m_out.put(noValues);
        if (member.has(Member::Output) && !m_how.outputs)
            return m_out.put(valuesLeftOut);
        const std::uint64_t count = member.length != nullptr ? member.length(owner) : 1;
        if (count > m_how.mostValues && member.type->plain)
            return m_out.put(valuesLeftOut);
        m_out.put(std::uint32_t(count));
        if (member.shape == Shape::Pointer)
            return values(member, first, count);
        for (std::uint64_t at = 0; at < count; ++at)
            text(valueAt<const char*>(first + at * sizeof(char*)), SIZE_MAX);
    }

    void text(const char* letters, std::size_t most) {
        if (letters == nullptr)
            return m_out.put(noValues);
        const std::size_t length = most == SIZE_MAX ? std::strlen(letters) : strnlen(letters, most);
        m_out.put(std::uint32_t(length));
        m_out.append(letters, length);
    }

    // Each has its size, so that a reader can pass over one that it does not know.
    void chain(const Type& all, const Link* link) {
        for (; link != nullptr; link = link->next) {
            const Type* type = all.chained(link->tag);
            if (type == nullptr && m_how.translator != nullptr)
                m_how.translator->unknown(link->tag);
            if (type == nullptr || (m_how.translator != nullptr && !m_how.translator->keeps(*type)))
                continue;
            const std::size_t start = m_out.size();
            m_out.put(std::uint32_t());
            m_out.put(link->tag);
            structure(*type, reinterpret_cast<const std::uint8_t*>(link), true);
            m_out.putAt(start, std::uint32_t(m_out.size() - start - 4));
        }
        m_out.put(std::uint32_t());
    }

    Output& m_out;
    const Encoding& m_how;
};

} // namespace

void encodeCall(Output& out, const Type& type, const void* structure, const Encoding& how) {
    Encoder(out, how).structure(type, static_cast<const std::uint8_t*>(structure));
}

} // namespace stillframe::protocol::calls
