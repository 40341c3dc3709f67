// Arguments to their stored form.
#include "wrappers/d3d/calls/call.h"

namespace stillframe::d3d {
namespace {

constexpr std::uint32_t nullCount = UINT32_MAX;

void encodeItem(Bytes& into, const Type& type, const std::uint8_t* item, const Namer& name);

void encodeWord(Bytes& into, const Type& type, Word word, const Namer& name) {
    if (type.kind == Kind::Object)
        return appendValue(into, word != 0 ? name(fromWord<IUnknown*>(word)) : Ref(0));
    if (type.kind != Kind::Text && type.kind != Kind::WideText)
        return appendValue(into, word);
    if (word == 0)
        return appendValue(into, nullCount);
    const std::size_t size = type.kind == Kind::Text ? std::strlen(fromWord<const char*>(word))
                                                     : wcslen(fromWord<const wchar_t*>(word)) * 2;
    appendValue(into, std::uint32_t(size));
    appendBytes(into, fromWord<const void*>(word), size);
}

void encodeItems(Bytes& into, const Type& type, const std::uint8_t* items, std::size_t count,
                 const Namer& name) {
    if (type.plain)
        return appendBytes(into, items, count * type.size);
    for (std::size_t at = 0; at < count; ++at)
        encodeItem(into, type, items + at * type.size, name);
}

void encodeItem(Bytes& into, const Type& type, const std::uint8_t* item, const Namer& name) {
    for (const Field& field : type.fields)
        encodeItems(into, types()[field.type], item + field.offset, field.count, name);
    if (type.kind != Kind::Struct) {
        Word word = 0;
        std::memcpy(&word, item, type.size);
        encodeWord(into, type, word, name);
    }
}

// A call that the runtime refuses may point at anything.
void encodePointer(Bytes& into, const Type& type, Word pointer, std::uint64_t count,
                   const Namer& name) {
    const auto* items = fromWord<const std::uint8_t*>(pointer);
    const std::uint64_t size = count * type.size;
    if (items == nullptr || size > INT32_MAX || IsBadReadPtr(items, std::size_t(size)))
        return appendValue(into, nullCount);
    appendValue(into, std::uint32_t(count));
    encodeItems(into, type, items, std::size_t(count), name);
}

} // namespace

bool failed(const Method& method, Word result) {
    return types()[method.result].kind == Kind::Result && FAILED(HRESULT(result));
}

void encodeInputs(Bytes& into, const Method& method, const Word* arguments, const Namer& name,
                  bool summarised) {
    appendValue(into, arguments[0] != 0 ? name(fromWord<IUnknown*>(arguments[0])) : Ref(0));
    const Word* argument = arguments;
    for (const Parameter& parameter : method.parameters) {
        const Type& type = types()[parameter.type];
        const Word word = *++argument;
        if (parameter.pass == Pass::Value)
            encodeWord(into, type, word, name);
        if (parameter.pass != Pass::In)
            continue;
        const std::uint64_t count = word != 0 ? itemCount(method, parameter, arguments) : 0;
        if (summarised && type.kind == Kind::Void)
            appendValue(into, word != 0 ? std::uint32_t(count) : nullCount);
        else
            encodePointer(into, type, word, count, name);
    }
}

void encodeOutputs(Bytes& into, const Method& method, const Word* arguments, Word result,
                   const Namer& name) {
    const Word* argument = arguments;
    for (const Parameter& parameter : method.parameters) {
        const Word word = *++argument;
        // S_FALSE leaves the outputs as they were, which may be anything.
        const bool filled = types()[method.result].kind != Kind::Result || HRESULT(result) == S_OK;
        if (parameter.pass == Pass::Out)
            encodePointer(into, types()[parameter.type], filled ? word : 0,
                          itemCount(method, parameter, arguments), name);
    }
}

void CallWriter::addWords(const Method& method, const Word* arguments) const {
    Bytes call;
    appendValue(call, CallHeader{std::uint16_t(method.id()), Implied});
    encodeInputs(call, method, arguments, m_name, false);
    encodeOutputs(call, method, arguments, 0, m_name);
    m_take(call);
}

} // namespace stillframe::d3d
