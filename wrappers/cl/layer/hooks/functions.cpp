#include "wrappers/cl/layer/hooks/functions.h"

namespace stillframe::cl {
namespace {

struct Constant {
    std::uint8_t group; // 0 for errors, 1 for the enums that share one range
    std::int64_t value;
    const char* name;
};

constexpr Function functions[] = {
#include "cl_functions.inc"
};

constexpr Constant constants[] = {
#include "cl_constants.inc"
};

protocol::journal::Parameter describe(const Parameter& parameter) {
    return {parameter.name, parameter.form, parameter.size, parameter.group,
            parameter.length != Length::None};
}

} // namespace

cl_icd_dispatch driver;

const Function& functionOf(Id id) {
    return functions[static_cast<std::size_t>(id)];
}

protocol::journal::Vocabulary vocabulary() {
    protocol::journal::Vocabulary words{.kinds = {kindNames.begin(), kindNames.end()}};
    for (const Function& function : functions) {
        words.functions.push_back({function.name, describe(function.result)});
        for (std::size_t at = 0; at < function.parameterCount; ++at)
            words.functions.back().parameters.push_back(describe(function.parameters[at]));
    }
    for (const Constant& constant : constants)
        words.constants.push_back({constant.group, Word(constant.value), constant.name});
    return words;
}

std::string constantName(std::int64_t value) {
    for (const Constant& constant : constants) {
        if (constant.group <= 1 && constant.value == value)
            return constant.name;
    }
    return std::to_string(value);
}

} // namespace stillframe::cl
