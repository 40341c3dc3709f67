#include "wrappers/gl/reduce/draft.h"

#include "player/player_loop.h"
#include "wrappers/gl/reduce/dissection.h"

namespace stillframe::gl {

Draft::Draft(const CaptureFile& file, std::size_t frame) : m_file(file), m_frame(frame) {
    readObjects();
    m_firstOfFrames = m_entries.size();
    for (const Call call : std::span(file.calls()).first(file.draws().frames[frame].end))
        m_entries.push_back({call});
    Dissection(*this).run();
}

void Draft::readObjects() {
    std::map<ObjectKey, std::size_t> lastBlockOf;
    bool isVoid = true;
    for (const std::size_t block : m_file.objectBlocks()) {
        player::reportActivity("reading the capture");
        for (const Call call : CallRange(m_blocks.emplace_back(m_file.readCalls(block)))) {
            if (call.id() == Id::sfSection) {
                const Arguments section = call.arguments();
                std::size_t& last =
                    lastBlockOf[{section.at(0), section.at<NameClass>(1), section.at(2)}];
                if (!m_file.holdsOutlines(block))
                    last = block;
                isVoid = last > block;
            }
            if (!isVoid)
                m_entries.push_back({call});
        }
    }
}

std::uint32_t Draft::contextOf(std::uint32_t scope) const {
    for (const ContextLayout& context : m_file.layout().contexts)
        if (context.id == scope || context.shareGroup == scope)
            return context.id;
    throw protocol::WireError("it uses a context that it does not describe");
}

ObjectKey Draft::keyOf(std::uint32_t context, NameClass nameClass, GLuint name) const {
    const auto& contexts = m_file.layout().contexts;
    const auto found = std::ranges::find(contexts, context, &ContextLayout::id);
    const bool shared = isShared(nameClass) && (nameClass != NameClass::Texture || name != 0);
    return {shared && found != contexts.end() ? found->shareGroup : context, nameClass, name};
}

std::string Draft::labelOf(const ObjectKey& key) const {
    const auto found = m_labels.find(key);
    return found != m_labels.end() ? found->second : "";
}

std::optional<std::size_t> dataParameterOf(Call call) {
    const Command& command = call.command();
    for (const Data kind : {Data::Image, Data::Compressed})
        if (const auto found = command.find(kind))
            return found;
    const auto data = command.find("data");
    return data && command.parameters()[*data].data == Data::Counted ? data : std::nullopt;
}

std::optional<std::string> shaderSourceOf(Call call) {
    const Command& command = call.command();
    const bool isGlsl =
        isCommand(call, Id::glShaderSource) || isCommand(call, Id::glCreateShaderProgramv);
    if (!isGlsl && call.id() != Id::glProgramStringARB && call.id() != Id::glNamedProgramStringEXT)
        return std::nullopt;
    std::string source(
        call.text(isGlsl ? command.find(Data::Strings).value_or(0) : command.parameterCount - 1));
    std::erase(source, '\0');
    return source;
}

bool isMarker(Call call) {
    const Action action = call.command().action;
    return action >= Action::MarkerBegin && action <= Action::Marker && call.error() == GL_NO_ERROR;
}

} // namespace stillframe::gl
