#include "wrappers/d3d/calls/call_text.h"

#include "wrappers/d3d/system/text.h"

#include <d3d11.h>
#include <d3d9.h>

#include <algorithm>

namespace stillframe::d3d {
namespace {

constexpr std::size_t mostItemsShown = 16;

#define NAMED(name)                                                                                \
    Constant {                                                                                     \
        std::uint32_t(name), #name, 0                                                              \
    }
const Constant results[] = {NAMED(S_OK),
                            NAMED(S_FALSE),
                            NAMED(E_FAIL),
                            NAMED(E_INVALIDARG),
                            NAMED(E_NOINTERFACE),
                            NAMED(E_NOTIMPL),
                            NAMED(E_OUTOFMEMORY),
                            NAMED(E_POINTER),
                            NAMED(D3DERR_DEVICELOST),
                            NAMED(D3DERR_DEVICENOTRESET),
                            NAMED(D3DERR_INVALIDCALL),
                            NAMED(D3DERR_NOTAVAILABLE),
                            NAMED(D3DERR_NOTFOUND),
                            NAMED(D3DERR_OUTOFVIDEOMEMORY),
                            NAMED(D3DERR_WASSTILLDRAWING),
                            NAMED(DXGI_ERROR_DEVICE_REMOVED),
                            NAMED(DXGI_ERROR_INVALID_CALL),
                            NAMED(DXGI_ERROR_MORE_DATA),
                            NAMED(DXGI_ERROR_NOT_FOUND),
                            NAMED(DXGI_ERROR_UNSUPPORTED),
                            NAMED(DXGI_ERROR_WAS_STILL_DRAWING),
                            NAMED(DXGI_STATUS_OCCLUDED)};
#undef NAMED

const Constant* findConstant(std::span<const Constant> constants, Word value) {
    const auto found = std::ranges::find(constants, std::uint32_t(value), &Constant::value);
    return found != constants.end() ? &*found : nullptr;
}

// Constants with several bits go first, since they may be numbers within the flags.
std::string flagsText(const Type& type, std::uint32_t bits) {
    if (const Constant* exact = findConstant(type.constants, bits))
        return exact->name;
    std::string text;
    for (int width = 8; width > 0; --width) {
        for (const Constant& one : type.constants) {
            if (std::popcount(one.value) == width && (bits & one.value) == one.value) {
                append(text, one.name, " | ");
                bits &= ~one.value;
            }
        }
    }
    if (bits != 0)
        append(text, hexText(bits), " | ");
    return text.empty() ? "0" : text;
}

std::string guidText(const GUID& guid) {
    for (const Type& type : types())
        if (type.kind == Kind::Object && type.guid == guid)
            return concat("IID_", type.name);
    wchar_t text[40];
    StringFromGUID2(guid, text, 40);
    return narrow(text);
}

std::string itemsText(const Type& type, const std::uint8_t* items, std::size_t count) {
    std::string text;
    for (std::size_t at = 0; at < std::min(count, mostItemsShown); ++at)
        append(text, itemText(type, items + at * type.size));
    return count > mostItemsShown ? concat(text, ", and ", count - mostItemsShown, " more") : text;
}

// A view's union holds the member that its dimension names.
bool inUse(const Type& type, const Field& field, const std::uint8_t* item) {
    if (!field.inUnion)
        return true;
    const Field& dimension = type.fields[1];
    return lowerCase(itemText(types()[dimension.type], item + dimension.offset))
        .ends_with('_' + lowerCase(field.name));
}

std::string argumentText(const Call& call, std::size_t at) {
    const Parameter& parameter = call.method->parameters[at - 1];
    const Type* type = &types()[parameter.type];
    if (type->kind == Kind::ByState)
        type = &typeOfState(types()[call.method->parameters[at - 2].type], call.arguments[at - 1]);
    if (parameter.pass == Pass::Value)
        return wordText(*type, call.arguments[at]);
    const std::uint32_t count = call.counts[at];
    if (call.arguments[at] == 0 && count == 0)
        return "NULL";
    if (type->kind == Kind::Void || parameter.length == Length::Tokens)
        return concat("<", count * type->size, " bytes>");
    const std::string items = itemsText(*type, fromWord<std::uint8_t*>(call.arguments[at]), count);
    if (parameter.length != Length::Fixed || parameter.factor != 1)
        return '[' + items + ']';
    return parameter.pass == Pass::Out ? '&' + items : items;
}

} // namespace

std::string refText(Ref ref) {
    constexpr const char* names[16] = {"object", "device",  "context", "swapchain", "commands",
                                       "buffer", "texture", "surface", "view",      "layout",
                                       "shader", "state",   "query"};
    const char* name = names[std::size_t(classOf(ref))];
    return ref == 0 ? "NULL" : concat(name != nullptr ? name : names[0], ":", ref >> 4);
}

std::string wordText(const Type& type, Word word) {
    const Word value = type.size < sizeof word ? word & ((Word(1) << type.size * 8) - 1) : word;
    switch (type.kind) {
    case Kind::Void:
        return "";
    case Kind::Signed:
        return concat(std::int32_t(value));
    case Kind::Float:
        return floatText(fromWord<float>(value));
    case Kind::Boolean:
        return value != 0 ? "TRUE" : "FALSE";
    case Kind::Result:
    case Kind::Enum:
        if (const Constant* known =
                findConstant(type.kind == Kind::Enum ? type.constants : results, value))
            return known->name;
        if (std::string_view(type.name) == "D3DTRANSFORMSTATETYPE" && value >= D3DTS_WORLD)
            return value == D3DTS_WORLD ? "D3DTS_WORLD"
                                        : concat("D3DTS_WORLDMATRIX(", value - D3DTS_WORLD, ")");
        return value < 0x10000 ? concat(value) : hexText(value);
    case Kind::Flags:
        return flagsText(type, std::uint32_t(value));
    case Kind::Text:
        return value != 0 ? concat("\"", fromWord<const char*>(value), "\"") : "NULL";
    case Kind::WideText:
        return value != 0 ? '"' + narrow(fromWord<const wchar_t*>(value)) + '"' : "NULL";
    case Kind::Pointer:
        return value != 0 ? hexText(value) : "NULL";
    case Kind::Object:
        return refText(Ref(value));
    default:
        return type.kind == Kind::Hex || value >= 0xffff0000 ? hexText(value) : concat(value);
    }
}

std::string itemText(const Type& type, const void* item) {
    const auto* bytes = static_cast<const std::uint8_t*>(item);
    if (type.kind == Kind::Guid)
        return guidText(*static_cast<const GUID*>(item));
    if (type.kind != Kind::Struct) {
        Word word = 0;
        std::memcpy(&word, item, type.size);
        return wordText(type, word);
    }
    std::string text;
    for (const Field& field : type.fields) {
        if (!inUse(type, field, bytes))
            continue;
        const std::string value = itemsText(types()[field.type], bytes + field.offset, field.count);
        append(text, concat(field.name, " = ", field.count > 1 ? '[' + value + ']' : value));
    }
    return '{' + text + '}';
}

const Type& typeOfState(const Type& states, Word state) {
    const Constant* known = findConstant(states.constants, state);
    return known != nullptr ? types()[known->stateType] : typeNamed("DWORD");
}

void forEachMember(const Type& type, const void* item,
                   const std::function<void(const std::string&, const std::string&)>& visit) {
    const auto* bytes = static_cast<const std::uint8_t*>(item);
    for (const Field& field : type.fields) {
        const Type& inner = types()[field.type];
        if (!inUse(type, field, bytes))
            continue;
        if (inner.kind != Kind::Struct) {
            visit(field.name, itemsText(inner, bytes + field.offset, field.count));
            continue;
        }
        for (std::size_t at = 0; at < field.count; ++at) {
            const std::string outer =
                field.count > 1 ? concat(field.name, "[", at, "].") : concat(field.name, ".");
            forEachMember(inner, bytes + field.offset + at * inner.size,
                          [&](const auto& name, const auto& value) { visit(outer + name, value); });
        }
    }
}

std::string argumentsText(const Call& call) {
    std::string text;
    for (std::size_t at = 1; at < call.arguments.size(); ++at)
        append(text, argumentText(call, at));
    return text;
}

std::string errorOf(const Call& call) {
    // A program asks many questions whose answer is no.
    const bool question =
        call.method->action == Action::Ignore || call.method->action == Action::Ask;
    return !question && failed(*call.method, call.header.result)
               ? wordText(types()[call.method->result], call.header.result)
               : "";
}

protocol::TracedCall traceOf(const Call& call) {
    std::string arguments = call.arguments[0] != 0 ? refText(Ref(call.arguments[0])) : "";
    if (call.arguments.size() > 1)
        append(arguments, argumentsText(call));
    return {call.header.thread,   call.header.start,
            call.header.end,      std::string(call.method->name),
            std::move(arguments), wordText(types()[call.method->result], call.header.result),
            errorOf(call)};
}

} // namespace stillframe::d3d
