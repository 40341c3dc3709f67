#include "wrappers/d3d/backend/shaders/container.h"

#include "wrappers/d3d/backend/shaders/shader_code.h"
#include "wrappers/d3d/replay/devices.h"

#include <algorithm>

namespace stillframe::d3d {
namespace {

constexpr std::size_t headerTokens = 8;
constexpr std::size_t blockTokens = 16;

constexpr std::uint32_t tagOf(const char (&name)[5]) {
    return name[0] | name[1] << 8 | name[2] << 16 | name[3] << 24;
}

std::uint32_t tokenAt(ByteView bytes, std::size_t index) {
    return storedAt<std::uint32_t>(bytes, index * 4);
}

// Elements of more than six tokens start with their stream.
std::vector<Semantic> readSignature(ByteView chunk, std::size_t tokensEach) {
    std::vector<Semantic> all;
    const std::string_view text(reinterpret_cast<const char*>(chunk.data()), chunk.size());
    const std::size_t count = std::min<std::size_t>(tokenAt(chunk, 0), chunk.size() / 24);
    for (std::size_t element = 0; element < count; ++element) {
        const std::size_t start = tokenAt(chunk, 1) / 4 + element * tokensEach;
        const auto field = [&](std::size_t at) {
            return tokenAt(chunk, start + at + (tokensEach > 6 ? 1 : 0));
        };
        const std::string_view name = text.substr(std::min<std::size_t>(field(0), text.size()));
        all.push_back({std::string(name.substr(0, name.find('\0'))), field(1), field(2), field(3),
                       field(4), field(5) & 15, tokensEach > 6 ? tokenAt(chunk, start) : 0});
    }
    return all;
}

void readProgram(ByteView chunk, ShaderFacts& facts) {
    enum Opcode : std::uint32_t {
        Discard = 0x0d,
        CustomData = 0x35,
        OutputTopology = 0x5c,
        GlobalFlags = 0x6a,
        TessellatorOutput = 0x97,
    };
    constexpr std::uint32_t geometryProgram = 2;
    constexpr std::uint32_t forcesEarlyTests = 4;
    facts.isGeometry = tokenAt(chunk, 0) >> 16 == geometryProgram;
    for (std::size_t at = 2, length = 1; at < chunk.size() / 4 && length != 0; at += length) {
        const std::uint32_t token = tokenAt(chunk, at);
        const std::uint32_t opcode = token & 0x7ff;
        const std::uint32_t control = token >> 11 & 0x3f;
        length = opcode == CustomData ? tokenAt(chunk, at + 1) : token >> 24 & 0x7f;
        facts.discards |= opcode == Discard;
        facts.testsEarly |= opcode == GlobalFlags && (control & forcesEarlyTests) != 0;
        if (opcode == OutputTopology && facts.corners == 0)
            facts.corners = std::min((control + 1) / 2, 3U); // points are 1, and strips 3 and 5
        if (opcode == TessellatorOutput)
            facts.corners = std::min(control, 3U); // triangles are 3 or 4, by their winding
    }
}

Tokens signatureOf(const std::vector<Semantic>& all) {
    Tokens body{std::uint32_t(all.size()), 8};
    Tokens names;
    for (const Semantic& one : all) {
        const std::size_t at = names.size();
        names.resize(at + one.name.size() / 4 + 1);
        std::memcpy(&names[at], one.name.data(), one.name.size());
        body.insert(body.end(), {std::uint32_t(2 + all.size() * 6 + at) * 4, one.index, one.system,
                                 one.type, one.place, one.mask});
    }
    body.insert(body.end(), names.begin(), names.end());
    return body;
}

// MD5 of all that follows the checksum. Its last block starts with the length, and ends with it.
void addChecksum(Tokens& whole) {
    Tokens message(whole.begin() + 5, whole.end());
    const auto bits = std::uint32_t(message.size() * 32);
    const std::size_t over = message.size() % blockTokens;
    std::size_t lastBlock = message.size() - over;
    message.push_back(0x80);
    if (over >= blockTokens - 2)
        message.resize(lastBlock += blockTokens);
    message.insert(message.begin() + std::ptrdiff_t(lastBlock), bits);
    message.resize(lastBlock + blockTokens);
    message.back() = bits >> 2 | 1;
    struct {
        std::uint32_t count[2], state[4], pending[20];
    } hash{};
    systemFunction<void WINAPI(void*)>("advapi32.dll", "MD5Init")(&hash);
    systemFunction<void WINAPI(void*, const void*, UINT)>("advapi32.dll", "MD5Update")(
        &hash, message.data(), UINT(message.size() * 4));
    std::ranges::copy(hash.state, whole.begin() + 1);
}

} // namespace

bool ShaderFacts::writes(std::uint32_t place) const {
    return std::ranges::count(outputs, place, &Semantic::place) != 0;
}

ShaderFacts factsOf(ByteView code) {
    ShaderFacts facts;
    const std::size_t chunks = std::min<std::size_t>(tokenAt(code, 7), code.size() / 8);
    for (std::size_t at = 0; isContainer(code) && at < chunks; ++at) {
        const std::size_t start = tokenAt(code, headerTokens + at);
        const auto size = storedAt<std::uint32_t>(code, start + 4);
        if (start + 8 + size > code.size())
            break;
        const ByteView chunk = code.subspan(start + 8, size);
        const auto tag = storedAt<std::uint32_t>(code, start);
        if (tag == tagOf("ISGN") || tag == tagOf("ISG1"))
            facts.inputs = readSignature(chunk, tag == tagOf("ISGN") ? 6 : 8);
        else if (tag == tagOf("OSGN") || tag == tagOf("OSG1"))
            facts.outputs = readSignature(chunk, tag == tagOf("OSGN") ? 6 : 8);
        else if (tag == tagOf("OSG5"))
            facts.outputs = readSignature(chunk, 7);
        else if (tag == tagOf("SHDR") || tag == tagOf("SHEX"))
            readProgram(chunk, facts);
    }
    return facts;
}

Bytes makeContainer(Tokens program, const std::vector<Semantic>& inputs,
                    const std::vector<Semantic>& outputs) {
    program.insert(program.begin() + 1, std::uint32_t(program.size() + 1));
    const std::pair<std::uint32_t, Tokens> chunks[] = {{tagOf("ISGN"), signatureOf(inputs)},
                                                       {tagOf("OSGN"), signatureOf(outputs)},
                                                       {tagOf("SHDR"), program}};
    Tokens whole{tagOf("DXBC"), 0, 0, 0, 0, 1, 0, std::size(chunks)};
    whole.resize(headerTokens + std::size(chunks));
    std::size_t entry = headerTokens;
    for (const auto& [tag, body] : chunks) {
        whole[entry++] = std::uint32_t(whole.size() * 4);
        whole.insert(whole.end(), {tag, std::uint32_t(body.size() * 4)});
        whole.insert(whole.end(), body.begin(), body.end());
    }
    whole[6] = std::uint32_t(whole.size() * 4);
    addChecksum(whole);
    Bytes bytes;
    appendBytes(bytes, whole.data(), whole.size() * 4);
    return bytes;
}

} // namespace stillframe::d3d
