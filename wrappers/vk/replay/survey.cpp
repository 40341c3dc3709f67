#include "wrappers/vk/replay/survey.h"

#include "player/player_loop.h"
#include "wrappers/vk/calls/formats.h"

#include <fmt/format.h>
#include <set>

namespace stillframe::vk {
namespace {

using protocol::WireError;

player::DrawKind neutral(DrawKind kind) {
    using Neutral = player::DrawKind;
    constexpr std::array kinds{Neutral::None,  Neutral::Geometry,     Neutral::Dispatch,
                               Neutral::Clear, Neutral::ClearTexture, Neutral::Blit};
    return kinds.at(std::size_t(kind));
}

bool isResource(Key key) {
    return key.kind == VK_OBJECT_TYPE_IMAGE || key.kind == VK_OBJECT_TYPE_BUFFER;
}

void findOverlaps(Survey& survey, const Catalog& catalog) {
    std::vector<const Definition*> placed;
    for (const auto& [key, definition] : catalog.all()) {
        if (isResource(key) && !definition.call.empty()) {
            Survey::Fate& fate = survey.resources[key];
            fate.changes = fate.gpuWrites = definition.address != 0;
            if (definition.memory != 0)
                placed.push_back(&definition);
        }
    }
    std::ranges::sort(placed, {},
                      [](const Definition* one) { return std::pair(one->memory, one->offset); });
    const auto isMeantToAlias = [&](Key key) {
        return key.kind == VK_OBJECT_TYPE_BUFFER ||
               (catalog.image(key).flags & VK_IMAGE_CREATE_ALIAS_BIT) != 0;
    };
    // Of all, and of those that may share: the one so far that ends last.
    std::array<const Definition*, 3> furthest{};
    for (const Definition* one : placed) {
        const std::size_t sort = !isMeantToAlias(one->key)                ? 0
                                 : one->key.kind == VK_OBJECT_TYPE_BUFFER ? 1
                                                                          : 2;
        for (const std::size_t among : {std::size_t(0), sort}) {
            const Definition*& last = furthest.at(among);
            const bool sameMemory = last != nullptr && last != one && last->memory == one->memory;
            if (sameMemory && last->offset + last->size > one->offset) {
                for (const Key key : {last->key, one->key}) {
                    Survey::Fate& fate = survey.resources[key];
                    fate.overlaps = true;
                    fate.sharesMemory |= among != 0;
                }
            }
            if (!sameMemory || one->offset + one->size > last->offset + last->size)
                last = one;
        }
    }
}

// A buffer that is freed within the capture may leave its address to a later one.
void findReusedAddresses(Survey& survey, const Catalog& catalog) {
    std::multimap<std::uint64_t, const Definition*> byAddress;
    for (const auto& [key, fate] : survey.resources)
        if (const Definition& one = catalog[key]; one.address != 0)
            byAddress.emplace(one.address, &one);
    const Definition* furthest = nullptr;
    for (const auto& [address, one] : byAddress) {
        if (furthest != nullptr && furthest->address + furthest->size > address)
            for (const Key key : {furthest->key, one->key})
                survey.resources[key].sharesMemory = true;
        if (furthest == nullptr || address + one->size > furthest->address + furthest->size)
            furthest = one;
    }
}

class Surveyor : private UseFinder {
public:
    Surveyor(Survey& survey, const CaptureFile& file)
        : UseFinder(file.catalog()), m_survey(survey), m_catalog(file.catalog()) {}

