#include "wrappers/gl/calls/call.h"

#include "base/copy_bytes.h"

#include <algorithm>
#include <utility>

namespace stillframe::gl {
namespace {

// Always at least one byte of padding, so that any block can be read as a C string.
std::size_t padded(std::size_t size) {
    return (size + 8) & ~std::size_t{7};
}

const BlockHeader* firstBlock(const CallHeader* header) {
    return reinterpret_cast<const BlockHeader*>(header + 1 + header->wordCount);
}

const BlockHeader* nextBlock(const BlockHeader* block) {
    return block + 1 + padded(block->size) / sizeof(BlockHeader);
}

std::size_t wordsOf(const Command& command) {
    return command.parameterCount + (command.result().scalar == Scalar::Void ? 0 : 1);
}

} // namespace

std::optional<ByteView> Call::block(std::size_t parameter) const {
    const BlockHeader* block = firstBlock(m_header);
    for (int left = m_header->blockCount; left > 0; --left, block = nextBlock(block))
        if (block->parameter == parameter)
            return ByteView(reinterpret_cast<const std::uint8_t*>(block + 1), block->size);
    return std::nullopt;
}

std::string_view Call::text(std::size_t parameter) const {
    const ByteView bytes = block(parameter).value_or(ByteView());
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

ByteView Call::bytes() const {
    const BlockHeader* block = firstBlock(m_header);
    for (int left = m_header->blockCount; left > 0; --left)
        block = nextBlock(block);
    return {reinterpret_cast<const std::uint8_t*>(m_header),
            reinterpret_cast<const std::uint8_t*>(block)};
}

void adoptCalls(Bytes& bytes, std::span<const Id> idsByNumber) {
    std::size_t at = 0;
    const auto take = [&](std::size_t size) {
        if (size > bytes.size() - at)
            throw protocol::WireError("a call is cut short");
        return bytes.data() + std::exchange(at, at + size);
    };
    while (at < bytes.size()) {
        auto& header = *reinterpret_cast<CallHeader*>(take(sizeof(CallHeader)));
        const auto number = static_cast<std::size_t>(header.id);
        if (number >= idsByNumber.size() || idsByNumber[number] == Id::Count)
            throw protocol::WireError("it uses a command that this release does not know");
        header.id = idsByNumber[number];
        if (header.wordCount != wordsOf(describe(header.id)))
            throw protocol::WireError("a call has the wrong number of arguments");
        take(header.wordCount * sizeof(Word));
        for (int left = header.blockCount; left > 0; --left) {
            const auto& block = *reinterpret_cast<BlockHeader*>(take(sizeof(BlockHeader)));
            take(padded(block.size))[block.size] = 0;
        }
    }
}

void CallBuffer::begin(Arguments arguments, std::uint8_t flags, GLenum error) {
    const std::size_t count = wordsOf(arguments.command());
    m_last = m_bytes.size();
    m_bytes.resize(m_last + sizeof(CallHeader) + count * sizeof(Word));
    header() = {arguments.id,
                flags,
                0,
                static_cast<std::uint16_t>(error),
                static_cast<std::uint8_t>(count),
                0};
    std::memcpy(&header() + 1, arguments.words, count * sizeof(Word));
}

std::span<std::uint8_t> CallBuffer::addBlock(std::size_t parameter, std::size_t size) {
    if (size > maxBlockBytes)
        throw std::length_error(std::string(last().command().name) +
                                " passes more than the limit of 2000 MiB in one call");
    const std::size_t at = m_bytes.size();
    m_bytes.resize(at + sizeof(BlockHeader) + padded(size));
    *reinterpret_cast<BlockHeader*>(&m_bytes[at]) = {static_cast<std::uint32_t>(parameter),
                                                     static_cast<std::uint32_t>(size)};
    ++header().blockCount;
    // An address means nothing later, and would make equal calls differ.
    setWord(parameter, 0);
    return {&m_bytes[at + sizeof(BlockHeader)], size};
}

void CallBuffer::addBlock(std::size_t parameter, ByteView bytes) {
    base::copyBytes(bytes, addBlock(parameter, bytes.size()).data());
}

void CallBuffer::setWord(std::size_t parameter, Word word) {
    reinterpret_cast<Word*>(&header() + 1)[parameter] = word;
}

void CallBuffer::addList(Id id, std::span<const Argument> arguments) {
    const Parameter* parameters = describe(id).parameters().data();
    std::array<Word, maxWords> words{};
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Argument& argument = arguments[index];
        const Scalar scalar =
            parameters[index].data == Data::Value ? parameters[index].scalar : Scalar::U64;
        if (argument.kind == Argument::Kind::Real)
            words.at(index) = numberToWord(scalar, argument.real);
        else if (scalar == Scalar::U64 || scalar == Scalar::I64)
            words.at(index) = argument.integer;
        else
            words.at(index) = numberToWord(scalar, static_cast<double>(argument.integer));
    }
    begin({id, words.data()}, CallFlag::Hidden);
    for (std::size_t index = 0; index < arguments.size(); ++index)
        if (arguments[index].kind == Argument::Kind::Block)
            addBlock(index, arguments[index].block);
}

} // namespace stillframe::gl
