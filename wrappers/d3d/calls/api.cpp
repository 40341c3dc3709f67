#include "wrappers/d3d/calls/api.h"

#include <d3d11_4.h>
#include <d3d9.h>
#include <dxgi1_6.h>

#include <stdexcept>

namespace stillframe::d3d {
namespace {

template <class Result, class... Arguments>
Word invoke(void* function, const Word* words) {
    return [&]<std::size_t... at>(std::index_sequence<at...>) {
        return toWord(reinterpret_cast<Result(WINAPI*)(Arguments...)>(function)(
            fromWord<Arguments>(words[at])...));
    }
    (std::index_sequence_for<Arguments...>());
}

#include "d3d_tables.inc"

} // namespace

Id Method::id() const {
    return Id(this - methodTable);
}

std::size_t Method::find(std::string_view parameter) const {
    for (std::size_t at = 0; at < parameters.size(); ++at)
        if (parameters[at].name == parameter)
            return at + 1;
    return 0;
}

std::span<const Method> methods() {
    return methodTable;
}

std::span<const Family> families() {
    return familyTable;
}

std::span<const NamedGuid> unhookedInterfaces() {
    return unhookedTable;
}

std::span<const Type> types() {
    return typeTable;
}

const Type& typeNamed(std::string_view name) {
    for (const Type& type : typeTable)
        if (type.name == name)
            return type;
    throw std::logic_error("the tables lack a type");
}

} // namespace stillframe::d3d