    void add(const StoredCall& call, std::size_t position) {
        const Command& command = call.command();
        if (!command.has(Trait::Recorded | Trait::Pseudo))
            return;
        m_position = position;
        m_state = {command.base};
        m_arena.clear();
        const void* arguments = call.decode(m_arena, *this);
        if (command.has(Trait::Pseudo)) {
            uses.clear();
            sets.clear();
            m_survey.tables.follow(command, arguments, {}, position, position, 0);
            return addPseudo(call, arguments);
        }
        if (m_depth == 0)
            throw WireError(std::string(command.name) + " is in no command buffer");
        finish(command, arguments);
        followPass(command, arguments);
        followBrackets(command);
        if (command.cost != Cost::Other && command.draw == DrawKind::None &&
            std::ranges::any_of(uses, [](const Use& use) {
                return use.writes && use.resource.kind == VK_OBJECT_TYPE_IMAGE;
            }))
            m_survey.transfers.push_back(position);
        const std::uint64_t pipeline = command.bindPoint() ? m_pipelines[*command.bindPoint()] : 0;
        m_survey.tables.follow(command, arguments, uses, position,
                               m_place.pass ? m_survey.passAt.rbegin()->first : position, pipeline);
        followUses();
        // The sets that lie in those buffers must still find them after a cut.
        if (call.is(args::CmdBindDescriptorBuffersEXT::entry))
            m_state.slot = ~std::uint64_t(position);
        m_survey.states[position] = m_state;
        if (call.is(args::CmdBindPipeline::entry))
            m_pipelines[m_state.bindPoint.value_or(0)] =
                wordOf(static_cast<const args::CmdBindPipeline*>(arguments)->pipeline);
#ifdef VK_EXT_shader_object
        if (call.is(args::CmdBindShadersEXT::entry)) {
            const auto& bind = *static_cast<const args::CmdBindShadersEXT*>(arguments);
            for (const VkShaderStageFlagBits stage : listOf(bind.pStages, bind.stageCount))
                for (const VkPipelineBindPoint point : bindPointsOf(stage))
                    m_pipelines[point] = 0;
        }
#endif
        if (call.is(args::CmdCopyQueryPoolResults::entry))
            m_queryCopies.push_back(position);
        if (const DrawKind kind = drawKindOf(command, arguments); kind != DrawKind::None)
            addDraw(command, kind, pipeline);
    }

    std::vector<std::size_t> frameEnds;

private:
    std::uint64_t value(const Member& member, std::uint64_t value) override {
        if (member.has(MemberMark::Slot))
            m_state.slot = (m_state.slot ^ value ^ member.offset) * 0x9E3779B97F4A7C15 + 1;
        if (member.has(MemberMark::Slot) && member.type == &typeOf_VkPipelineBindPoint)
            m_state.bindPoint = std::uint32_t(value);
        return UseFinder::value(member, value);
    }

    Survey::Fate& fateOf(Key key) {
        const auto found = m_survey.resources.find(key);
        if (found == m_survey.resources.end())
            throw WireError("it uses " + key.name() + ", which it does not define");
        return found->second;
    }

    void addDraw(const Command& command, DrawKind kind, std::uint64_t pipeline) {
        const bool isInPass = kind == DrawKind::Geometry || kind == DrawKind::Clear;
        if (isInPass != m_place.pass.has_value())
            throw WireError(fmt::format("{} is {} a render pass", command.name,
                                        isInPass ? "outside" : "inside"));
        m_survey.draws.all.push_back({m_position, m_position + 1, 0, neutral(kind), command.name});
        m_survey.places.emplace_back(m_place).pipeline = pipeline;
    }

    void followBrackets(const Command& command) {
        switch (command.base) {
        case args::CmdBeginConditionalRenderingEXT::entry:
            m_place.condition = m_position;
            return;
        case args::CmdEndConditionalRenderingEXT::entry:
            return m_place.condition.reset();
        case args::CmdBeginTransformFeedbackEXT::entry:
        case args::CmdEndTransformFeedbackEXT::entry:
            m_place.feedsBack = command.base == args::CmdBeginTransformFeedbackEXT::entry;
            return;
        case args::CmdBeginQuery::entry:
        case args::CmdBeginQueryIndexedEXT::entry:
            m_place.inQuery = ++m_openQueries > 0;
            return;
        case args::CmdEndQuery::entry:
        case args::CmdEndQueryIndexedEXT::entry:
            m_place.inQuery = --m_openQueries > 0;
            return;
        default:
            return;
        }
    }

