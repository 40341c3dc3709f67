// The steps of the frames' own calls.
#include "wrappers/gl/reduce/dissection.h"

namespace stillframe::gl {
namespace {

using player::noStep;

constexpr std::array plainSelectors{Selector::Unit, Selector::ClientUnit, Selector::MatrixMode};
// In the place of a matrix's slot.
constexpr std::uint64_t attributeStack = 2;
constexpr std::uint64_t clientStack = 4;

bool doesWork(Call call) {
    const Command& command = call.command();
    return command.has(Trait::Computes | Trait::ReadsTarget | Trait::Discards | Trait::Draw |
                       Trait::WritesProgram | Trait::WritesAssemblyProgram) ||
           command.find(Data::PackOutput) ||
           (command.has(Trait::WritesTexture | Trait::WritesBuffer | Trait::WritesRenderbuffer) &&
            !command.find("access"));
}

} // namespace

void Dissection::addToFrame() {
    const CaptureFile& file = m_draft.file();
    const std::size_t position = m_at - m_draft.m_firstOfFrames;
    while (m_frame <= m_draft.frame() && position >= file.draws().frames[m_frame].begin) {
        ++m_frame;
        ++m_pass;
    }
    const Command& command = call().command();
    const bool partsPasses = command.purpose == Purpose::BindFramebuffer ||
                             call().id() == Id::sfUseContext ||
                             (command.action == Action::MarkerBegin && context().markers.empty());
    if (partsPasses && std::exchange(m_passHasDraws, false))
        ++m_pass;
    if (!call().is(CallFlag::Hidden) && context().snapshot && m_use != noStep) {
        wakeSelectors();
        context().snapshot.reset();
    }
    if (m_draws < file.drawCount() && position == file.draw(m_draws + 1).begin)
        return addFrameDraw();
    if (addBracket() || !isReplayed(call()))
        return;
    if (context().list != noStep && !command.has(Trait::Immediate))
        return addInList(context().list);
    if (!addPseudo())
        addState();
}

void Dissection::addFrameDraw() {
    const StepId id =
        addDraw(context().list, m_draft.m_firstOfFrames + m_draft.file().draw(++m_draws).end);
    step(id).draw = m_draws;
    m_passHasDraws = true;
    for (const StepId array : std::exchange(context().arrays, {}))
        step(array).owner = id;
    if (!context().markers.empty())
        step(id).needs.push_back(context().markers.back());
    for (const auto& [slot, pushes] : context().stacks)
        if (!pushes.empty() && slot != attributeStack && slot != clientStack)
            step(id).needs.push_back(pushes.back());
}

// False if it is none of the capture's own calls, or one that is like the program's.
bool Dissection::addPseudo() {
    const Arguments arguments = call().arguments();
    switch (call().id()) {
    case Id::sfUseContext:
        m_use = noStep;
        m_context = arguments.at(0);
        m_use = add(Kind::Needed);
        return true;
    case Id::sfCallStack:
    case Id::sfMessage:
        if (m_at > 0 && m_draft.m_entries[m_at - 1].step != noStep)
            add(Kind::Fixed, m_draft.m_entries[m_at - 1].step);
        return true;
    case Id::sfPaint:
    case Id::sfAccumulation:
    case Id::sfDoubt:
    case Id::sfMissing:
        add(Kind::Fixed);
        return true;
    case Id::sfVertexArray: {
        if (arguments.get<GLint64>("byteCount") <= 0)
            return false;
        ByteView& data = context().arrayData[{arguments.at(0), arguments.at(1)}];
        data = call().block(call().command().parameterCount - 1).value_or(data);
        m_draft.m_entries[m_at].arrayData = data;
        context().arrays.push_back(add(Kind::State));
        return true;
    }
    default:
        return false;
    }
}

// What begins stays with what ends it. False if the call does neither.
bool Dissection::addBracket() {
    Context& now = context();
    const Action action = call().command().action;
    const auto open = [&](std::vector<StepId>& stack, Kind kind) {
        const StepId id = add(kind);
        if (!stack.empty() && kind != Kind::Transfer)
            step(id).needs.push_back(stack.back());
        stack.push_back(id);
        return id;
    };
    const auto close = [&](std::vector<StepId>& stack) {
        const StepId id = add(Kind::Fixed, stack.back());
        stack.pop_back();
        return id;
    };
    if (isMarker(call())) {
        if (action == Action::MarkerBegin)
            open(now.markers, Kind::Needed);
        else if (action == Action::MarkerEnd && !now.markers.empty())
            close(now.markers);
        else if (action == Action::Marker)
            add(Kind::State);
        return true;
    }
    if (!isReplayed(call()))
        return false;
    if (action == Action::NewList && now.list == noStep) {
        now.list = add(Kind::Transfer);
        return true;
    }
    if (action == Action::EndList && now.list != noStep) {
        add(Kind::Fixed, std::exchange(now.list, noStep));
        return true;
    }
    const Id id = call().id();
    const bool pushes =
        id == Id::glPushMatrix || id == Id::glPushAttrib || id == Id::glPushClientAttrib;
    if (now.list != noStep || (!pushes && action != Action::Pop) || id == Id::glMatrixPopEXT)
        return false;
    const bool ofMatrix = isMatrixCall(call());
    const Slot slot = now.bound.slotOf(call());
    std::vector<StepId>& stack =
        now.stacks[ofMatrix
                       ? slot.id
                       : (call().command().has(Trait::ArrayState) ? clientStack : attributeStack)];
    if (!pushes && stack.empty())
        return false;
    if (now.snapshot)
        wakeSelectors();
    now.bound.follow(call());
    // What changes a matrix between a push and its pop goes with those two.
    const bool isPlain = ofMatrix && !now.snapshot;
    Step& made = step(pushes ? open(stack, isPlain ? Kind::State : Kind::Transfer) : close(stack));
    made.savesState = pushes;
    for (const Selector which : slot.selectors)
        if (now.selectedBy.contains(which))
            made.selectors.push_back(now.selectedBy[which]);
    return true;
}

void Dissection::addState() {
    Context& now = context();
    const Command& command = call().command();
    if (command.action == Action::Begin) {
        addDraw(noStep, 0);
        return;
    }
    const Slot slot = now.bound.slotOf(call());
    // A handle that is not resident is a fault on the GPU.
    const bool isNeeded = command.action == Action::GetHandle ||
                          command.action == Action::Residency ||
                          (now.snapshot && startsFromSurface(call()));
    const StepId id =
        add(isNeeded ? Kind::Fixed : (doesWork(call()) ? Kind::Transfer : Kind::State));
    step(id).slot = slot.id;
    step(id).addsToSlot = slot.adds;
    for (const Selector which : slot.selectors)
        if (now.selectedBy.contains(which))
            step(id).selectors.push_back(now.selectedBy[which]);
    if (const auto stack = now.stacks.find(slot.id);
        isMatrixCall(call()) && stack != now.stacks.end() && !stack->second.empty() &&
        step(stack->second.back()).kind == Kind::State)
        step(id).owner = stack->second.back();
    const std::optional<Selector> selector = now.bound.follow(call());
    if (selector)
        now.selectedBy[*selector] = id;
    if (now.snapshot)
        addSnapshotCall(id, slot, selector);
}

void Dissection::addSnapshotCall(StepId id, const Slot& slot, std::optional<Selector> selector) {
    Snapshot& snapshot = context().snapshot.value(); // NOLINT(bugprone-unchecked-optional-access)
    if (selector && std::ranges::count(plainSelectors, *selector) != 0) {
        step(id).idle = true;
        snapshot.waiting[*selector] = id;
        return;
    }
    // The raster position takes in the colours that were set before it.
    const bool isChanged = call().id() == Id::glWindowPos3f ? !snapshot.changed.empty()
                                                            : snapshot.changed.contains(slot.id);
    step(id).idle = !isChanged && m_defaults.sets(m_context, call());
    if (step(id).idle)
        return;
    snapshot.changed.insert(slot.id);
    wakeSelectors();
}

void Dissection::wakeSelectors() {
    Snapshot& snapshot = context().snapshot.value(); // NOLINT(bugprone-unchecked-optional-access)
    for (const Selector one : plainSelectors)
        if (const GLuint value = context().bound[one];
            snapshot.waiting.contains(one) && std::exchange(snapshot.inEffect[one], value) != value)
            step(snapshot.waiting[one]).idle = false;
}

} // namespace stillframe::gl
