#include "wrappers/d3d/backend/debug/typed_members.h"

#include "player/debug/typed_values.h"
#include "player/player_loop.h"
#include "wrappers/d3d/system/text.h"

#include <algorithm>

namespace stillframe::d3d {
namespace {

player::ValueType valueTypeOf(const Type& type, std::size_t count) {
    using Sort = player::ValueType::Kind;
    const std::map<Kind, Sort> sorts{
        {Kind::Float, Sort::Float}, {Kind::Signed, Sort::Signed}, {Kind::Boolean, Sort::Bool}};
    return {sorts.contains(type.kind) ? sorts.at(type.kind) : Sort::Unsigned, type.size * 8, count,
            !type.constants.empty(), type.kind == Kind::Flags || type.kind == Kind::Hex};
}

} // namespace

bool isNamed(std::string_view name, const std::string& wanted) {
    const std::string_view bare = name.starts_with("D3D") ? name.substr(name.find('_') + 1) : name;
    return lowerCase(std::string(name)) == lowerCase(wanted) ||
           lowerCase(std::string(bare)) == lowerCase(wanted);
}

void readValue(const protocol::Experiment& experiment, const Type& type, std::size_t count,
               void* into) {
    auto* next = static_cast<std::uint8_t*>(into);
    for (const player::TypedNumber number :
         readValues(experiment, valueTypeOf(type, count), [&](const std::string& word) {
             return player::valueNamed(type.constants, word);
         })) {
        const Word word =
            type.kind == Kind::Float ? toWord(float(number)) : Word(std::int64_t(number));
        if (type.kind == Kind::Enum &&
            std::ranges::count(type.constants, word, &Constant::value) == 0)
            throw player::BadRequest(concat("'", experiment.value, "' is no ", type.name,
                                            ". Give a name such as ", type.constants[0].name, "."));
        std::memcpy(std::exchange(next, next + type.size), &word, type.size);
    }
}

bool readMember(const protocol::Experiment& experiment, const std::string& wanted, const Type& type,
                void* item, const std::string& prefix) {
    for (const Field& field : type.fields) {
        const Type& inner = types()[field.type];
        void* member = static_cast<std::uint8_t*>(item) + field.offset;
        const std::string name = prefix + field.name;
        if (inner.kind != Kind::Struct && isNamed(name, wanted)) {
            readValue(experiment, inner, field.count, member);
            return true;
        }
        if (field.count == 1 && readMember(experiment, wanted, inner, member, name + '.'))
            return true;
    }
    return false;
}

} // namespace stillframe::d3d
