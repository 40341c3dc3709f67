#include "wrappers/vk/backend/advice/validation.h"

#include "base/text.h"
#include "player/player_loop.h"
#include "wrappers/vk/replay/command_stream.h"

#include <fmt/format.h>
#include <regex>

namespace stillframe::vk {
namespace {

// It has not seen the structures that were built before the capture. And it asks a linked pipeline
// for a state that drivers ignore, which a capture therefore lacks.
constexpr std::array<std::string_view, 2> untrueRules{
    "VUID-vkCmdBuildAccelerationStructuresKHR-pInfos-03667",
    "VUID-VkGraphicsPipelineCreateInfo-renderpass-06631"};
constexpr std::string_view hazardPrefix = "SYNC-HAZARD-";

class Wording {
public:
    Wording(const Objects& objects, const Catalog& catalog)
        : m_objects(objects), m_catalog(catalog) {}

    void reword(Complaint& complaint, std::string_view call) {
        std::string& text = complaint.text;
        if (const std::size_t id = text.find("| MessageID"); id != std::string::npos)
            text.erase(0, text.find("| ", id + 1) + 2);
        text.resize(std::min(text.rfind(" (http"), text.size()));
        text = withOurNames(text, complaint.subject);
        if (!complaint.rule.starts_with(hazardPrefix))
            return;
        complaint.isHazard = true;
        complaint.rule = base::lowerCase(complaint.rule.substr(hazardPrefix.size()));
        std::ranges::replace(complaint.rule, '_', '-');
        static const std::regex earlier(R"((?:command: |previously \w+ by (?:another )?)(vk\w+))");
        std::smatch match;
        text = fmt::format("{} {} {} while {} may still be {} it. Put a barrier or a dependency "
                           "between the two that names both stages{}.",
                           call, complaint.rule.starts_with("read") ? "reads" : "writes",
                           complaint.subject.empty() ? "one of its attachments" : complaint.subject,
                           std::regex_search(text, match, earlier) ? "an earlier " + match[1].str()
                                                                   : "earlier work",
                           complaint.rule.ends_with("read") ? "reading" : "writing",
                           complaint.rule.ends_with("read") ? "" : " and both accesses");
    }

private:
    // The first image or buffer among them is the subject.
    std::string withOurNames(const std::string& text, std::string& subject) {
        static const std::regex handle(R"((Vk\w+) 0x([0-9a-f]{1,16})(\[[^\]]*\])?)");
        std::string made;
        auto rest = text.begin();
        for (std::smatch match; std::regex_search(rest, text.end(), match, handle);
             rest = match[0].second) {
            const std::uint64_t number = std::stoull(match[2], nullptr, 16);
            if (!m_keys.contains(number))
                m_keys[number] = m_objects.keyOf(number);
            std::optional<Key> key = m_keys[number];
            made +=
                match.prefix().str() + (key ? m_catalog.titleOf(*key) : "its " + match[1].str());
            if (key && key->kind == VK_OBJECT_TYPE_IMAGE_VIEW)
                key = imageKey(m_catalog.view(key->number).image);
            if (subject.empty() && key &&
                (key->kind == VK_OBJECT_TYPE_IMAGE || key->kind == VK_OBJECT_TYPE_BUFFER))
                subject = m_catalog.titleOf(*key);
        }
        return made.append(rest, text.end());
    }

    const Objects& m_objects;
    const Catalog& m_catalog;
    std::map<std::uint64_t, std::optional<Key>> m_keys;
};

} // namespace

Validation validate(const CaptureFile& file, const Survey& survey) try {
    Validation all;
    std::optional<std::size_t> position;
    std::set<std::pair<player::DrawId, std::string>> heard;
    const Gpu gpu(file, [&](const VkDebugUtilsMessengerCallbackDataEXT& message) {
        const std::string rule = message.pMessageIdName != nullptr ? message.pMessageIdName : "";
        if (position && std::ranges::count(untrueRules, rule) == 0 &&
            heard.emplace(survey.draws.leadUpTo(*position), rule).second)
            all.complaints.push_back({*position, rule, false, message.pMessage});
    });
    OwnWork work(gpu, gpu.family, UINT64_MAX);
    Objects objects(file, survey, gpu, work);
    CommandStream stream(file, survey, gpu, objects, work);
    bool inPass = false;
    for (std::size_t at = 0; at < file.calls().size(); ++at) {
        const Command& command = file.calls()[at].command();
        if (at % 256 == 0)
            player::reportActivity("validating the commands");
        inPass = command.has(Trait::BeginsPass) || (inPass && !command.has(Trait::EndsPass));
        // Semaphores and events are not replayed, so the layer is to forget what came before one.
        if (command.base == args::SfEndSubmit::entry ||
            (command.has(Trait::WaitsForEvents) && !inPass)) {
            stream.cut();
            work.abandon();
        }
        if (command.base == args::SfEndSubmit::entry)
            stream.forgetState();
        if (!command.has(Trait::Recorded))
            continue;
        position = at;
        stream.record(at);
        position.reset();
    }
    Wording wording(objects, file.catalog());
    for (Complaint& one : all.complaints)
        wording.reword(one, file.calls()[one.position].command().name);
    return all;
} catch (const NoValidation&) {
    return {{}, "the Khronos validation layer is not installed. Install vulkan-validationlayers."};
} catch (const DriverError& error) {
    return {{}, std::string("it takes a second copy of the resources, and ") + error.what() + '.'};
}

} // namespace stillframe::vk
