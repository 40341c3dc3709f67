#include "wrappers/vk/calls/catalog.h"

namespace stillframe::vk {

void Catalog::add(Definition definition) {
    const Key key = definition.key;
    m_decoded.erase(key);
    m_definitions.insert_or_assign(key, std::move(definition));
}

const Definition& Catalog::operator[](Key key) const {
    const auto found = m_definitions.find(key);
    if (found == m_definitions.end())
        throw protocol::WireError("it uses " + key.name() + ", which it does not define");
    return found->second;
}

std::string Catalog::titleOf(Key key) const {
    const auto found = m_definitions.find(key);
    return found == m_definitions.end() || found->second.label.empty()
               ? key.name()
               : key.name() + " (" + found->second.label + ')';
}

Pass Catalog::passBegunBy(const Command& command, const void* arguments) const {
    if (command.base == args::CmdBeginRendering::entry)
        return outlineOf(*static_cast<const args::CmdBeginRendering*>(arguments)->pRenderingInfo);
    const VkRenderPassBeginInfo& begin =
        *static_cast<const args::CmdBeginRenderPass*>(arguments)->pRenderPassBegin;
    const Key key{VK_OBJECT_TYPE_RENDER_PASS, wordOf(begin.renderPass)};
    Pass pass = ownCall((*this)[key].call).is(args::CreateRenderPass::entry)
                    ? outlineOf(*madeBy<args::CreateRenderPass>(key).pCreateInfo)
                    : outlineOf(*madeBy<args::CreateRenderPass2>(key).pCreateInfo);
    const VkFramebufferCreateInfo& framebuffer =
        *madeBy<args::CreateFramebuffer>({VK_OBJECT_TYPE_FRAMEBUFFER, wordOf(begin.framebuffer)})
             .pCreateInfo;
    const VkRenderPassAttachmentBeginInfo* given = viewsGivenIn(begin);
    const auto views = given != nullptr
                           ? listOf(given->pAttachments, given->attachmentCount)
                           : listOf(framebuffer.pAttachments, framebuffer.attachmentCount);
    if (views.size() != pass.attachments.size() || pass.subpasses.empty())
        throw protocol::WireError("a render pass is begun with a framebuffer that does not fit it");
    for (std::size_t at = 0; at < views.size(); ++at)
        pass.attachments[at].view = wordOf(views[at]);
    pass.layers = framebuffer.layers;
    pass.area = begin.renderArea;
    pass.number = key.number;
    return pass;
}

} // namespace stillframe::vk
