#include "wrappers/gl/backend/profile/draw_bindings.h"

#include "player/player_loop.h"
#include "wrappers/gl/backend/inspect/pictures.h"
#include "wrappers/gl/state/context_state.h"
#include "wrappers/gl/state/targets.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stillframe::gl {
namespace {

constexpr GLint longestLabel = 255;
constexpr std::uint32_t drawsBetweenReports = 1024;

class Namer {
public:
    explicit Namer(Replayer& replayer) : m_replayer(replayer), m_device(replayer.device()) {}

    std::string program(Call call) {
        const DrawKind kind = drawKindOf(call);
        if (kind != DrawKind::None && clearsOrCopies(kind))
            return "clears and copies";
        std::vector<std::string> parts;
        const auto add = [&](const std::string& part) {
            if (std::ranges::count(parts, part) == 0)
                parts.push_back(part);
        };
        for (const ShaderStage& stage : shaderStages()) {
            const GLuint ours = programOfStage(m_device.features(), stage.type);
            if (ours != 0 && (stage.type == GL_COMPUTE_SHADER) == (kind == DrawKind::Dispatch))
                add(object(NameClass::Program, GL_PROGRAM, ours));
        }
        if (parts.empty() && m_device.features().legacy()) {
            for (const GLenum target : {GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB})
                if (glIsEnabled(target))
                    add(object(NameClass::AssemblyProgram, GL_NONE,
                               query(glGetProgramivARB, target, GL_PROGRAM_BINDING_ARB)));
        }
        if (parts.empty())
            return m_device.features().legacy() ? "fixed function" : "no program";
        return fmt::format("{}{}", fmt::join(parts, " + "), shareGroup());
    }

    std::string targets(Call call, GLuint framebuffer) {
        if (drawKindOf(call) == DrawKind::Dispatch)
            return "compute";
        if (drawKindOf(call) == DrawKind::ClearTexture) {
            const GLuint name = call.arguments().get(NameClass::Texture);
            return object(NameClass::Texture, GL_TEXTURE,
                          m_replayer.names().find(NameClass::Texture, name)) +
                   shareGroup();
        }
        return framebuffer == 0 ? window() : attachments(framebuffer);
    }

private:
    std::string label(GLenum identifier, GLuint ours) {
        if (identifier == GL_NONE || !m_device.features().since(43, 32, "GL_KHR_debug"))
            return "";
        return queryText(longestLabel, glGetObjectLabel, identifier, ours);
    }

    std::string object(NameClass nameClass, GLenum identifier, GLuint ours) {
        const std::string text = label(identifier, ours);
        return fmt::format("{} {}{}", nameOf(nameClass),
                           m_replayer.names().programs(nameClass, ours),
                           text.empty() ? "" : " \"" + text + '"');
    }

    // Tells equal names of unshared contexts apart. The first group to draw goes unsaid.
    std::string shareGroup() {
        const auto number = m_groups.try_emplace(m_device.group(), m_groups.size() + 1).first;
        return number->second == 1 ? "" : fmt::format(" (share group {})", number->second);
    }

    std::string window() {
        const std::uint32_t surface = m_device.place().drawSurface;
        if (surface == 0)
            return "no target";
        const int number = m_windows.try_emplace(surface, m_windows.size() + 1).first->second;
        const Size size = m_device.surfaceSize(surface);
        return fmt::format("window{}, {}x{}", number == 1 ? "" : fmt::format(" {}", number),
                           size.width, size.height);
    }

    std::string image(const Attachment& attachment) {
        if (attachment.objectType == GL_RENDERBUFFER)
            return object(NameClass::Renderbuffer, GL_RENDERBUFFER, attachment.name);
        std::string text = object(NameClass::Texture, GL_TEXTURE, attachment.name);
        if (attachment.level != 0)
            text += fmt::format(" mip {}", attachment.level);
        if (attachment.layer != 0)
            text += fmt::format(" layer {}", attachment.layer);
        if (const GLenum face = attachment.face - GL_TEXTURE_CUBE_MAP_POSITIVE_X; face < 6)
            text += fmt::format(" face {}{}", "+-"[face % 2], "XYZ"[face / 2]);
        return text;
    }

