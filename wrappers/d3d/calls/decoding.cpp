// Stored calls, which may come from anywhere, to the layout of this process.
#include "wrappers/d3d/calls/call.h"

namespace stillframe::d3d {
namespace {

using protocol::WireError;

class Decoder {
public:
    explicit Decoder(ByteView bytes) : m_rest(bytes) {}

    std::size_t left() const { return m_rest.size(); }

    void read(Call& call, std::span<const Method* const> table) {
        m_call = &call;
        call.header = number<CallHeader>();
        if (call.header.method >= table.size() || table[call.header.method] == nullptr)
            throw WireError("it has a method that this version of Stillframe does not know");
        call.method = table[call.header.method];
        const std::span<const Parameter> parameters = call.method->parameters;
        call.arguments.resize(parameters.size() + 1);
        call.counts.resize(parameters.size() + 1);
        call.arguments[0] = number<Ref>();
        for (const bool outputs : {false, true})
            for (std::size_t at = 0; at < parameters.size(); ++at)
                if ((parameters[at].pass == Pass::Out) == outputs)
                    readArgument(parameters[at], at + 1);
    }

private:
    ByteView take(std::uint64_t size) {
        if (size > m_rest.size())
            throw WireError("it ends in the middle of a call");
        const ByteView taken = m_rest.first(std::size_t(size));
        m_rest = m_rest.subspan(taken.size());
        return taken;
    }

    template <class T>
    T number() {
        T value;
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
        return value;
    }

    // With room for a terminator, so that it is never null.
    std::uint8_t* allocate(std::size_t size) {
        return m_call->storage.emplace_back(size + 4).data();
    }

    Word word(const Type& type) {
        if (type.kind == Kind::Object)
            return number<Ref>();
        if (type.kind != Kind::Text && type.kind != Kind::WideText)
            return number<Word>();
        const auto size = number<std::uint32_t>();
        if (size == UINT32_MAX)
            return 0;
        const ByteView text = take(size);
        return toWord(std::memcpy(allocate(size), text.data(), size));
    }

    void items(const Type& type, std::uint8_t* into, std::size_t count) {
        if (type.plain) {
            std::memcpy(into, take(count * type.size).data(), count * type.size);
            return;
        }
        for (; count > 0; --count, into += type.size) {
            for (const Field& field : type.fields)
                items(types()[field.type], into + field.offset, field.count);
            if (type.kind != Kind::Struct) {
                const Word value = word(type);
                std::memcpy(into, &value, type.size);
            }
        }
    }

    void readArgument(const Parameter& parameter, std::size_t at) {
        const Type& type = types()[parameter.type];
        if (parameter.pass == Pass::Value) {
            m_call->arguments[at] = word(type);
            return;
        }
        const auto count = number<std::uint32_t>();
        if (count == UINT32_MAX)
            return;
        m_call->counts[at] = count;
        if (m_call->has(Summarised) && type.kind == Kind::Void)
            return;
        // No item is stored in less than half its size.
        if (std::uint64_t(count) * type.size / 2 > m_rest.size())
            throw WireError("an argument claims an impossible size");
        std::uint8_t* memory = allocate(std::size_t(count) * type.size);
        items(type, memory, count);
        m_call->arguments[at] = toWord(memory);
    }

    ByteView m_rest;
    Call* m_call = nullptr;
};

} // namespace

std::size_t decodeCall(ByteView bytes, std::span<const Method* const> table, Call& into) {
    Decoder decoder(bytes);
    decoder.read(into, table);
    return bytes.size() - decoder.left();
}

void decodeCalls(ByteView bytes, std::span<const Method* const> table, std::vector<Call>& into) {
    while (!bytes.empty())
        bytes = bytes.subspan(decodeCall(bytes, table, into.emplace_back()));
}

std::vector<Call> decodeOwnCalls(ByteView bytes) {
    std::vector<const Method*> table;
    for (const Method& method : methods())
        table.push_back(&method);
    std::vector<Call> calls;
    decodeCalls(bytes, table, calls);
    return calls;
}

void reviveObjects(Call& call, const std::function<IUnknown*(Ref)>& find) {
    const auto revive = [&](Word ref) { return ref != 0 ? find(Ref(ref)) : nullptr; };
    call.arguments[0] = toWord(revive(call.arguments[0]));
    for (std::size_t at = 1; at < call.arguments.size(); ++at) {
        const Parameter& parameter = call.method->parameters[at - 1];
        if (types()[parameter.type].kind != Kind::Object)
            continue;
        if (parameter.pass == Pass::Value)
            call.arguments[at] = toWord(revive(call.arguments[at]));
        else
            for (IUnknown*& item : call.items<IUnknown*>(at))
                item = revive(toWord(item));
    }
}

} // namespace stillframe::d3d
