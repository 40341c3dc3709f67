#include "wrappers/d3d/drawing/dxbc.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace stillframe::d3d {
namespace {

constexpr std::size_t blockTokens = 16;

// After its mask, an input has that of what is read. DXVK leaves the rest undefined.
Tokens signatureOf(const std::vector<Semantic>& all, bool areInputs) {
    Tokens body{std::uint32_t(all.size()), 8};
    Tokens names;
    for (const Semantic& one : all) {
        const std::size_t at = names.size();
        names.resize(at + one.name.size() / 4 + 1);
        std::memcpy(&names[at], one.name.data(), one.name.size());
        body.insert(body.end(), {std::uint32_t(2 + all.size() * 6 + at) * 4, one.index, one.system,
                                 one.type, one.place, one.mask * (areInputs ? 0x101 : 1)});
    }
    body.insert(body.end(), names.begin(), names.end());
    return body;
}

using Md5State = std::array<std::uint32_t, 4>;

// Worked out once, at the start: Direct3D 9 later lowers the precision of the x87 unit.
const auto md5Sines = []() noexcept {
    std::array<std::uint32_t, 64> sines{};
    for (std::size_t at = 0; at < sines.size(); ++at)
        sines[at] = std::uint32_t(std::ldexp(std::abs(std::sin(double(at + 1))), 32));
    return sines;
}();

// As in RFC 1321. Windows' documented calls would add a padding that containers do not have.
void addMd5Block(Md5State& state, const std::uint32_t* block) {
    constexpr int turns[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    auto [a, b, c, d] = state;
    for (std::uint32_t step = 0; step < 64; ++step) {
        const std::uint32_t round = step / 16;
        const std::uint32_t mixed[] = {(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d,
                                       c ^ (b | ~d)};
        const std::uint32_t word[] = {step, step * 5 + 1, step * 3 + 5, step * 7};
        const std::uint32_t sum = a + mixed[round] + md5Sines[step] + block[word[round] % 16];
        a = std::exchange(d, std::exchange(c, b));
        b += std::rotl(sum, turns[round][step % 4]);
    }
    state = {state[0] + a, state[1] + b, state[2] + c, state[3] + d};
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
    Md5State hash{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
    for (std::size_t at = 0; at < message.size(); at += blockTokens)
        addMd5Block(hash, &message[at]);
    std::ranges::copy(hash, whole.begin() + 1);
}

std::uint32_t tokenAtByte(ByteView bytes, std::size_t offset) {
    std::uint32_t token = 0;
    std::memcpy(&token, &bytes[offset], sizeof token);
    return token;
}

Bytes containerOf(std::span<const std::pair<std::uint32_t, Tokens>> chunks) {
    Tokens whole{tagOf("DXBC"), 0, 0, 0, 0, 1, 0, std::uint32_t(chunks.size())};
    whole.resize(dxbcHeaderTokens + std::size(chunks));
    std::size_t entry = dxbcHeaderTokens;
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

} // namespace

Bytes makeContainer(Tokens program, const std::vector<Semantic>& inputs,
                    const std::vector<Semantic>& outputs) {
    program.insert(program.begin() + 1, std::uint32_t(program.size() + 1));
    const std::pair<std::uint32_t, Tokens> chunks[] = {{tagOf("ISGN"), signatureOf(inputs, true)},
                                                       {tagOf("OSGN"), signatureOf(outputs, false)},
                                                       {tagOf("SHDR"), program}};
    return containerOf(chunks);
}

Bytes withoutDebugChunks(ByteView container) {
    constexpr std::array forPeople{tagOf("RDEF"), tagOf("STAT"), tagOf("SDBG"), tagOf("SPDB"),
                                   tagOf("ILDB"), tagOf("ILDN"), tagOf("PRIV")};
    Tokens whole(container.size() / 4);
    std::memcpy(whole.data(), container.data(), whole.size() * 4);
    if (whole.size() < dxbcHeaderTokens || whole[0] != tagOf("DXBC") ||
        whole[7] > whole.size() - dxbcHeaderTokens)
        return {container.begin(), container.end()};
    std::vector<std::pair<std::uint32_t, Tokens>> chunks;
    for (const std::size_t offset : std::span(whole).subspan(dxbcHeaderTokens, whole[7])) {
        if (offset + 8 > container.size() ||
            tokenAtByte(container, offset + 4) > container.size() - offset - 8)
            return {container.begin(), container.end()};
        const std::size_t size = tokenAtByte(container, offset + 4);
        if (std::ranges::count(forPeople, tokenAtByte(container, offset)) == 0)
            std::memcpy(chunks.emplace_back(tokenAtByte(container, offset), Tokens((size + 3) / 4))
                            .second.data(),
                        container.data() + offset + 8, size);
    }
    return containerOf(chunks);
}

} // namespace stillframe::d3d
