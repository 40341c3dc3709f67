#include "wrappers/vk/export/call_coder.h"

#include "base/c_text.h"
#include "player/shaders/spirv/commented_words.h"
#include "protocol/calls/call_text.h"
#include "wrappers/vk/calls/arguments.h"
#include "wrappers/vk/calls/formats.h"
#include "wrappers/vk/replay/adaptation.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

constexpr std::string_view kindPrefix = "VK_OBJECT_TYPE_";

// IMAGE_VIEW
std::string wordsOfKind(std::uint32_t kind) {
    const std::string name = constantName(typeOf_VkObjectType, kind);
    if (!name.starts_with(kindPrefix))
        throw protocol::WireError("an object is of no known kind");
    return name.substr(kindPrefix.size());
}

} // namespace

std::string constantName(const Type& type, std::uint64_t value) {
    return protocol::calls::nameOfConstant(type, value);
}

std::string declareExtensions(const player::Identifiers& words) {
    std::string text;
    for (const std::string& word : words)
        if (findEntry(word) && std::isupper(word.back()) != 0 && std::isupper(word.end()[-2]) != 0)
            text += fmt::format(
                "#define {0} \\\n    ((PFN_{0})vkGetDeviceProcAddr(device, \"{0}\"))\n", word);
    return "#include <sys/mman.h>\n" + text;
}

std::string CallCoder::typeName(const Type& type) {
    if (type.kind != protocol::calls::Kind::Handle)
        return type.name;
    // The specification makes the name of each kind from that of its type.
    const std::string words = wordsOfKind(type.tag);
    const std::size_t last = words.rfind('_') + 1;
    const std::string_view suffix = std::string_view(words).substr(last);
    const bool hasVendor = suffix == "KHR" || suffix == "EXT" || suffix == "NV";
    std::string name = "Vk";
    for (std::size_t at = 0; at < words.size(); ++at)
        if (words[at] != '_')
            name += at == 0 || words[at - 1] == '_' || (hasVendor && at >= last)
                        ? words[at]
                        : char(std::tolower(words[at]));
    return name;
}

std::string CallCoder::tagName(std::uint32_t tag) {
    return constantName(typeOf_VkStructureType, tag);
}

std::string CallCoder::nameOf(Key key) {
    if (key.kind == VK_OBJECT_TYPE_DEVICE || key.kind == VK_OBJECT_TYPE_COMMAND_BUFFER)
        return key.kind == VK_OBJECT_TYPE_DEVICE ? "device" : "commands";
    const Type* type = handleType(key.kind);
    if (key.number == 0 || type == nullptr)
        return "VK_NULL_HANDLE";
    std::string& name = m_names[key];
    if (name.empty())
        m_out.declare(typeName(*type), name = m_out.newName(wordsOfKind(key.kind),
                                                            m_catalog[key].label, key.number));
    return name;
}

std::string CallCoder::handle(const Member& member, std::uint64_t number) {
    return nameOf(member.has(Member::Output) ? m_made : Key{member.type->tag, number});
}

std::string CallCoder::data(ByteView bytes) {
    return m_out.data(bytes);
}

std::optional<std::string> CallCoder::special(const void* place) {
    if (const auto clear = m_clears.find(place); clear != m_clears.end())
        return clear->second;
    const auto shader = m_shaders.find(place);
    if (shader == m_shaders.end())
        return std::nullopt;
    const std::string stem = m_made.number != 0 ? nameOf(m_made) : "shader";
    const std::string text = spirv::commentedWords(shader->second);
    return m_out.includedWords(
        stem, m_out.addFile("shaders/" + stem, "spv.inc", Bytes(text.begin(), text.end())));
}

std::uint64_t CallCoder::value(const Member& member, std::uint64_t value) {
    return member.type->kind == protocol::calls::Kind::Handle ? value
                                                              : adaptedValue(member, value, false);
}

bool CallCoder::keeps(const Type& chained) {
    return (chained.marks & TypeMark::Dropped) == 0;
}

void CallCoder::noteDepthClear(const VkClearValue& value) {
    m_clears[&value] =
        fmt::format("{{.depthStencil = {{{}, {}}}}}", base::cNumber(value.depthStencil.depth),
                    value.depthStencil.stencil);
}

void CallCoder::decoded(const Type& type, void* structure) {
    adaptStructure(type, structure);
    if (const auto shader = shaderIn(type, structure); !shader.empty())
        m_shaders[shader.data()] = shader;
}

void* CallCoder::decode(const StoredCall& call, Key made) {
    m_arena.clear();
    m_shaders.clear();
    m_clears.clear();
    m_made = made;
    const Command& command = call.command();
    void* arguments = call.decode(m_arena, *this);
    adaptCall(command, arguments, m_arena);
    if (call.is(args::CmdBeginRendering::entry)) {
        const VkRenderingInfo& pass = *as<args::CmdBeginRendering>(arguments).pRenderingInfo;
        for (const auto* attachment : {pass.pDepthAttachment, pass.pStencilAttachment})
            if (attachment != nullptr)
                noteDepthClear(attachment->clearValue);
    } else if (command.has(Trait::BeginsPass)) {
        const VkRenderPassBeginInfo& begin =
            *as<args::CmdBeginRenderPass>(arguments).pRenderPassBegin;
        const Pass pass = m_catalog.passBegunBy(command, arguments);
        for (std::size_t at = 0;
             at < std::min<std::size_t>(begin.clearValueCount, pass.attachments.size()); ++at)
            if (aspectMaskOf(m_catalog.view(pass.attachments[at].view).format) !=
                VK_IMAGE_ASPECT_COLOR_BIT)
                noteDepthClear(begin.pClearValues[at]);
    }
    return arguments;
}

std::string CallCoder::codeOf(const StoredCall& call, const void* arguments) {
    return fmt::format("{}({})", call.command().name,
                       codeOfArguments(*call.command().type, arguments, *this));
}

std::string CallCoder::codeOf(const StoredCall& call, const void* arguments,
                              std::string_view argument) {
    const auto members = call.command().type->members;
    return codeOfMember(*std::ranges::find(members, argument, &Member::name), arguments, *this);
}

} // namespace stillframe::vk
