// Gives each call of a draft its step, and finds what needs what. The player's thread.
#pragma once

#include "wrappers/gl/reduce/bound_state.h"
#include "wrappers/gl/reduce/defaults.h"
#include "wrappers/gl/reduce/draft.h"

namespace stillframe::gl {

class Dissection {
public:
    explicit Dissection(Draft& draft) : m_draft(draft), m_defaults(draft.file()) {}

    void run();

private:
    using Step = player::Step;
    using StepId = player::StepId;
    using Kind = Step::Kind;

    // While a snapshot's calls set state, those that set what is there already are idle.
    struct Snapshot {
        std::set<std::uint64_t> changed;    // slots
        std::map<Selector, StepId> waiting; // selectors that nothing has needed yet
        std::map<Selector, GLuint> inEffect{{Selector::Unit, GL_TEXTURE0},
                                            {Selector::ClientUnit, GL_TEXTURE0},
                                            {Selector::MatrixMode, GL_MODELVIEW}};
    };
    struct Context {
        BoundState bound;
        std::map<Selector, StepId> selectedBy;
        std::optional<Snapshot> snapshot = Snapshot();
        std::vector<StepId> markers;
        std::map<std::uint64_t, std::vector<StepId>> stacks; // pushes, by their matrix's slot
        std::vector<StepId> arrays;                          // that wait for their draw
        std::map<std::pair<GLenum, GLuint>, ByteView> arrayData;
        StepId list = player::noStep; // that is being compiled
    };

    Call call() const { return m_draft.m_entries[m_at].call; }
    Step& step(StepId id) { return m_draft.step(id); }
    Context& context() { return m_contexts[m_context]; }

    // dissection.cpp
    void survey();
    StepId add(Kind kind, StepId owner = player::noStep);
    void join(StepId id);
    StepId addDraw(StepId owner, std::size_t end);
    void addInList(StepId owner);
    void addToObject();
    void addSetting(StepId owner);
    std::string titleOf(NameClass nameClass, GLuint name);
    std::string nameOfData();
    void noteContents(StepId id);

    // frame_dissection.cpp
    void addToFrame();
    void addFrameDraw();
    bool addPseudo();
    bool addBracket();
    void addState();
    void addSnapshotCall(StepId id, const Slot& slot, std::optional<Selector> selector);
    void wakeSelectors();

    Draft& m_draft;
    Defaults m_defaults;
    std::size_t m_at = 0;
    std::uint32_t m_context = 0;
    std::map<std::uint32_t, Context> m_contexts;
    std::map<ObjectKey, StepId> m_objects; // the step that each one's other steps stay with
    std::vector<std::pair<StepId, ObjectKey>> m_uses;
    std::set<ObjectKey> m_written;
    bool m_computesListNames = false;
    bool m_changesPrograms = false;
    // Within an object's section.
    ObjectKey m_object;
    SectionPart m_part = SectionPart::Storage;
    StepId m_binding = player::noStep;
    bool m_isLinked = false;
    std::set<std::uint64_t> m_changedInObject;
    // Within the frames.
    StepId m_use = player::noStep; // of the context
    std::uint32_t m_frame = 0;
    std::uint32_t m_pass = 0;
    std::uint32_t m_draws = 0;
    bool m_passHasDraws = true;
};

} // namespace stillframe::gl
