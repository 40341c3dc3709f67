#include "wrappers/gl/backend/inspect/draw_calls.h"

#include "player/player_loop.h"
#include "wrappers/gl/calls/sizes.h"

#include <algorithm>

namespace stillframe::gl {
namespace {

constexpr int maxNesting = 64;
constexpr std::size_t maxCalls = 50'000'000;

// GL cannot be asked what a list holds, so it is taken from the capture.
class DisplayLists {
public:
    struct Definition {
        std::size_t position = 0; // among the frame's calls; 0 if it is older
        std::vector<Call> calls;
    };

    explicit DisplayLists(const CaptureFile& file) {
        readSnapshot(file);
        readFrame(file);
    }

    const Definition* find(std::uint32_t group, GLuint name, std::size_t position) const {
        const Definition* latest = nullptr;
        for (auto [at, end] = m_lists.equal_range({group, name}); at != end; ++at)
            if (at->second.position <= position)
                latest = &at->second;
        return latest;
    }

private:
    using Key = std::pair<std::uint32_t, GLuint>;

    void readSnapshot(const CaptureFile& file) {
        Definition* open = nullptr;
        for (const std::size_t block : file.objectBlocks()) {
            Bytes bytes = file.readCalls(block);
            bool needed = false;
            for (const Call call : CallRange(bytes)) {
                const Arguments arguments = call.arguments();
                const Action action = call.command().action;
                if (call.id() == Id::sfSection) {
                    open = arguments.at<NameClass>(1) == NameClass::List
                               ? &m_lists.insert({{arguments.at(0), arguments.at(2)}, {}})->second
                               : nullptr;
                } else if (open != nullptr && action != Action::NewList &&
                           action != Action::EndList) {
                    open->calls.push_back(call);
                    needed = true;
                }
            }
            if (needed)
                m_blocks.push_back(std::move(bytes));
        }
    }

    void readFrame(const CaptureFile& file) {
        std::map<std::uint32_t, std::optional<std::pair<GLuint, Definition>>> compiling;
        ContextLayout context;
        for (std::size_t at = 0; at < file.calls().size(); ++at) {
            const Call call = file.calls()[at];
            const Arguments arguments = call.arguments();
            const Command& command = call.command();
            if (call.id() == Id::sfUseContext)
                for (const ContextLayout& known : file.layout().contexts)
                    if (known.id == arguments.at(0))
                        context = {known.id, known.shareGroup};
            auto& open = compiling[context.id];
            if (call.is(CallFlag::Skipped))
                continue;
            if (command.action == Action::NewList) {
                open.emplace(arguments.at(0), Definition());
            } else if (command.action == Action::EndList && open) {
                open->second.position = at;
                m_lists.insert({{context.shareGroup, open->first}, open->second});
                open.reset();
            } else if (command.action == Action::DeleteLists) {
                forget({context.shareGroup, arguments.at(0)}, arguments.at(1), at);
            } else if (open && !command.has(Trait::Immediate | Trait::Inert | Trait::Pseudo |
                                            Trait::WindowSystem)) {
                open->second.calls.push_back(call);
            }
        }
    }

    void forget(Key first, GLuint count, std::size_t position) {
        std::set<Key> deleted;
        for (auto at = m_lists.lower_bound(first);
             at != m_lists.end() && at->first.first == first.first &&
             at->first.second - first.second < count;
             ++at)
            deleted.insert(at->first);
        for (const Key& key : deleted)
            m_lists.insert({key, {position}});
    }

    std::vector<Bytes> m_blocks;
    std::multimap<Key, Definition> m_lists; // each name's in the order of their making
};

std::vector<GLuint> listOffsets(Call call) {
    constexpr Scalar plain[] = {Scalar::I8,  Scalar::U8,  Scalar::I16,  Scalar::U16,
                                Scalar::I32, Scalar::U32, Scalar::Float};
    const GLenum type = call.arguments().get(Role::Type);
    const std::size_t size = typeSize(type);
    const ByteView bytes = call.block(2).value_or(ByteView());
    std::vector<GLuint> offsets;
    for (std::size_t at = 0; size != 0 && at + size <= bytes.size(); at += size) {
        GLint64 offset = 0;
        if (const std::size_t kind = type - GL_BYTE; kind < std::size(plain))
            offset = GLint64(wordToNumber(plain[kind], loadWord(plain[kind], &bytes[at], 0)));
        else
            for (const std::uint8_t byte : bytes.subspan(at, size))
                offset = offset << 8 | byte;
        offsets.push_back(offset);
    }
    return offsets;
}

bool usesArrays(Call call) {
    return call.command().has(Trait::Arrays) || call.command().action == Action::ArrayElement;
}

struct Expansion {
    Replayer& replayer;
    std::size_t position;
    DrawCalls result;
    std::optional<GLuint> base;

    void add(Call call, int depth) {
        if (call.is(CallFlag::Skipped))
            return;
        if (call.id() == Id::glListBase)
            base = call.arguments().at(0);
        if (call.id() == Id::glCallList)
            return addList(call.arguments().at(0), depth);
        if (call.id() != Id::glCallLists)
            return result.calls.push_back(call);
        const GLuint first = base ? *base : getInteger(GL_LIST_BASE);
        for (const GLuint offset : listOffsets(call))
            addList(first + offset, depth);
    }

    void addList(GLuint name, int depth) {
        // A player has one capture, and only old programs need its lists read.
        static const DisplayLists lists(replayer.file());
        result.callsLists = true;
        const auto* list = lists.find(replayer.device().group(), name, position);
        if (list == nullptr || depth == maxNesting)
            return;
        if (result.calls.size() > maxCalls)
            throw player::BadRequest(
                "a draw's display lists hold more than the limit of 50 million "
                "calls. Ask about another draw.");
        for (const Call call : list->calls) {
            result.lacksArrays |= list->position != 0 && usesArrays(call);
            add(call, depth + 1);
        }
    }
};

} // namespace

std::optional<Call> DrawCalls::first() const {
    const auto found =
        std::ranges::find_if(calls, [](Call call) { return drawKindOf(call) != DrawKind::None; });
    return found == calls.end() ? std::nullopt : std::optional(*found);
}

bool DrawCalls::readsArrays() const {
    return !callsLists && std::ranges::any_of(calls, usesArrays);
}

bool DrawCalls::choosesPrograms() const {
    return std::ranges::any_of(calls, [](Call call) {
        return call.command().purpose == Purpose::UseProgram ||
               call.id() == Id::glUseProgramStages || call.id() == Id::glBindProgramARB;
    });
}

DrawCalls callsOfDraw(Replayer& replayer, std::uint32_t draw) {
    const player::Draw& span = replayer.file().draw(draw);
    Expansion expansion{replayer, span.begin};
    for (std::size_t at = span.begin; at < span.end; ++at)
        expansion.add(replayer.file().calls()[at], 0);
    return std::move(expansion.result);
}

} // namespace stillframe::gl