    // What is attached rather than the framebuffer, which many programs reuse for every pass.
    std::string attachments(GLuint framebuffer) {
        const Features& features = m_device.features();
        const ScopedFramebuffer bound(features, GL_DRAW_FRAMEBUFFER, framebuffer);
        std::vector<std::string> parts;
        std::vector<Attachment> found;
        const auto add = [&](GLenum point, const char* role) {
            const Attachment one = readAttachment(features, bound.target(), point);
            const bool packed = point == GL_STENCIL_ATTACHMENT && !found.empty() &&
                                found.back().name == one.name &&
                                found.back().objectType == one.objectType;
            if (one.name != 0 && !packed)
                parts.push_back(role + image(found.emplace_back(one)));
        };
        for (GLint index = 0; index < std::max(getInteger(GL_MAX_COLOR_ATTACHMENTS), 1); ++index)
            add(GL_COLOR_ATTACHMENT0 + index, "");
        add(GL_DEPTH_ATTACHMENT, "depth ");
        add(GL_STENCIL_ATTACHMENT, "stencil ");
        if (found.empty())
            return object(NameClass::Framebuffer, GL_FRAMEBUFFER, framebuffer) + shareGroup();
        const Size size = describeImage(found[0]).first;
        const std::string title = label(GL_FRAMEBUFFER, framebuffer);
        return fmt::format("{}{}{}{}", title.empty() ? "" : title + ": ", fmt::join(parts, " + "),
                           size.area() == 0 ? "" : fmt::format(", {}x{}", size.width, size.height),
                           shareGroup());
    }

    Replayer& m_replayer;
    Device& m_device;
    std::map<std::uint32_t, int> m_groups;
    std::map<std::uint32_t, int> m_windows;
};

// Pointers and the names of objects are left out: they differ between two runs of one program.
std::uint64_t hashSetUp(const CaptureFile& file, std::uint32_t draw) {
    std::uint64_t hash = 0;
    const auto mix = [&](std::uint64_t value) {
        hash = (std::rotl(hash, 23) ^ value) * 0x100000001B3;
    };
    for (std::size_t at = file.draw(draw - 1).end; at < file.draw(draw).end; ++at) {
        const Call call = file.calls()[at];
        if (call.is(CallFlag::Hidden) || call.command().has(Trait::Inert))
            continue;
        mix(std::uint64_t(call.id()));
        const auto parameters = call.command().parameters();
        for (std::size_t index = 0; index < parameters.size(); ++index) {
            if (parameters[index].nameClass != NameClass::None)
                continue;
            if (const auto block = call.block(index))
                mix(std::hash<std::string_view>()(
                    {reinterpret_cast<const char*>(block->data()), block->size()}));
            else if (parameters[index].data == Data::Value)
                mix(call.arguments().words[index]);
        }
    }
    return hash;
}

} // namespace

std::vector<protocol::DrawBindings> listBindings(Replayer& replayer) {
    const CaptureFile& file = replayer.file();
    std::vector<protocol::DrawBindings> all;
    Namer namer(replayer);
    bool tookInOurCalls = false;
    for (std::uint32_t draw = 1; draw <= file.drawCount(); ++draw) {
        if (draw % drawsBetweenReports == 0)
            player::reportProgress("Finding the passes", draw, file.drawCount());
        const Call call = file.callOf(draw);
        // A display list may bind its own program, which shows only afterwards.
        const bool list = call.command().action == Action::CallList;
        list ? replayer.seekAfter(draw) : replayer.seekBefore(draw);
        tookInOurCalls |= replayer.inList();
        all.push_back({namer.program(call), namer.targets(call, framebufferOf(replayer, draw)),
                       hashSetUp(file, draw)});
        clearErrors();
    }
    if (tookInOurCalls)
        replayer.invalidate();
    return all;
}

} // namespace stillframe::gl
