// One stage of a draw, and the runs that follow one of its invocations. The player's thread.
#pragma once

#include "player/shaders/spirv/tracing.h"
#include "wrappers/vk/backend/view.h"

namespace stillframe::vk {

class TracedStage {
public:
    using Steps = spirv::Tracer::Steps;

    struct Choice {
        std::function<spirv::Words(spirv::Editor&)> identify;
        spirv::Words numbers;
        std::uint32_t skipped = 0; // of those that have them
        Prober::Step call;         // in place of the program's
    };

    // The view must be before the draw. Throws BadRequest unless that runs, and has the stage.
    TracedStage(View& view, StageId id);

    const StageCode& code() const { return *m_code; }
    const spirv::Listing& listing() const { return m_listing; }

    // Empty if no invocation has those numbers. The draw may have stored something since.
    std::optional<Steps> trace(DrawState state, const Choice& choice, bool onlyOutputs = false);
    // Adds what is the same for each invocation.
    protocol::ShaderTrace finish(Steps steps);

private:
    spirv::Tracer addProbes(DrawState& state, const Choice& choice, spirv::Tracer::Way way);
    void clearRecords(const Choice& choice, std::uint64_t words);
    std::optional<Steps> traceInRows(DrawState state, const Choice& choice);

    View& m_view;
    StageId m_id;
    Stage m_code;
    spirv::Listing m_listing;
};

// Runs that with a view before the draw, and turns a lost device into a message.
template <class Answer>
Answer beforeDraw(Backend& backend, player::DrawId draw,
                  const std::function<Answer(View&)>& question) {
    return backend.at(backend.draws().before(draw),
                      [&](player::View& view) { return question(static_cast<View&>(view)); });
}

constexpr double traceTolerance = 0x1p-16;

protocol::ShaderTrace traceFragment(View& view, const protocol::ShaderInvocation& wanted);

} // namespace stillframe::vk
