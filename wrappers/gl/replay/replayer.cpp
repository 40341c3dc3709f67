#include "wrappers/gl/replay/replayer.h"

#include "player/player_loop.h"
#include "wrappers/gl/replay/doubts.h"
#include "wrappers/gl/state/context_state.h"

#include <fmt/format.h>

namespace stillframe::gl {

Replayer::Replayer(const CaptureFile& file)
    : m_file(file), m_device(file, m_warnings), m_names(m_device),
      m_executor(m_device, m_names, m_warnings),
      m_store(file, m_device, m_names, m_executor, m_warnings) {
    for (const ContextLayout& context : file.layout().contexts) {
        m_device.use({context.id});
        CallBuffer state;
        writeContextState(state, m_device.features(), Detail::Complete);
        m_firstStates[context.id] = state.take();
    }
    m_executor.bindless().findHandles(file.calls());
    if (m_executor.bindless().inUse())
        m_warnings.ifPixelsDiffer.add(
            "The program has bindless handles. They are replayed where it keeps them whole in a "
            "buffer, or sets them with glUniformHandle; not elsewhere.");
    m_store.makeReachable(m_changes);
    resetContexts();
    m_executor.reset();
}

bool Replayer::inList() const {
    return m_device.features().legacy() && getInteger(GL_LIST_INDEX) != 0;
}

// Ends whatever the frame had begun in the context in use.
void Replayer::unwind() {
    const Features& features = m_device.features();
    if (features.legacy()) {
        // In this order, whether the primitive was being drawn or only compiled.
        glEnd();
        glEndList();
        glEnd();
    }
    m_executor.setCondition(true);
    if (features.since(30, 30)) {
        glEndTransformFeedback();
        for (const GLuint name : m_names.allOfPrograms(NameClass::TransformFeedback)) {
            glBindTransformFeedback(GL_TRANSFORM_FEEDBACK,
                                    m_names.find(NameClass::TransformFeedback, name));
            glEndTransformFeedback();
            glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
            glEndTransformFeedback();
        }
    }
    CallBuffer pops;
    writeStackSteps(pops, findDeepStacks(features), StackStep::Pop);
    m_executor.run(pops.bytes());
}

void Replayer::resetContexts() {
    for (const auto& [context, state] : m_firstStates) {
        // Mesa keeps the draw and read buffers with the surface, which must not get these.
        m_device.use({context});
        unwind();
        // What a context starts with is not the frame's doing.
        m_executor.reset();
        m_executor.run(state);
        clearErrors();
    }
}

void Replayer::rewind(std::set<ObjectKey> refilled) {
    player::reportDraw(0);
    // A context cannot be left in the middle of a primitive.
    unwind();
    m_experiments.leave();
    resetContexts();
    Changes changes = m_changes;
    changes.written.merge(std::exchange(m_relinked, {}));
    changes.refilled = std::move(refilled);
    m_store.restore(changes);
    if (m_wantsAllObjects)
        m_store.makeRest(m_changes);
    m_rebinding.run(m_device, m_file.layout());
    resetContexts();
    m_executor.reset();
    m_position = 0;
    m_drawsDone = 0;
}

void Replayer::seek(std::size_t position) {
    // Stays set if anything throws on the way.
    if (std::exchange(m_invalid, true) || position < m_position)
        rewind();
    for (const std::vector<Call>& calls = m_file.calls(); m_position < position; ++m_position) {
        const Call call = calls[m_position];
        if (m_position == 0 || m_position == m_file.draw(m_drawsDone).end)
            player::reportDraw(std::min(m_drawsDone + 1, m_file.drawCount()));
        if (!m_experiments.all().empty()) {
            enterDraw();
            runOfDraw(m_drawsDone + 1, m_position);
        } else if (m_position < m_furthest) {
            m_executor.run(call);
        } else {
            runFirstTime(call);
            m_furthest = m_position + 1;
        }
        if (m_drawsDone < m_file.drawCount() &&
            m_position + 1 == m_file.draw(m_drawsDone + 1).end) {
            ++m_drawsDone;
            m_experiments.leave();
        }
    }
    if (!m_experiments.all().empty())
        enterDraw();
    m_invalid = false;
}

void Replayer::skipTo(std::uint32_t checkpoint, bool windowIsPainted) {
    m_invalid = true;
    player::reportActivity("setting the state of a checkpoint");
    for (const std::size_t end = m_file.draw(checkpoint).end; m_position < end; ++m_position)
        if (const Call call = m_file.calls()[m_position];
            !m_checkpoints->replaces(checkpoint, call, windowIsPainted))
            m_executor.runKnown(call);
    m_executor.unconditionally([&] { m_checkpoints->restore(checkpoint); });
    m_drawsDone = checkpoint;
    m_invalid = false;
}

// What the checkpoint will overwrite need not be put back first.
void Replayer::goBackTo(std::uint32_t checkpoint) {
    const bool windowIsPainted = m_checkpoints->sparesWindow(m_position);
    m_invalid = true;
    rewind(m_checkpoints->heldWhole(checkpoint));
    skipTo(checkpoint, windowIsPainted);
}

void Replayer::jumpAfter(std::uint32_t draw) {
    if (!m_checkpoints)
        m_checkpoints.emplace(m_file, m_device, m_names);
    if (m_experiments.all().empty()) {
        const std::uint32_t nearest = m_checkpoints->plan().savedUpTo(draw);
        if (m_invalid || m_file.draw(draw).end < m_position)
            m_invalid || nearest == 0 ? seek(0) : goBackTo(nearest);
        m_checkpoints->plan().approach(
            m_drawsDone, draw, [&](std::uint32_t saved) { skipTo(saved); },
            [&](std::uint32_t due) {
                seekAfter(due);
                return m_executor.unconditionally([&] { return m_checkpoints->save(due); });
            });
    }
    seekAfter(draw);
}

void Replayer::enterDraw() {
    if (m_drawsDone < m_file.drawCount() && m_position == m_file.draw(m_drawsDone + 1).begin &&
        !inList())
        m_experiments.enter(m_drawsDone + 1, [&](const auto& experiment, Undo& undo) {
            const ScopeExit finally(clearErrors);
            makeChange(m_device.features(), experiment, undo);
        });
}

// Of that draw, or on the way to it.
void Replayer::runOfDraw(std::uint32_t draw, std::size_t position) {
    const Call call = m_file.calls()[position];
    if (!m_experiments.switchesOff(draw) || position < m_file.draw(draw).begin)
        return m_executor.run(call);
    // These set state for later draws too, so they run, under a condition that fails.
    const Call first = m_file.calls()[m_file.draw(draw).begin];
    const Action action = first.command().action;
    if (action != Action::Begin && action != Action::CallList && first.id() != Id::glBitmap)
        return;
    if (position == m_file.draw(draw).begin) {
        m_conditionPassed = m_executor.conditionPasses();
        m_executor.setCondition(false);
    }
    m_executor.run(call);
    if (position + 1 == m_file.draw(draw).end)
        m_executor.setCondition(m_conditionPassed);
}

bool Replayer::makeAllObjects() {
    if (m_store.madeAll())
        return false;
    m_wantsAllObjects = true;
    invalidate();
    seek(std::size_t(m_position));
    return true;
}

void Replayer::checkOnce() {
    if (m_furthest < m_file.calls().size())
        seek(m_file.calls().size());
}

void Replayer::experiment(std::vector<protocol::Experiment> experiments,
                          Programs::Replacements shaders) {
    for (const auto* set : {&m_executor.programs().replacements(), &std::as_const(shaders)})
        for (const auto& [key, stages] : *set)
            m_relinked.insert(key);
    m_executor.programs().setReplacements(std::move(shaders));
    m_experimented = m_experimented || !experiments.empty();
    m_experiments.set(std::move(experiments));
    invalidate();
}

void Replayer::runAgain(std::uint32_t draw) {
    for (std::size_t at = m_file.draw(draw).begin; at < m_file.draw(draw).end; ++at)
        runOfDraw(draw, at);
}

void Replayer::runFirstTime(Call call) {
    // Nothing may be asked between glBegin and glEnd.
    const bool wasInDraw = m_inDraw;
    m_inDraw = (m_inDraw || call.is(CallFlag::DrawBegin)) && !call.is(CallFlag::DrawEnd);
    noteChanges(call, m_names, m_store, m_changes);
    const bool checked = !call.is(CallFlag::Hidden | CallFlag::Skipped) && !m_inDraw;
    if (!wasInDraw && (checked || m_inDraw))
        clearErrors();
    m_executor.run(call);
    const GLenum error = checked ? glGetError() : GL_NO_ERROR;
    if (checked && error == GL_NO_ERROR && !inList())
        doubtCall(call, m_executor.programs(), m_device.features(), m_warnings);
    if (error != GL_NO_ERROR && call.error() == GL_NO_ERROR)
        m_warnings.certain.add(
            fmt::format("{} raises {} in the replay, but worked for the program.",
                        call.command().name, enumName(error)));
}

} // namespace stillframe::gl
