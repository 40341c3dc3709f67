#include "protocol/calls/coding.h"

#include "base/copy_bytes.h"

namespace stillframe::protocol::calls {
namespace {

// No structure of an API lies so deep. One in a chain could hold itself.
constexpr int deepest = 16;
constexpr std::size_t mostMembers = 128;

[[noreturn]] void refuse(const Type& type, const Member& member, const char* fault) {
    throw WireError(std::string(member.name) + " of " + type.name + ' ' + fault);
}

class Decoder {
public:
    Decoder(Arena& arena, Translator& translator) : m_arena(arena), m_translator(translator) {}

    void structure(Input& in, const Type& type, std::uint8_t* owner, bool inChain = false) {
        if (++m_depth > deepest)
            throw WireError("a call's structures are nested too deeply");
        std::uint32_t counts[mostMembers];
        std::size_t arrays = 0;
        for (const Member& member : type.members) {
            std::uint8_t* place = owner + member.offset;
            if (member.shape == Shape::Inline)
                values(in, member, place, member.count);
            else if (member.shape == Shape::Tag)
                std::memcpy(place, &type.tag, sizeof type.tag);
            else if (member.shape == Shape::Next && !inChain)
                chain(in, *member.type, place);
            else if (member.shape == Shape::Pointer || member.shape == Shape::Texts)
                counts[arrays++] = array(in, member, place);
            else if (member.shape == Shape::Text || member.shape == Shape::InlineText)
                text(in, type, member, place);
            else if (member.shape == Shape::Choice)
                choice(in, type, member, owner);
        }
        if (arrays != 0)
            checkArrays(type, owner, counts);
        m_translator.decoded(type, owner);
        --m_depth;
    }

private:
    static void store(std::uint8_t* place, const void* pointer) {
        std::memcpy(place, &pointer, sizeof pointer);
    }

    void values(Input& in, const Member& member, std::uint8_t* place, std::uint64_t count) {
        const Type& type = *member.type;
        if (type.plain && !member.has(Member::Watched)) {
            base::copyBytes(in.take(count * type.size), place);
            return;
        }
        for (; count > 0; --count, place += type.size) {
            if (type.kind == Kind::Struct) {
                structure(in, type, place);
                continue;
            }
            std::uint64_t value = in.scalar(type);
            value = member.has(Member::Watched) ? m_translator.value(member, value) : value;
            std::memcpy(place, &value, type.size);
        }
    }

    // What chooses it comes before it.
    void choice(Input& in, const Type& type, const Member& member, std::uint8_t* owner) {
        const auto count = in.get<std::uint32_t>();
        if (count != (member.isValid(owner) ? 1 : 0))
            refuse(type, member, "is not the member of its union that is chosen");
        values(in, member, owner + member.offset, count);
    }

    std::uint32_t array(Input& in, const Member& member, std::uint8_t* place) {
        const auto count = in.get<std::uint32_t>();
        if (count >= valuesLeftOut)
            return count;
        const std::size_t size = member.shape == Shape::Texts ? sizeof(char*) : member.type->size;
        // So that memory grows only with the bytes that are read.
        if (std::uint64_t(count) * (member.type->plain ? member.type->size : 4) > in.left())
            throw WireError("an array is longer than its call");
        auto* first = static_cast<std::uint8_t*>(m_arena.take(count * size));
        store(place, first);
        if (member.shape == Shape::Pointer)
            values(in, member, first, count);
        else
            for (std::uint32_t at = 0; at < count; ++at)
                store(first + at * size, letters(in.take(in.get<std::uint32_t>())));
        return count;
    }

    void* letters(ByteView stored) {
        auto* copy = static_cast<std::uint8_t*>(m_arena.take(stored.size() + 1));
        base::copyBytes(stored, copy);
        return copy;
    }

    void text(Input& in, const Type& type, const Member& member, std::uint8_t* place) {
        const auto length = in.get<std::uint32_t>();
        if (member.shape == Shape::InlineText && length < member.count)
            std::ranges::copy(in.take(length), place);
        else if (member.shape == Shape::Text && length != noValues)
            store(place, letters(in.take(length)));
        else if (member.shape == Shape::InlineText || member.has(Member::Required))
            refuse(type, member, "has no text that fits");
    }

    void chain(Input& in, const Type& all, std::uint8_t* place) {
        while (const auto size = in.get<std::uint32_t>()) {
            Input one(in.take(size));
            const auto tag = one.get<std::uint32_t>();
            const Type* type = all.chained(tag);
            if (type == nullptr)
                m_translator.unknown(tag);
            if (type == nullptr || !m_translator.keeps(*type))
                continue;
            auto* link = static_cast<std::uint8_t*>(m_arena.take(type->size));
            structure(one, *type, link, true);
            store(std::exchange(place, link + offsetof(Link, next)), link);
        }
    }

    static void checkArrays(const Type& type, const void* owner, const std::uint32_t* counts) {
        for (const Member& member : type.members) {
            if (member.shape != Shape::Pointer && member.shape != Shape::Texts)
                continue;
            const std::uint32_t count = *counts++;
            const std::uint64_t length = member.length != nullptr ? member.length(owner) : 1;
            const bool needed = member.has(Member::Required) && length != 0 &&
                                (member.isValid == nullptr || member.isValid(owner));
            if (count >= valuesLeftOut ? needed : count != length)
                refuse(type, member, "has not the length that it should");
        }
    }

    Arena& m_arena;
    Translator& m_translator;
    int m_depth = 0;
};

} // namespace

void* decodeCall(ByteView bytes, const Type& type, Arena& arena, Translator& translator) {
    Input in(bytes);
    auto* structure = static_cast<std::uint8_t*>(arena.take(type.size));
    Decoder(arena, translator).structure(in, type, structure);
    if (in.left() != 0)
        throw WireError("a call goes on after its last value");
    return structure;
}

} // namespace stillframe::protocol::calls
