#include "wrappers/gl/replay/experiments.h"

#include "wrappers/common/player_loop.h"
#include "wrappers/gl/state/setting_names.h"

#include <algorithm>
#include <fmt/format.h>
#include <regex>

namespace stillframe::gl {

using protocol::Experiment;

std::vector<double> readValues(const Experiment& experiment, std::size_t count) {
    static const std::regex word(R"([^\s,(){}]+)");
    std::vector<double> values;
    for (std::sregex_iterator at(experiment.value.begin(), experiment.value.end(), word), end;
         at != end; ++at) {
        const std::optional<double> value = parseValue(at->str());
        if (!value)
            throw common::BadRequest(fmt::format("'{}' is neither a number nor a name that OpenGL "
                                                 "has. Write values as FD/Pipeline shows them.",
                                                 at->str()));
        values.push_back(*value);
    }
    if (values.size() != count)
        throw common::BadRequest(fmt::format("{} takes {} value{}, not {}. Separate them by "
                                             "commas, and write decimals with a point.",
                                             experiment.name, count, count == 1 ? "" : "s",
                                             values.size()));
    return values;
}

bool DrawExperiments::switchesOff(std::uint32_t draw) const {
    return std::ranges::any_of(m_all, [&](const Experiment& one) {
        return one.kind == Experiment::Kind::SwitchOff && draw >= one.firstDraw &&
               draw <= one.lastDraw;
    });
}

void DrawExperiments::enter(const Features& features, std::uint32_t draw) {
    if (std::exchange(m_entered, true))
        return;
    for (const Experiment& one : m_all) {
        if (draw < one.firstDraw || draw > one.lastDraw)
            continue;
        try {
            if (one.kind == Experiment::Kind::State)
                changeState(features, one, m_undo);
            else if (one.kind == Experiment::Kind::Uniform)
                changeUniform(features, one, m_undo);
        } catch (const common::BadRequest&) {
            // Another program in the range has a uniform of that name, but of another type.
        }
        failed();
    }
}

void DrawExperiments::leave() {
    std::for_each(m_undo.rbegin(), m_undo.rend(), [](const auto& undo) { undo(); });
    m_undo.clear();
    m_entered = false;
}

} // namespace stillframe::gl
