#include "wrappers/vk/export/export.h"

#include "wrappers/vk/calls/arguments.h"
#include "wrappers/vk/export/object_writer.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

using player::noStep;
using player::StepId;

constexpr std::string_view supportOfVulkan =
#include "wrappers/vk/export/support.inc"
    ;

std::string aspectName(VkImageAspectFlags aspects) {
    return constantName(typeOf_VkImageAspectFlags, aspects);
}

// As read_channel takes it.
std::string channelCode(const base::Channel* channel) {
    if (channel == nullptr)
        return "{0}";
    constexpr std::string_view letters = "nNuUf"; // by encoding
    const char letter = channel->encoding == base::Encoding::Float && channel->bits >= 16
                            ? 'F'
                            : letters.at(std::size_t(channel->encoding) % letters.size());
    return fmt::format("{{{}, {}, '{}'}}", channel->shift, channel->bits, letter);
}

class FrameExport {
public:
    explicit FrameExport(const Draft& draft)
        : m_draft(draft), m_selection(draft.list(), {}),
          m_out(draft.file().info(), {"#include <vulkan/vulkan.h>\n", "-lvulkan -lm",
                                      supportOfVulkan, declareExtensions}) {}

    player::Exported run() {
        m_objects.writeDevice();
        m_objects.writeResources();
        m_objects.writeOthers();
        m_out.beginFunction("restore_start", "What the frame started with");
        for (const auto& [key, fate] : m_survey.resources)
            if (fate.firstLoad && fate.loadsAtStart() && isWritten(*fate.firstLoad))
                load(*fate.firstLoad);
        m_out.beginFunction("begin_frame");
        for (std::size_t at = 0; at < m_draft.stepsOfCalls().size(); ++at)
            if (isWritten(at))
                write(at);
        savePicture();
        return m_out.finish();
    }

private:
    bool isLost(StepId step) const { return m_objects.lacks(step) || m_lost.contains(step); }

    // A call is lost with whatever it needs.
    bool isWritten(std::size_t position) {
        const StepId id =
            position < m_draft.stepsOfCalls().size() ? m_draft.stepsOfCalls()[position] : noStep;
        if (id == noStep || !m_selection.keeps(id))
            return false;
        const player::Step& step = m_draft.list().steps[id];
        const Command& command = m_draft.file().calls()[position].command();
        const bool isForeign = command.has(Trait::NeedsSameDriver | Trait::Uncaptured);
        if (isForeign)
            m_out.omit(
                fmt::format("{}, and the draws that need it: it uses what only the program's "
                            "own driver and process had.",
                            command.name));
        if (isForeign || (step.owner != noStep && isLost(step.owner)) ||
            std::ranges::any_of(step.needs, [&](StepId needed) { return isLost(needed); }))
            m_lost.insert(id);
        return !m_lost.contains(id);
    }

    void writeBuffer(Key key, std::uint64_t offset, ByteView bytes, const std::string& file) {
        if (bytes.size() > stagingBytes)
            throw protocol::WireError("some contents are not cut into pieces");
        if (!bytes.empty())
            m_out.add(fmt::format("write_buffer({}, {}, {}, {});", m_coder.nameOf(key), offset,
                                  bytes.size(), m_out.data(bytes, file)));
    }

    void loadImage(Key key, const Contents& contents) {
        const ImageForm form(m_catalog.image(key));
        if (form.samples != 1) {
            if (m_survey.resources.at(key).startIsRead)
                m_out.omit(
                    fmt::format("The samples that {} held at the frame's start.", key.name()));
            return;
        }
        for (const Piece& piece : contents.pieces) {
            const VkBufferImageCopy copy = copyOf(form, piece, contents.bytes.size());
            const ByteView bytes =
                ByteView(contents.bytes).subspan(piece.offset, bytesOf(form, piece));
            m_out.add(fmt::format(
                "write_image({0}, (VkImageSubresourceLayers){{{1}, {2}, {3}, 1}}, "
                "(VkOffset3D){{0, {4}, {5}}}, (VkExtent3D){{{6}, {7}, 1}}, {8}, {9});",
                m_coder.nameOf(key), aspectName(piece.aspect), piece.mip, piece.layer,
                copy.imageOffset.y, copy.imageOffset.z, copy.imageExtent.width,
                copy.imageExtent.height, bytes.size(),
                m_out.data(bytes, m_coder.nameOf(key), player::CProject::Contents::Texels)));
            m_out.mayPart();
        }
    }

    void load(std::size_t position) {
        Arena arena;
        const Key key = resourceOf(m_draft.file().calls()[position].as<args::SfLoad>(arena));
        const Survey::Fate& fate = m_survey.resources.at(key);
        if (!fate.whyUnknown.empty() && fate.startIsRead)
            m_out.omit("The capture lacks this: " + fate.whyUnknown);
        if (key.kind == VK_OBJECT_TYPE_IMAGE && !fate.whole && fate.loadsAtStart() &&
            fate.firstLoad == position) {
            const VkImageCreateInfo& info = m_catalog.image(key);
            const VkImageAspectFlags aspects = aspectMaskOf(info.format);
            if (aspects != VK_IMAGE_ASPECT_COLOR_BIT ||
                !ImageForm(info).level(aspects, 0).format.channels.empty())
                m_out.add(
                    fmt::format("clear_image({}, {});", m_coder.nameOf(key), aspectName(aspects)));
        }
        for (const Draft::Load& one : m_draft.loadsAt(position)) {
            if (key.kind == VK_OBJECT_TYPE_IMAGE)
                loadImage(key, one.contents);
            else
                writeBuffer(key, one.contents.offset, one.contents.bytes, m_coder.nameOf(key));
        }
    }