    void findUndefined(const Pass& pass) {
        for (const Pass::Attachment& one : pass.attachments) {
            const VkImageViewCreateInfo& view = m_catalog.view(one.view);
            const bool isLost = one.startsUndefined || m_undefined.contains(imageKey(view.image));
            const auto ifUndefined = [&](VkAttachmentLoadOp operation, VkImageAspectFlags aspects) {
                return operation == VK_ATTACHMENT_LOAD_OP_DONT_CARE ||
                               (operation == VK_ATTACHMENT_LOAD_OP_LOAD && isLost)
                           ? aspects
                           : 0;
            };
            // Dynamic rendering names the stencil by itself, after the depth.
            const VkImageAspectFlags aspects =
                aspectMaskOf(view.format) &
                (ifUndefined(one.loadOp, VK_IMAGE_ASPECT_COLOR_BIT | VK_IMAGE_ASPECT_DEPTH_BIT) |
                 ifUndefined(one.stencilLoadOp, VK_IMAGE_ASPECT_STENCIL_BIT));
            const bool isStencilAgain =
                pass.number == 0 && &one != pass.attachments.data() && (&one - 1)->view == one.view;
            if (aspects != 0 && !one.isResolved && !isStencilAgain)
                m_survey.undefined.push_back({m_position, one.view, aspects});
        }
    }

    // Only of an image that has one part, since a barrier or a pass may name any.
    void followUndefined(const Use& use) {
        if (use.resource.kind != VK_OBJECT_TYPE_IMAGE)
            return;
        const VkImageCreateInfo& image = m_catalog.image(use.resource);
        if ((use.writes ? use.drops : use.discards) && image.mipLevels == 1 &&
            image.arrayLayers == 1 && aspectsOf(image.format).size() == 1 &&
            (image.usage & VK_IMAGE_USAGE_STORAGE_BIT) == 0)
            m_undefined.insert(use.resource);
        else if (use.writes)
            m_undefined.erase(use.resource);
    }

    void followPass(const Command& command, const void* arguments) {
        if (!command.has(Trait::BeginsPass | Trait::NextSubpass | Trait::EndsPass))
            return;
        if (command.has(Trait::BeginsPass) == m_place.pass.has_value())
            throw WireError("its render passes do not follow one another");
        if (command.has(Trait::BeginsPass)) {
            m_place.pass = m_survey.passAt[m_position] = m_survey.passes.size();
            m_place.subpass = 0;
            m_place.passBegin = m_position;
            findUndefined(m_survey.passes.emplace_back(m_catalog.passBegunBy(command, arguments)));
        } else if (command.has(Trait::EndsPass)) {
            if (std::ranges::any_of(m_survey.passes.back().attachments,
                                    &Pass::Attachment::isResolved))
                m_survey.transfers.push_back(m_position);
            m_place.pass.reset();
        } else if (++m_place.subpass >= m_survey.passes.back().subpasses.size()) {
            throw WireError("a render pass goes on after its last subpass");
        }
    }

    void followUses() {
        for (const std::uint64_t set : std::exchange(sets, {}))
            if (m_knownSets.insert(set).second)
                std::ranges::copy(usesOfSet(set, m_catalog), std::back_inserter(uses));
        for (const Use& use : uses) {
            // It was gone when its command buffer was submitted.
            if (use.resource.number == 0)
                continue;
            Survey::Fate& fate = fateOf(use.resource);
            fate.changes |= use.writes;
            fate.gpuWrites |= use.writes;
            fate.isRead |= use.reads;
            followUndefined(use);
            if (use.writes && use.drops)
                m_dropped.insert(use.resource);
            else if (use.writes)
                m_dropped.erase(use.resource);
            if (fate.knownFrom != SIZE_MAX)
                continue;
            fate.startIsRead |= use.reads;
            if (use.reads && !fate.whyUnknown.empty() && m_missed.insert(use.resource).second)
                m_survey.missingReads.push_back({player::DrawId(m_survey.draws.all.size()),
                                                 use.resource.name(), fate.whyUnknown});
            if (!use.reads && !m_missed.contains(use.resource))
                fate.knownFrom = m_position + 1;
        }
        uses.clear();
    }

    void addLoad(const args::SfLoad& load) {
        const Key key = wordOf(load.image) != 0 ? imageKey(load.image) : bufferKey(load.buffer);
        Survey::Fate& fate = fateOf(key);
        if (fate.firstLoad) {
            fate.changes = true;
            return;
        }
        fate.firstLoad = m_position;
        fate.whole = load.whole != VK_FALSE && load.whyMissing == nullptr;
        if (load.whyMissing != nullptr)
            fate.whyUnknown = fmt::format("what {} held at the frame's start is not captured: {}.",
                                          key.name(), load.whyMissing);
    }

