#include "wrappers/gl/export/export.h"

#include "base/c_text.h"
#include "wrappers/gl/export/call_writer.h"
#include "wrappers/gl/export/declarations.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

constexpr std::string_view supportOfOpenGl =
#include "wrappers/gl/export/support.inc"
    ;

class FrameExport {
public:
    explicit FrameExport(const Draft& draft)
        : m_draft(draft), m_layout(draft.file().layout()),
          m_selection(draft.list(), withoutIdleSteps(draft.list())),
          m_out(draft.file().info(), {"#include <EGL/egl.h>\n#include <EGL/eglext.h>\n", "-lEGL",
                                      supportOfOpenGl, declareUsed}) {}

    player::Exported run() {
        makeContexts();
        makeObjects();
        drawFrames();
        savePicture();
        return m_out.finish();
    }

private:
    bool isKept(const Draft::Entry& entry) const {
        return entry.step != player::noStep && m_selection.keeps(entry.step);
    }

    void makeContext(const ContextLayout& context, std::uint32_t sharedWith) {
        constexpr std::array profiles{"EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT",
                                      "EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT", "0"};
        std::vector<const char*> flags;
        if (context.forwardCompatible)
            flags.push_back("EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR");
        if (context.robust)
            flags.push_back("EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR");
        // Version 3.1 has no profiles, and a driver may leave the old functions out of it.
        const bool needsProfile =
            context.profile == Profile::Compatibility && context.version == 31;
        m_out.add(fmt::format("{} = try_context({}, {}, {}, {});", m_calls.contextName(context.id),
                              profiles.at(std::size_t(context.profile)),
                              needsProfile ? 32 : std::min(context.version, 46U),
                              m_calls.contextName(sharedWith),
                              flags.empty() ? "0" : fmt::to_string(fmt::join(flags, " | "))));
    }

    void makeContexts() {
        m_out.beginFunction("make_contexts");
        const std::string& renderer = m_draft.file().info().renderer;
        m_out.add(fmt::format("open_display({});",
                              base::cString(renderer.substr(0, renderer.find(" (")))));
        std::map<std::uint32_t, std::uint32_t> firstOfGroup;
        for (const ContextLayout& context : m_layout.contexts) {
            makeContext(context, firstOfGroup[context.shareGroup]);
            firstOfGroup[context.shareGroup] = m_draft.contextOf(context.shareGroup);
        }
        for (const SurfaceLayout& one : m_layout.surfaces)
            m_out.add(fmt::format(
                "{} = make_surface({}, {}, (EGLint[]){{{}, EGL_COLOR_COMPONENT_TYPE_{}_EXT}}, "
                "EGL_GL_COLORSPACE_{});",
                m_calls.surfaceName(one.id), std::max(one.width, 1U), std::max(one.height, 1U),
                fmt::join(std::array{one.redBits, one.greenBits, one.blueBits, one.alphaBits,
                                     one.depthBits, one.stencilBits, one.samples},
                          ", "),
                one.floating ? "FLOAT" : "FIXED", one.srgb ? "SRGB" : "LINEAR"));
    }

    void makeObjects() {
        m_out.beginFunction("make_objects");
        std::uint32_t context = 0;
        for (const Draft::Entry& entry :
             std::span(m_draft.entries()).first(m_draft.firstOfFrames())) {
            if (!isKept(entry))
                continue;
            const Arguments arguments = entry.call.arguments();
            if (entry.call.id() == Id::sfSection) {
                m_out.mayPart();
                context = m_draft.contextOf(arguments.at(0));
                m_calls.beginObject({arguments.at(0), arguments.at<NameClass>(1), arguments.at(2)});
                continue;
            }
            m_calls.use({context});
            m_calls.write(entry);
            if (entry.call.command().action == Action::End)
                m_out.mayPart();
        }
        m_calls.beginObject({});
        m_calls.unbindAll();
    }

    // By its marker, or else its framebuffer's label.
    void beginPass(std::span<const Draft::Entry> rest, std::uint32_t number) {
        std::string title;
        for (const Draft::Entry& entry : rest) {
            const Command& command = entry.call.command();
            if (const auto text = command.find(Data::String);
                text && command.action == Action::MarkerBegin) {
                title = entry.call.text(*text);
                break;
            }
            if (command.purpose == Purpose::BindFramebuffer)
                title = m_draft.labelOf(m_draft.keyOf(
                    m_calls.place().context, NameClass::Framebuffer, entry.call.arguments().at(1)));
            if (entry.call.is(CallFlag::DrawBegin))
                break;
        }
        m_out.beginFunction(m_out.newName("pass", title, number), title);
    }

    void drawFrames() {
        const auto entries = std::span(m_draft.entries()).subspan(m_draft.firstOfFrames());
        m_out.beginFunction("restore_start", "What the frame started with");
        std::optional<std::uint32_t> pass;
        std::uint32_t passes = 0;
        for (std::size_t at = 0; at < entries.size(); ++at) {
            const Draft::Entry& entry = entries[at];
            if (entry.call.command().has(Trait::Uncapturable))
                m_out.omit(fmt::format("{} uses what existed only in the program's process.",
                                       entry.call.command().name));
            if (!isKept(entry))
                continue;
            const player::Step& step = m_draft.list().steps[entry.step];
            const bool isFrames = !entry.call.is(CallFlag::Hidden) || !entry.arrayData.empty();
            if ((pass || isFrames) && std::exchange(pass, step.pass) != step.pass)
                beginPass(entries.subspan(at), ++passes);
            m_calls.write(entry);
            if (entry.call.is(CallFlag::DrawEnd) || entry.call.command().action == Action::End)
                m_out.mayPart();
        }
    }

    void savePicture() {
        constexpr std::array types{"GL_UNSIGNED_BYTE", "GL_FLOAT", "GL_INT", "GL_UNSIGNED_INT"};
        const PictureSource& source = m_draft.file().ending(m_draft.frame()).picture;
        const auto window =
            std::ranges::find(m_layout.surfaces, source.surface, &SurfaceLayout::id);
        m_out.beginFunction("save_picture");
        if (source.context != 0 && source.context != m_calls.place().context)
            m_calls.use({m_draft.contextOf(source.context)});
        if (window != m_layout.surfaces.end()) {
            const std::string size = fmt::format("{}, {}", window->width, window->height);
            m_out.add(
                fmt::format("while (aside({})) {}save_window({});", m_calls.surfaceName(window->id),
                            window->samples != 0 ? "resolve(GL_RGBA8, " + size + "), " : "", size));
        } else if (const std::optional<protocol::Image> picture =
                       m_draft.file().presented(m_draft.frame())) {
            m_calls.endCondition();
            m_out.add(fmt::format("save_framebuffer({}, {}, {});", picture->width, picture->height,
                                  types.at(std::size_t(picture->format))));
        } else {
            m_out.add("glFinish();");
            m_out.add(R"(puts("The frame ends with no picture.");)");
        }
    }

    const Draft& m_draft;
    const CaptureLayout& m_layout;
    player::Selection m_selection;
    player::CProject m_out;
    CallWriter m_calls{m_draft, m_out};
};

} // namespace

player::Exported exportFrame(const Draft& draft) {
    return FrameExport(draft).run();
}

} // namespace stillframe::gl
