#include "wrappers/gl/capture/encoder.h"

#include "base/os/safe_memory.h"
#include "wrappers/gl/calls/sizes.h"

namespace stillframe::gl {
namespace {

constexpr std::size_t summaryBytes = 256;

template <class Item>
std::vector<Item> readItems(Word address, GLint64 count) {
    std::vector<Item> items(address == 0 ? 0 : std::max<GLint64>(count, 0));
    os::readMemory(fromWord<const void*>(address),
                   {reinterpret_cast<std::uint8_t*>(items.data()), items.size() * sizeof(Item)});
    return items;
}

std::string readText(const char* address, GLint64 length) {
    return length < 0 ? os::readString(address)
                      : std::string(readItems<char>(toWord(address), length).data(),
                                    address == nullptr ? 0 : length);
}

void encodeString(CallBuffer& out, Arguments call, std::size_t index) {
    GLint64 length = textLength(call, index);
    // The marker extensions say 0 where the core says -1.
    if (length == 0 && call.command().has(Trait::Inert))
        length = -1;
    out.addBlock(index, bytesOf(readText(call.at<const char*>(index), length)));
}

// Each string is followed by a NUL.
void encodeStrings(CallBuffer& out, Arguments call, std::size_t index) {
    const auto count = call.get<GLsizei>(Role::Count);
    const auto lengths = readItems<GLint>(call.get<Word>(Data::StringLengths), count);
    const auto strings = readItems<const char*>(call.words[index], count);
    std::string joined;
    for (std::size_t at = 0; at < strings.size(); ++at) {
        const std::string text = readText(strings[at], lengths.empty() ? -1 : lengths[at]);
        joined += text.substr(0, text.find('\0')) + '\0';
    }
    out.addBlock(index, bytesOf(joined));
}

// A 64-bit offset for each draw; then, unless they are in a buffer, all the indices.
void encodeIndexLists(CallBuffer& out, const Features& features, Arguments call, std::size_t index,
                      bool withIndices) {
    std::vector<Word> offsets;
    Bytes indices;
    for (const SubDraw& draw : subDrawsOf(features, call)) {
        offsets.push_back(withIndices ? indices.size() : draw.indices);
        if (withIndices && draw.count > 0) {
            const Bytes some = readInput(features, GL_ELEMENT_ARRAY_BUFFER, draw.indices,
                                         draw.count * typeSize(call.get(Role::Type)));
            indices.insert(indices.end(), some.begin(), some.end());
        }
    }
    indices.insert(indices.begin(), bytesOf(offsets).begin(), bytesOf(offsets).end());
    out.addBlock(index, indices);
}

// The binding that makes this kind of pointer an offset; 0 if there is none in this context.
GLenum sourceTarget(const Features& features, Data data) {
    switch (data) {
    case Data::Image:
    case Data::Bitmap:
    case Data::Compressed:
    case Data::PixelMap:
        return features.since(21, 30, "GL_NV_pixel_buffer_object") ? GL_PIXEL_UNPACK_BUFFER : 0;
    case Data::Indices:
    case Data::IndexLists:
        return GL_ELEMENT_ARRAY_BUFFER;
    case Data::Indirect:
        return GL_DRAW_INDIRECT_BUFFER;
    default:
        return 0;
    }
}

bool isBulk(Data data) {
    return data == Data::Image || data == Data::Bitmap || data == Data::Compressed ||
           data == Data::PixelMap || data == Data::Indices || data == Data::IndexLists ||
           data == Data::Indirect;
}

// Captures hold 64 bits for each, whatever the program's pointers have.
void encodeSizes(CallBuffer& out, Arguments call, std::size_t index, std::size_t bytes) {
    const auto sizes = readItems<std::intptr_t>(call.words[index], bytes / sizeOf(Scalar::Size));
    out.addBlock(index, bytesOf(std::vector<std::int64_t>(sizes.begin(), sizes.end())));
}

bool isProxy(Arguments call) {
    return findEnumName(call.get(Role::Target)).starts_with("GL_PROXY_");
}

void encodeBulk(CallBuffer& out, const Features& features, Arguments call, std::size_t index,
                Encoding encoding) {
    const Data data = call.command().parameters()[index].data;
    const GLenum target = sourceTarget(features, data);
    const bool inBuffer = target != 0 && boundBuffer(target) != 0;
    const bool copied = inBuffer ? encoding == Encoding::List : call.words[index] != 0;
    if (data == Data::IndexLists)
        encodeIndexLists(out, features, call, index, copied);
    else if (!copied)
        return;
    else if (isProxy(call))
        out.setWord(index, 0);
    else if (data == Data::Image || data == Data::Bitmap || data == Data::Compressed)
        encodePixels(out, features, call, index);
    else
        out.addBlock(index, readInput(features, target, call.words[index],
                                      inputSize(call, index).value_or(0)));
}

} // namespace

void encodeCall(CallBuffer& out, Context* context, Arguments call, Encoding encoding,
                std::uint8_t flags, GLenum error) {
    out.begin(call, flags, error);
    const auto parameters = call.command().parameters();
    const bool summary = encoding == Encoding::Summary;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const Data data = parameters[index].data;
        if (data == Data::Value)
            continue;
        if (isBulk(data)) {
            if (!summary)
                encodeBulk(out, context->features(), call, index, encoding);
        } else if (call.words[index] == 0) {
            continue;
        } else if (data == Data::String) {
            encodeString(out, call, index);
        } else if (data == Data::Strings) {
            encodeStrings(out, call, index);
        } else if (data == Data::StringLengths) {
            out.setWord(index, 0);
        } else if (const auto size = inputSize(call, index)) {
            if (summary && *size > summaryBytes)
                continue;
            if (parameters[index].scalar == Scalar::Size)
                encodeSizes(out, call, index, *size);
            else
                os::readMemory(call.at<const void*>(index), out.addBlock(index, *size));
        }
    }
}

} // namespace stillframe::gl