    void addPseudo(const StoredCall& call, const void* arguments) {
        switch (call.command().base) {
        case args::SfBeginCommands::entry:
            if (m_depth++ == 0)
                m_place.commandsBegin = m_position;
            return;
        case args::SfEndCommands::entry:
            if (--m_depth < 0)
                throw WireError("a command buffer ends that has not begun");
            return;
        case args::SfDoubt::entry:
            m_survey.doubts.emplace_back(static_cast<const args::SfDoubt*>(arguments)->text);
            return;
        case args::SfCallStack::entry:
            return;
        default:
            if (m_depth != 0 || m_place.pass)
                throw WireError(std::string(call.command().name) + " is within a command buffer");
            addBetweenSubmits(call, arguments);
        }
    }

    void addBetweenSubmits(const StoredCall& call, const void* arguments) {
        if (call.is(args::SfLoad::entry)) {
            addLoad(*static_cast<const args::SfLoad*>(arguments));
        } else if (call.is(args::SfBeginSubmit::entry)) {
            m_survey.submits.push_back(m_position);
        } else if (call.is(args::SfDescriptor::entry)) {
            if (const auto use =
                    useOf(*static_cast<const args::SfDescriptor*>(arguments), m_catalog)) {
                fateOf(use->resource).changes |= use->writes;
                fateOf(use->resource).gpuWrites |= use->writes;
                fateOf(use->resource).isRead = true;
            }
        } else if (call.is(args::SfWriteBuffer::entry)) {
            const auto& write = *static_cast<const args::SfWriteBuffer*>(arguments);
            fateOf(bufferKey(write.dstBuffer)).changes = true;
        } else if (call.is(args::SfQueryResults::entry)) {
            const std::uint32_t copy = static_cast<const args::SfQueryResults*>(arguments)->copy;
            if (copy < m_queryCopies.size())
                m_survey.resultsOf[m_queryCopies[copy]] = m_position;
        } else if (call.is(args::SfDigest::entry)) {
            const auto& digest = *static_cast<const args::SfDigest*>(arguments);
            const Key key =
                wordOf(digest.image) != 0 ? imageKey(digest.image) : bufferKey(digest.buffer);
            // Another has written over the one, and the program has let go of the other.
            if (!fateOf(key).overlaps && !m_dropped.contains(key) &&
                !m_survey.tables.opaque.contains(key))
                m_survey.checks.push_back({m_position, digest});
        } else if (call.is(args::SfEndFrame::entry)) {
            const auto& end = *static_cast<const args::SfEndFrame*>(arguments);
            m_survey.pictures.push_back({imageKey(end.picture), end.mip, end.layer});
            frameEnds.push_back(m_position + 1);
        }
    }

    Survey& m_survey;
    const Catalog& m_catalog;
    Arena m_arena;
    std::size_t m_position = 0;
    int m_depth = 0;
    Survey::State m_state;
    Survey::DrawPlace m_place;
    std::map<std::uint32_t, std::uint64_t> m_pipelines; // by bind point
    std::set<std::uint64_t> m_knownSets;
    std::set<Key> m_dropped;
    std::set<Key> m_missed;
    std::set<Key> m_undefined;
    int m_openQueries = 0;
    std::vector<std::size_t> m_queryCopies;
};

} // namespace

Survey::Survey(const CaptureFile& file)
    : draws{{player::Draw()}, file.calls().size()}, places(1), states(file.calls().size()),
      tables(file.catalog()) {
    findOverlaps(*this, file.catalog());
    findReusedAddresses(*this, file.catalog());
    Surveyor surveyor(*this, file);
    for (std::size_t position = 0; position < file.calls().size(); ++position) {
        if (position % 4096 == 0)
            player::reportActivity("checking the calls");
        surveyor.add(file.calls()[position], position);
    }
    draws.cutIntoFrames(file.container().frames(), surveyor.frameEnds);
    pictures.resize(draws.frames.size());
    for (player::MissingRead& read : missingReads)
        read.draw = std::min(read.draw, draws.count());
    if (std::ranges::any_of(resources, [](const auto& one) {
            return one.second.overlaps && !one.second.sharesMemory && one.second.changes;
        }))
        doubts.emplace_back(
            "An image shares its memory with another resource. In the replay it has "
            "its own, so neither sees what is written to the other.");
}

} // namespace stillframe::vk
