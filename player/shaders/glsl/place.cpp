#include "player/shaders/glsl/place.h"

#include <numeric>
#include <utility>

namespace stillframe::glsl {
namespace {

std::vector<std::size_t> countUpTo(std::size_t count) {
    std::vector<std::size_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

} // namespace

Place placeOf(const Shader& shader, const Access& access, std::span<const std::uint32_t>& words) {
    const Variable& variable = shader.variables[access.variable];
    Place place{variable.name, variable.type};
    Type type = variable.type;
    std::optional<std::vector<std::size_t>> within;
    for (Selector selector : access.selectors) {
        if (selector.kind == Selector::Kind::ComputedIndex) {
            selector = {Selector::Kind::Index,
                        std::size_t(std::int32_t(std::exchange(words, words.subspan(1))[0]))};
            const bool unbounded = type.kind == Type::Kind::Array && type.length == 0;
            place.inRange &= selector.index < (unbounded ? INT32_MAX : type.elements());
        }
        const Type inner = select(type, selector);
        if (!type.isNumeric() || variable.storage == Variable::Storage::Memory || !place.inRange) {
            place.path += textOf(type, selector);
            place.type = inner;
            for (std::size_t at = 0; at < selector.index && type.kind == Type::Kind::Struct; ++at)
                place.offset += type.parts[at].scalars();
            place.offset += type.kind == Type::Kind::Array ? selector.index * inner.scalars() : 0;
        } else {
            const std::vector<std::size_t> all = within.value_or(countUpTo(type.scalars()));
            within.emplace();
            for (std::size_t at = 0; at < inner.scalars(); ++at)
                within->push_back(all.at(selector.kind == Selector::Kind::Swizzle
                                             ? selector.components[at]
                                             : selector.index * inner.scalars() + at));
        }
        type = inner;
    }
    place.touched = within ? *within : countUpTo(isRecorded(type) ? type.scalars() : 0);
    return place;
}

} // namespace stillframe::glsl
