// Words a recorded call by its journal's vocabulary.
#include "server/opencl/journal/reader.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>
#include <utility>

namespace stillframe::server::journal {
namespace {

using protocol::ByteView;
using records::Form;
using records::Parameter;

constexpr std::size_t mostBytesShown = 32;

std::uint64_t wordOf(ByteView bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data(), std::min(bytes.size(), sizeof word));
    return word;
}

std::int64_t signExtended(std::uint64_t word, std::size_t size) {
    return size == 4 ? std::int32_t(word) : std::int64_t(word);
}

std::string addressText(std::uint64_t word) {
    return word == 0 ? "NULL" : fmt::format("{:#x}", word);
}

struct Formatter {
    const Reader& reader;
    std::uint32_t thread;

    std::string objectOr(std::uint64_t word, std::string otherwise) const {
        const Object* object = reader.objectAt(word, thread);
        return object ? reader.nameOf(*object) : std::move(otherwise);
    }

    std::string bits(std::uint8_t group, std::uint64_t word) const {
        if (const std::string* name = reader.constantName(group, word))
            return *name;
        std::string text;
        for (std::uint64_t left = word; left != 0; left &= left - 1) {
            const std::uint64_t bit = left & -left;
            const std::string* name = reader.constantName(group, bit);
            text += (text.empty() ? "" : " | ") + (name ? *name : addressText(bit));
        }
        return text.empty() ? "0" : text;
    }

    std::string value(Form form, const Parameter& parameter, std::uint64_t word) const {
        const std::int64_t number = signExtended(word, parameter.size);
        if (form == Form::Unsigned || form == Form::Signed)
            return form == Form::Signed ? std::to_string(number) : std::to_string(word);
        if (form == Form::Bits)
            return bits(parameter.group, word);
        if (form != Form::Enum)
            return objectOr(word, addressText(word));
        const std::string* name = reader.constantName(parameter.group, number);
        return name ? *name : number < 10 ? std::to_string(number) : addressText(word);
    }

    // Only the driver knows its type, so each reading that could be meant is given.
    std::string data(ByteView bytes, std::size_t size) const {
        const std::uint64_t word = wordOf(bytes);
        const auto isText = [](std::uint8_t byte) { return byte >= ' ' || byte == '\n'; };
        if (size != 4 && size != 8 && size > 2 && (bytes.back() == 0 || bytes.size() < size) &&
            std::ranges::all_of(bytes.first(bytes.size() - 1), isText))
            return text(bytes, size);
        if (size > 8 || !std::has_single_bit(size)) {
            std::string digits;
            for (const std::uint8_t byte : bytes.first(std::min(bytes.size(), mostBytesShown)))
                digits += fmt::format(" {:02x}", byte);
            return fmt::format("{{{} bytes:{}{}}}", size, digits,
                               size > mostBytesShown ? " ..." : "");
        }
        const std::int64_t number = signExtended(word, size);
        const double real =
            size == 4 ? std::bit_cast<float>(std::uint32_t(word)) : std::bit_cast<double>(word);
        std::string shown = std::to_string(number);
        if (size == 4 ? std::isnormal(float(real)) : size == 8 && std::isnormal(real))
            shown += size == 4 ? fmt::format(" or {}f", float(real)) : fmt::format(" or {}", real);
        return '{' + objectOr(word, shown) + '}';
    }

    static std::string text(ByteView bytes, std::size_t size) {
        return fmt::format("\"{}\"{}", std::string(bytes.begin(), std::ranges::find(bytes, 0)),
                           bytes.size() < size ? "..." : "");
    }

    std::string pointee(const Parameter& parameter, ByteView bytes, std::size_t size) const {
        if (parameter.form == Form::Text)
            return text(bytes, size);
        if (parameter.form == Form::Data)
            return data(bytes, size);
        std::string list;
        for (std::size_t at = 0; (at + 1) * parameter.size <= bytes.size(); ++at) {
            std::uint64_t word = wordOf(bytes.subspan(at * parameter.size, parameter.size));
            Form form = parameter.form;
            if (form == Form::Properties)
                form = at % 2 == 0 || word <= UINT16_MAX ? Form::Enum : Form::Address;
            else if (form == Form::Tagged)
                form = at == 0 ? Form::Enum : Form::Unsigned;
            if (form == Form::Enum)
                word = std::uint32_t(word); // a tag is followed by padding
            list += (at == 0 ? "" : ", ") + value(form, parameter, word);
        }
        return '{' + list + (bytes.size() < size ? ", ...}" : "}");
    }
};

void addArgument(std::string& list, const Parameter& parameter, const std::string& value) {
    list += (list.empty() ? "" : ", ") + parameter.name + '=' + value;
}

} // namespace

protocol::TracedCall decodeCall(const Reader& reader) {
    const auto call = reader.plain<records::Call>();
    const records::Function& function = reader.vocabulary().functions.at(call.function);
    const Formatter formatter{reader, call.thread};
    protocol::TracedCall traced{call.thread, call.start, call.end, function.name};
    std::size_t wordAt = sizeof call;
    std::size_t pointeeAt = wordAt + function.parameters.size() * sizeof(std::uint64_t);
    for (const Parameter& parameter : function.parameters) {
        const auto word = reader.plain<std::uint64_t>(std::exchange(wordAt, wordAt + 8));
        if (!parameter.indirect) {
            addArgument(traced.arguments, parameter,
                        formatter.value(parameter.form, parameter, word));
            continue;
        }
        const auto [kept, size] = reader.plain<records::Pointee>(pointeeAt);
        const ByteView rest = reader.bytes().subspan(pointeeAt + sizeof(records::Pointee));
        const ByteView bytes = rest.first(std::min<std::size_t>(kept, rest.size()));
        pointeeAt += sizeof(records::Pointee) + kept;
        addArgument(traced.arguments, parameter,
                    bytes.empty() ? addressText(word) : formatter.pointee(parameter, bytes, size));
    }
    if (function.result.form != Form::Nothing)
        traced.result = formatter.value(function.result.form, function.result, call.result);
    if (call.error != 0)
        traced.error = reader.errorName(call.error);
    return traced;
}

std::vector<protocol::TracedCall> openCalls(const Reader& reader) {
    std::vector<protocol::TracedCall> calls;
    for (const records::OpenCall& open : reader.header().openCalls) {
        if (open.function == 0 || open.function > reader.vocabulary().functions.size())
            continue;
        const records::Function& function = reader.vocabulary().functions[open.function - 1];
        protocol::TracedCall& call = calls.emplace_back(protocol::TracedCall{
            open.thread, open.start, open.start, function.name, "", "?", "has not returned"});
        for (std::size_t at = 0; at < function.parameters.size(); ++at) {
            const Parameter& parameter = function.parameters[at];
            addArgument(call.arguments, parameter,
                        Formatter{reader, open.thread}.value(parameter.indirect ? Form::Address
                                                                                : parameter.form,
                                                             parameter, open.words[at]));
        }
    }
    std::ranges::sort(calls, {}, &protocol::TracedCall::start);
    return calls;
}

} // namespace stillframe::server::journal
