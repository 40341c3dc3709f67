#include "wrappers/d3d/contents/format.h"

#include "wrappers/d3d/calls/call_text.h"

#include <d3d9.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

namespace stillframe::d3d {
namespace {

using Names = std::initializer_list<std::string_view>;

// Adds those of a name such as R8G8B8A8. False if it is not of that form.
bool addChannels(Format& format, std::string_view part, Encoding encoding) {
    std::vector<Channel> found;
    for (const char letter : part) {
        if (letter >= '0' && letter <= '9' && !found.empty())
            found.back().bits = found.back().bits * 10 + (letter - '0');
        else if (letter != 'F')
            found.push_back({letter, 0, 0, encoding});
    }
    if (std::ranges::count(found, 0U, &Channel::bits) > 0)
        return false;
    format.channels.insert(format.channels.end(), found.begin(), found.end());
    return true;
}

void placeChannels(Format& format) {
    std::uint32_t bits = 0;
    for (Channel& channel : format.channels)
        channel.shift = std::exchange(bits, bits + channel.bits);
    format.blockBytes = bits % 8 == 0 ? bits / 8 : 0;
}

void setBlocks(Format& format, int compression) {
    format.compression = compression;
    format.blockWidth = format.blockHeight = 4;
    format.blockBytes = compression == 1 || compression == 4 ? 8 : 16;
}

// Sets the size of a format that has two pixels in four bytes.
bool setPairs(Format& format, std::string_view name) {
    if (std::ranges::none_of(Names{"R8G8_B8G8", "G8R8_G8B8", "YUY2", "UYVY"},
                             [&](std::string_view start) { return name.starts_with(start); }))
        return false;
    format.blockWidth = 2;
    format.blockBytes = 4;
    return true;
}

// Channels go from the lowest bits, and each run of them is followed by its encoding.
void parseDxgi(Format& format, std::string_view name) {
    format.typeless = name.ends_with("TYPELESS");
    format.signedBlocks = name.starts_with("BC") && name.ends_with("SNORM");
    if (name.starts_with("BC"))
        return setBlocks(format, name[2] - '0');
    if (setPairs(format, name) || name.find('_') == std::string_view::npos)
        return;
    const Names encodings{"UNORM", "SNORM", "UINT", "SINT", "FLOAT", "TYPELESS"};
    for (std::size_t typed = 0; !name.empty();) {
        const std::string_view part = name.substr(0, name.find('_'));
        name.remove_prefix(std::min(part.size() + 1, name.size()));
        const auto* encoding = std::ranges::find(encodings, part);
        if (encoding == encodings.end())
            addChannels(format, part, Encoding::Uint);
        else
            for (; typed < format.channels.size(); ++typed)
                format.channels[typed].encoding = Encoding(encoding - encodings.begin());
    }
    placeChannels(format);
}

// Channels go from the highest bits.
void parseNine(Format& format, std::string_view name) {
    if (name.starts_with("DXT"))
        return setBlocks(format, (name[3] - '0' + 2) / 2);
    if (name.starts_with("ATI"))
        return setBlocks(format, name[3] - '0' + 3);
    if (setPairs(format, name))
        return;
    name = name == "INTZ" ? "D24S8" : name.substr(0, name.find('_'));
    if (!addChannels(format, name, name.ends_with('F') ? Encoding::Float : Encoding::Unorm))
        return;
    std::ranges::reverse(format.channels);
    for (Channel& channel : format.channels) {
        if (const std::size_t at = std::string_view("UVWQ").find(channel.name); at < 4)
            channel = {"RGBA"[at], 0, channel.bits, Encoding::Snorm};
        if (channel.name == 'S')
            channel.encoding = Encoding::Uint;
    }
    placeChannels(format);
}

const Format& formatOf(bool nine, std::uint32_t value) {
    static auto& mutex = *new std::mutex;
    static auto& known = *new std::map<std::pair<bool, std::uint32_t>, Format>;
    const std::lock_guard lock(mutex);
    const auto [entry, added] = known.try_emplace({nine, value});
    Format& format = entry->second;
    if (!added)
        return format;
    format.value = value;
    format.name = wordText(typeNamed(nine ? "D3DFORMAT" : "DXGI_FORMAT"), value);
    const std::string_view prefix = nine ? "D3DFMT_" : "DXGI_FORMAT_";
    if (format.name.starts_with(prefix)) {
        (nine ? parseNine : parseDxgi)(format, std::string_view(format.name).substr(prefix.size()));
    } else if (nine && value > 0xffffff) {
        format.name.assign(reinterpret_cast<const char*>(&value), 4);
        parseNine(format, format.name);
    }
    return format;
}

} // namespace

const Format& dxgiFormat(std::uint32_t value) {
    return formatOf(false, value);
}

const Format& nineFormat(std::uint32_t value) {
    return formatOf(true, value);
}

bool hasFalsePitch(const Format& format) {
    return format.value == MAKEFOURCC('A', 'T', 'I', '1') ||
           format.value == MAKEFOURCC('A', 'T', 'I', '2');
}

bool isSrgb(const Format& format) {
    return format.name.ends_with("_SRGB");
}

const Format& byteFormat() {
    static const Format& format = *new Format{0, "", 1};
    return format;
}

} // namespace stillframe::d3d
