#include "protocol/calls/call_text.h"

#include "base/text.h"

#include <fmt/format.h>

namespace stillframe::protocol::calls {
namespace {

constexpr std::uint64_t mostShown = 16; // of an array
constexpr int deepestShown = 16;

class Printer {
public:
    void structure(Input& in, const Type& type, bool named, bool inChain = false) {
        if (++m_depth > deepestShown)
            throw WireError("a call's structures are nested too deeply");
        const char* comma = "";
        for (const Member& member : type.members) {
            if (member.shape == Shape::Tag || (member.shape == Shape::Next && inChain) ||
                (member.shape == Shape::Omitted && named))
                continue;
            if (member.shape == Shape::Inline && member.has(Member::Output)) {
                text.result = textOfScalar(*member.type, in.scalar(*member.type));
                continue;
            }
            const std::size_t start = text.arguments.size();
            text.arguments += comma;
            if (named)
                text.arguments.append(member.name).append(" = ");
            if (print(in, member))
                comma = ", ";
            else
                text.arguments.resize(start);
        }
        --m_depth;
    }

    CallText text;

private:
    // False for an empty chain, or what a union does not hold.
    bool print(Input& in, const Member& member) {
        if (member.shape == Shape::Next)
            return chain(in, *member.type);
        if (member.shape == Shape::Choice && in.get<std::uint32_t>() == 0)
            return false;
        if (member.shape == Shape::Omitted) {
            text.arguments += "…";
        } else if (member.shape == Shape::Inline || member.shape == Shape::Choice) {
            values(in, member, member.count, member.count > 1);
        } else if (member.shape == Shape::Text || member.shape == Shape::InlineText) {
            letters(in);
        } else if (const auto count = in.get<std::uint32_t>(); count >= valuesLeftOut) {
            text.arguments += count == noValues ? "NULL" : "…";
        } else if (member.shape == Shape::Pointer && member.type->kind == Kind::Bytes &&
                   member.type->size == 1) {
            text.arguments += fmt::format("<{} bytes>", in.take(count).size());
        } else {
            values(in, member, count, member.length != nullptr);
        }
        return true;
    }

    void values(Input& in, const Member& member, std::uint64_t count, bool isList) {
        std::string& out = text.arguments;
        out += isList ? "[" : "";
        std::size_t shownEnd = 0;
        for (std::uint64_t at = 0; at < count; ++at) {
            if (at == mostShown && member.shape != Shape::Texts && member.type->plain) {
                in.take((count - at) * member.type->size);
                break;
            }
            out += at == 0 ? "" : ", ";
            if (member.shape == Shape::Texts)
                letters(in);
            else
                value(in, *member.type);
            shownEnd = at < mostShown ? out.size() : shownEnd;
            out.resize(shownEnd);
        }
        out += count > mostShown ? fmt::format(", … {} in all", count) : "";
        out += isList ? "]" : "";
    }

    void value(Input& in, const Type& type) {
        if (type.kind == Kind::Struct) {
            text.arguments += '{';
            structure(in, type, true);
            text.arguments += '}';
        } else if (type.kind == Kind::Bytes) {
            bytes(in, type);
        } else {
            text.arguments += textOfScalar(type, in.scalar(type));
        }
    }

    // A union is shown as each of its members, since nothing says which one is meant.
    void bytes(Input& in, const Type& type) {
        const ByteView all = in.take(type.size);
        if (type.members.empty())
            text.arguments += fmt::format("0x{:02x}", fmt::join(all, ""));
        for (const Member& member : type.members) {
            Input again(all);
            text.arguments.append(&member == type.members.data() ? "{" : " or ");
            text.arguments.append(member.name).append(" = ");
            print(again, member);
            text.arguments += &member == &type.members.back() ? "}" : "";
        }
    }

    void letters(Input& in) {
        const auto length = in.get<std::uint32_t>();
        if (length == noValues) {
            text.arguments += "NULL";
            return;
        }
        const ByteView stored = in.take(length);
        text.arguments += base::jsonString(std::string(stored.begin(), stored.end()));
    }

    bool chain(Input& in, const Type& all) {
        bool any = false;
        while (const auto size = in.get<std::uint32_t>()) {
            Input one(in.take(size));
            const auto tag = one.get<std::uint32_t>();
            text.arguments += std::exchange(any, true) ? " -> " : "";
            if (const Type* type = all.chained(tag)) {
                text.arguments.append(type->name) += '{';
                structure(one, *type, true, true);
                text.arguments += '}';
            } else {
                text.arguments += fmt::format("<structure {}>", tag);
            }
        }
        return any;
    }

    int m_depth = 0;
};

} // namespace

CallText textOfCall(ByteView bytes, const Type& type) {
    Input in(bytes);
    Printer printer;
    printer.structure(in, type, false);
    return std::move(printer.text);
}

std::string textOfScalar(const Type& type, std::uint64_t value) {
    const int unused = 64 - 8 * int(storedSize(type));
    switch (type.kind) {
    case Kind::Signed:
        return fmt::to_string(std::int64_t(value << unused) >> unused);
    case Kind::Float:
        return type.size == 4 ? fmt::to_string(std::bit_cast<float>(std::uint32_t(value)))
                              : fmt::to_string(std::bit_cast<double>(value));
    case Kind::Handle:
        return value == 0 ? "NULL" : nameOfHandle(type, value);
    default:
        return nameOfConstant(type, value);
    }
}

std::string nameOfHandle(const Type& type, std::uint64_t number) {
    return fmt::format("{}:{}", type.name, number);
}

std::string nameOfConstant(const Type& type, std::uint64_t value) {
    if (const auto whole = std::ranges::find(type.constants, value, &Constant::value);
        whole != type.constants.end())
        return whole->name;
    std::string text;
    for (const Constant& constant : type.constants) {
        if (type.kind == Kind::Flags && std::has_single_bit(constant.value) &&
            (value & constant.value) != 0) {
            text.append(text.empty() ? "" : " | ").append(constant.name);
            value &= ~constant.value;
        }
    }
    if (text.empty())
        return type.kind == Kind::Flags && value != 0 ? fmt::format("{:#x}", value)
                                                      : fmt::to_string(value);
    return value == 0 ? text : fmt::format("{} | {:#x}", text, value);
}

} // namespace stillframe::protocol::calls
