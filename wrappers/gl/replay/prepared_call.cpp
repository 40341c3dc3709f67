#include "wrappers/gl/replay/prepared_call.h"

#include "wrappers/gl/calls/sizes.h"

namespace stillframe::gl {
namespace {

void require(bool holds, Call call) {
    if (!holds)
        throw protocol::WireError(std::string(call.command().name) +
                                  " has less data than its arguments say");
}

} // namespace

PreparedCall::PreparedCall(Call call, Names& names, const Features& features)
    : id(call.id()), m_call(call) {
    std::copy_n(call.arguments().words, call.wordCount(), words.begin());
    const auto parameters = call.command().parameters();
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        if (parameters[index].data != Data::Value) {
            const std::optional<ByteView> block = call.block(index);
            block ? prepareBlock(index, *block, features) : prepareBare(index);
        }
        if (parameters[index].nameClass != NameClass::None)
            translateNames(index, names);
    }
}

std::span<GLuint> PreparedCall::ownArray(std::size_t parameter) {
    const auto [entry, isNew] = m_arrays.try_emplace(parameter);
    if (const auto block = m_call.block(parameter); block && isNew) {
        const auto* first = reinterpret_cast<const GLuint*>(block->data());
        entry->second.assign(first, first + block->size() / sizeof(GLuint));
        words.at(parameter) = toWord(entry->second.data());
    }
    return entry->second;
}

void PreparedCall::prepareBlock(std::size_t parameter, ByteView block, const Features& features) {
    words.at(parameter) = toWord(block.data());
    require(block.size() >= inputSize(m_call.arguments(), parameter).value_or(0), m_call);
    switch (m_call.command().parameters()[parameter].data) {
    case Data::String:
        return require(textLength(m_call.arguments(), parameter) <= std::ssize(block), m_call);
    case Data::Strings:
        return splitStrings(parameter);
    case Data::IndexLists:
        return pointToIndexLists(parameter, block);
    case Data::Image:
    case Data::Bitmap:
    case Data::Compressed:
    case Data::PixelMap:
        m_tight.emplace(features, TightPixels::Unpack);
        return;
    case Data::Output:
    case Data::PackOutput:
    case Data::Unknown:
    case Data::StringLengths:
        return require(false, m_call);
    default:
        return;
    }
}

// With no block, a pointer is null or an offset in a buffer.
void PreparedCall::prepareBare(std::size_t parameter) {
    const Command& command = m_call.command();
    switch (command.parameters()[parameter].data) {
    case Data::PackOutput:
        m_runnable = boundBuffer(GL_PIXEL_PACK_BUFFER) != 0;
        return;
    case Data::Image:
    case Data::Bitmap:
    case Data::Compressed:
    case Data::PixelMap:
        m_runnable = words.at(parameter) == 0 || boundBuffer(GL_PIXEL_UNPACK_BUFFER) != 0;
        return;
    case Data::VertexPointer:
    case Data::Indices:
    case Data::Indirect:
        return;
    default:
        if (words.at(parameter) != 0 && command.action != Action::ResultBuffer)
            m_runnable = false;
    }
}

void PreparedCall::translateNames(std::size_t parameter, Names& names) {
    const NameClass nameClass = nameClassOf(m_call.arguments(), parameter);
    const Data data = m_call.command().parameters()[parameter].data;
    if (nameClass == NameClass::None)
        return;
    const auto translate = [&](GLuint name) {
        return data == Data::NewNames                      ? 0
               : m_call.command().action == Action::Delete ? names.find(nameClass, name)
                                                           : names.ours(nameClass, name);
    };
    if (data == Data::Value)
        words.at(parameter) = translate(words.at(parameter));
    else
        for (GLuint& name : ownArray(parameter))
            name = translate(name);
}

void PreparedCall::splitStrings(std::size_t parameter) {
    const std::string_view joined = m_call.text(parameter);
    for (std::size_t at = 0; at < joined.size(); at += std::strlen(&joined[at]) + 1)
        m_pointers.push_back(&joined[at]);
    require(std::ssize(m_pointers) >= m_call.arguments().get<GLsizei>(Role::Count), m_call);
    words.at(parameter) = toWord(m_pointers.data());
}

void PreparedCall::pointToIndexLists(std::size_t parameter, ByteView block) {
    const Arguments stored = m_call.arguments();
    const std::size_t draws = std::max(stored.get<GLsizei>(Role::Count), 0);
    const ByteView counts =
        m_call.block(m_call.command().find(Role::Counts).value_or(0)).value_or(ByteView());
    require(block.size() >= draws * sizeof(Word) && counts.size() >= draws * sizeof(GLsizei),
            m_call);
    const ByteView indices = block.subspan(draws * sizeof(Word));
    for (std::size_t draw = 0; draw < draws; ++draw) {
        const Word offset = loadWord(Scalar::U64, block.data(), draw);
        const Word size =
            loadWord(Scalar::U32, counts.data(), draw) * typeSize(stored.get(Role::Type));
        require(indices.empty() || (offset <= indices.size() && size <= indices.size() - offset),
                m_call);
        m_pointers.push_back(indices.empty() ? fromWord<const void*>(offset)
                                             : indices.data() + offset);
    }
    words.at(parameter) = toWord(m_pointers.data());
}

} // namespace stillframe::gl