    void writePseudo(std::size_t position, const StoredCall& call, const void* arguments) {
        if (call.is(args::SfLoad::entry)) {
            const Survey::Fate& fate =
                m_survey.resources.at(resourceOf(as<args::SfLoad>(arguments)));
            if (fate.firstLoad != position || !fate.loadsAtStart())
                load(position);
        } else if (call.is(args::SfWriteBuffer::entry)) {
            const auto& write = as<args::SfWriteBuffer>(arguments);
            writeBuffer(bufferKey(write.dstBuffer), write.offset,
                        {static_cast<const std::uint8_t*>(write.pData), write.size}, "");
        } else if (call.is(args::SfBeginSubmit::entry)) {
            m_out.add("barrier();");
        } else if (call.is(args::SfEndSubmit::entry)) {
            m_out.add("submit();");
        }
    }

    // What the program's queries gave.
    void writeQueryResults(std::size_t position, const args::CmdCopyQueryPoolResults& copy) {
        constexpr std::uint32_t most = 65536;
        const auto found = m_survey.resultsOf.find(position);
        if (found == m_survey.resultsOf.end())
            return;
        Arena arena;
        const auto& results = m_draft.file().calls()[found->second].as<args::SfQueryResults>(arena);
        m_out.add("barrier();");
        for (std::uint32_t at = 0; at < results.size; at += most) {
            const ByteView bytes(static_cast<const std::uint8_t*>(results.pData) + at,
                                 std::min(most, results.size - at));
            m_out.add(fmt::format("vkCmdUpdateBuffer(commands, {}, {}, {}, {});",
                                  m_coder.nameOf(bufferKey(copy.dstBuffer)), copy.dstOffset + at,
                                  bytes.size(), m_out.data(bytes)));
        }
        m_out.add("barrier();");
    }

    void followLabel(const StoredCall& call, const void* arguments) {
        if (call.command().has(Trait::EndsLabel)) {
            m_labels.resize(std::max<std::size_t>(m_labels.size(), 1) - 1);
            return;
        }
        // The structures of both extensions start alike.
        const std::string text =
            as<args::CmdBeginDebugUtilsLabelEXT>(arguments).pLabelInfo->pLabelName;
        m_out.comment(text);
        if (call.command().has(Trait::BeginsLabel))
            m_labels.push_back(text);
    }

    void write(std::size_t position) {
        const StoredCall& call = m_draft.file().calls()[position];
        const Command& command = call.command();
        void* arguments = m_coder.decode(call);
        if (command.has(Trait::Pseudo)) {
            writePseudo(position, call, arguments);
        } else if (command.has(Trait::Labels)) {
            followLabel(call, arguments);
        } else if (call.is(args::CmdCopyQueryPoolResults::entry)) {
            writeQueryResults(position, as<args::CmdCopyQueryPoolResults>(arguments));
        } else if (command.has(Trait::WaitsForEvents)) {
            if (!m_inPass)
                m_out.add("barrier();");
        } else if (m_draft.trimBarrier(command, arguments, m_selection)) {
            if (command.has(Trait::BeginsPass)) {
                const std::string title = m_labels.empty() ? "" : m_labels.back();
                m_out.beginFunction(m_out.newName("pass", title, ++m_passes), title);
                // It loads and stores more than the program's did.
                m_out.add("barrier();");
            }
            m_inPass =
                (m_inPass || command.has(Trait::BeginsPass)) && !command.has(Trait::EndsPass);
            m_out.add(m_coder.codeOf(call, arguments) + ';');
        }
        m_out.mayPart();
    }

    void savePicture() {
        m_out.beginFunction("save_picture");
        const ImagePlace& shown = m_survey.pictures.at(m_draft.frame());
        const auto object = m_draft.objects().find(shown.image);
        if (object == m_draft.objects().end() || isLost(object->second)) {
            m_out.add("submit();");
            return m_out.add(R"(puts("The frame ends with no picture.");)");
        }
        const ImageForm form(m_catalog.image(shown.image));
        const Level level = form.level(VK_IMAGE_ASPECT_COLOR_BIT, shown.mip);
        const base::Format& format = level.format;
        if (form.samples != 1 || format.channels.empty() || format.find('E') != nullptr ||
            format.channels[0].bits > 32 || aspectMaskOf(form.format) != VK_IMAGE_ASPECT_COLOR_BIT)
            return m_out.omit(fmt::format("The saving of the picture, which is {}{}.",
                                          form.samples != 1 ? "multisampled " : "", format.name));
        const bool hasSlices = form.size.depth > 1;
        m_out.add(fmt::format(
            "save_image({}, (VkImageSubresourceLayers){{VK_IMAGE_ASPECT_COLOR_BIT, {}, {}, 1}}, "
            "{}, {}, {}, {}, (const int[3][3]){{{}, {}, {}}});",
            m_coder.nameOf(shown.image), shown.mip, hasSlices ? 0 : shown.layer,
            hasSlices ? shown.layer : 0, level.size.width, level.size.height, format.blockBytes,
            channelCode(format.find('R')), channelCode(format.find('G')),
            channelCode(format.find('B'))));
    }

    const Draft& m_draft;
    const Survey& m_survey = m_draft.survey();
    const Catalog& m_catalog = m_draft.file().catalog();
    player::Selection m_selection;
    player::CProject m_out;
    CallCoder m_coder{m_catalog, m_out};
    ObjectWriter m_objects{m_draft, m_selection, m_coder, m_out};
    std::set<StepId> m_lost;
    std::vector<std::string> m_labels;
    std::uint32_t m_passes = 0;
    bool m_inPass = false;
};

} // namespace

player::Exported exportFrame(const Draft& draft) {
    return FrameExport(draft).run();
}

} // namespace stillframe::vk
