#include "wrappers/gl/reduce/bound_state.h"

#include "wrappers/gl/calls/call_names.h"
#include "wrappers/gl/state/driver.h"

#include <algorithm>

namespace stillframe::gl {
namespace {

bool isTextureTarget(GLenum value) {
    return std::ranges::count(textureTargets(), value, &BindingPoint::target) != 0;
}

bool isOfUnit(GLenum value) {
    return isTextureTarget(value) || (value >= GL_TEXTURE_GEN_S && value <= GL_TEXTURE_GEN_Q) ||
           (value >= GL_S && value <= GL_Q) || value == GL_TEXTURE_ENV ||
           value == GL_TEXTURE_FILTER_CONTROL || value == GL_POINT_SPRITE;
}

// Whether the argument says which state is set, and not to what.
bool choosesState(const Command& command, std::size_t at) {
    constexpr std::array<std::string_view, 13> names{
        "cap",   "array", "index", "face",       "light",       "unit",        "coord",
        "plane", "buf",   "first", "attachment", "attribindex", "bindingindex"};
    const Parameter& parameter = command.parameters()[at];
    return parameter.role == Role::Target || parameter.role == Role::Pname ||
           parameter.role == Role::Location || parameter.role == Role::BlockIndex ||
           std::ranges::count(names, parameter.name) != 0 ||
           (at == 0 && command.parameterCount > 1 && parameter.nameClass != NameClass::None);
}

// One command stands for all that set the same state.
Word familyOf(Call call) {
    for (const auto& [off, on] : {std::pair(Id::glDisable, Id::glEnable),
                                  {Id::glDisablei, Id::glEnablei},
                                  {Id::glDisableClientState, Id::glEnableClientState},
                                  {Id::glDisableVertexAttribArray, Id::glEnableVertexAttribArray}})
        if (isCommand(call, off) || isCommand(call, on))
            return Word(on);
    if (isMatrixCall(call))
        return Word(Id::glLoadIdentity);
    if (call.command().find(Role::Location))
        return Word(Id::glUniform1f);
    if (call.command().purpose >= Purpose::SetAttribute)
        return commandCount + Word(call.command().purpose);
    // By their enums, glTexParameteri and glTexParameterfv meet too.
    return call.command().find(Role::Pname) ? Word(Id::glTexParameteri) : Word(call.id());
}

} // namespace

bool isCommand(Call call, Id core) {
    const std::string_view name = call.command().name;
    const std::string_view stem = describe(core).name;
    if (!name.starts_with(stem))
        return false;
    const std::string_view suffix = name.substr(stem.size());
    return suffix.empty() || suffix == "ARB" || suffix == "EXT" || suffix == "OES" ||
           suffix == "KHR";
}

bool isReplayed(Call call) {
    const Command& command = call.command();
    return !call.is(CallFlag::Skipped) && !command.has(Trait::WindowSystem | Trait::Uncapturable) &&
           (!command.has(Trait::Inert) || command.find(Data::PackOutput));
}

bool isMatrixCall(Call call) {
    const Command& command = call.command();
    return command.has(Trait::OnlyTransforms) && !command.find(Role::Location) &&
           !command.find("mode");
}

GLuint BoundState::buffer(GLenum target) const {
    const auto found = m_buffers.find(target);
    return found != m_buffers.end() ? found->second : 0;
}

GLuint BoundState::texture(GLenum target) const {
    const bool isFace =
        target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
    const auto found =
        m_textures.find({(*this)[Selector::Unit], isFace ? GL_TEXTURE_CUBE_MAP : target});
    return found != m_textures.end() ? found->second : 0;
}

GLuint BoundState::programOf(Call call) const {
    if (call.command().find(NameClass::Program))
        return call.arguments().get(NameClass::Program);
    const auto active = m_activePrograms.find(m_pipeline);
    return (*this)[Selector::Program] == 0 && active != m_activePrograms.end()
               ? active->second
               : (*this)[Selector::Program];
}

std::optional<Selector> BoundState::select(Selector which, GLuint value) {
    m_selected[std::size_t(which)] = value;
    return which;
}

void BoundState::followClientStack(Call call) {
    if (call.id() != Id::glPopClientAttrib) {
        m_saved.push_back({call.arguments().at(0), (*this)[Selector::ClientUnit], m_buffers});
        return;
    }
    if (m_saved.empty())
        return;
    SavedClientState& saved = m_saved.back();
    if ((saved.mask & GL_CLIENT_VERTEX_ARRAY_BIT) != 0) {
        select(Selector::ClientUnit, saved.unit);
        select(Selector::ArrayBuffer, m_buffers[GL_ARRAY_BUFFER] = saved.buffers[GL_ARRAY_BUFFER]);
    }
    if ((saved.mask & GL_CLIENT_PIXEL_STORE_BIT) != 0)
        for (const GLenum target : {GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER})
            m_buffers[target] = saved.buffers[target];
    m_saved.pop_back();
}

std::optional<Selector> BoundState::follow(Call call) {
    const Command& command = call.command();
    const Arguments arguments = call.arguments();
    if (call.error() != GL_NO_ERROR || command.has(Trait::InPrimitive))
        return std::nullopt;
    for (const auto& [id, which] : {std::pair(Id::glActiveTexture, Selector::Unit),
                                    {Id::glClientActiveTexture, Selector::ClientUnit},
                                    {Id::glMatrixMode, Selector::MatrixMode}})
        if (isCommand(call, id))
            return select(which, arguments.at(0));
    if (command.purpose == Purpose::UseProgram)
        return select(Selector::Program, arguments.at(0));
    if (command.has(Trait::BindsVertexArray))
        return select(Selector::VertexArray, arguments.at(0));
    if (command.purpose == Purpose::BindFramebuffer && arguments.at(0) != GL_READ_FRAMEBUFFER)
        return select(Selector::Framebuffer, arguments.at(1));
    if (isCommand(call, Id::glBindTexture))
        return select(Selector::Texture,
                      m_textures[{(*this)[Selector::Unit], arguments.at(0)}] = arguments.at(1));
    if (isCommand(call, Id::glBindBuffer)) {
        m_buffers[arguments.at(0)] = arguments.at(1);
        if (arguments.at(0) == GL_ARRAY_BUFFER)
            return select(Selector::ArrayBuffer, arguments.at(1));
    } else if (isCommand(call, Id::glDeleteBuffers)) {
        forEachName(call, [&](NameClass, GLuint name) {
            std::erase_if(m_buffers, [&](const auto& bound) { return bound.second == name; });
        });
        select(Selector::ArrayBuffer, buffer(GL_ARRAY_BUFFER));
    } else if (command.purpose == Purpose::BindPipeline) {
        m_pipeline = arguments.at(0);
    } else if (isCommand(call, Id::glActiveShaderProgram)) {
        m_activePrograms[arguments.at(0)] = arguments.at(1);
    } else if (call.id() == Id::glPushClientAttrib || call.id() == Id::glPopClientAttrib ||
               call.id() == Id::glPushClientAttribDefaultEXT) {
        followClientStack(call);
    }
    return std::nullopt;
}

Slot BoundState::slotOf(Call call) const {
    const Command& command = call.command();
    const Arguments arguments = call.arguments();
    if (command.action == Action::Create || command.action == Action::Delete)
        return {};
    Slot slot;
    std::vector<Word> key{familyOf(call)};
    for (std::size_t at = 0; at < command.parameterCount; ++at)
        if (command.parameters()[at].data == Data::Value && choosesState(command, at) &&
            !command.has(Trait::BindsVertexArray))
            key.push_back(arguments.words[at]);
    const auto under = [&](Selector which, Word value) {
        slot.selectors.push_back(which);
        key.push_back(value);
    };
    const GLenum first =
        command.parameterCount != 0 && command.parameters()[0].scalar == Scalar::Enum
            ? arguments.at(0)
            : GL_NONE;
    if (isMatrixCall(call)) {
        const bool ofTexture = (*this)[Selector::MatrixMode] == GL_TEXTURE;
        under(Selector::MatrixMode, (*this)[Selector::MatrixMode]);
        under(Selector::Unit, ofTexture ? (*this)[Selector::Unit] : 0);
        slot.adds = call.id() != Id::glLoadIdentity && call.id() != Id::glLoadMatrixf &&
                    call.id() != Id::glLoadMatrixd;
    } else if (command.find(Role::Location)) {
        under(Selector::Program, programOf(call));
    } else if (isTextureTarget(first) && command.find(Role::Pname)) {
        under(Selector::Texture, texture(first));
        under(Selector::Unit, 0);
    } else if (isOfUnit(first)) {
        under(Selector::Unit, (*this)[Selector::Unit]);
    } else if ((command.has(Trait::ArrayState) && !command.has(Trait::BindsVertexArray)) ||
               call.id() == Id::sfVertexArray || first == GL_ELEMENT_ARRAY_BUFFER) {
        const bool ofUnit =
            call.id() != Id::sfVertexArray &&
            (first == GL_TEXTURE_COORD_ARRAY || isCommand(call, Id::glTexCoordPointer));
        under(Selector::VertexArray, (*this)[Selector::VertexArray]);
        under(Selector::ClientUnit, ofUnit ? (*this)[Selector::ClientUnit] : 0);
        if (command.find(Data::VertexPointer))
            under(Selector::ArrayBuffer, 0);
    } else if (command.action == Action::ChooseBuffers) {
        under(Selector::Framebuffer, (*this)[Selector::Framebuffer]);
    }
    slot.id = base::hashOf(bytesOf(key)) | 1;
    return slot;
}

} // namespace stillframe::gl
