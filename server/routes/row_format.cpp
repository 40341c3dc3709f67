#include "server/routes/row_format.h"

#include "server/support/words.h"

#include <algorithm>
#include <charconv>

namespace stillframe::server {

namespace {

using enum base::Encoding;

constexpr std::size_t maxComponents = 256;

struct NumberType {
    std::string_view name;
    std::uint32_t size;
    base::Encoding encoding; // Typeless for bytes to pass over
};

constexpr NumberType types[] = {
    {"float", 4, Float},  {"double", 8, Float},  {"half", 2, Float},    {"int", 4, Sint},
    {"uint", 4, Uint},    {"short", 2, Sint},    {"ushort", 2, Uint},   {"byte", 1, Sint},
    {"ubyte", 1, Uint},   {"nshort", 2, Snorm},  {"nushort", 2, Unorm}, {"nbyte", 1, Snorm},
    {"nubyte", 1, Unorm}, {"skip", 1, Typeless},
};

[[noreturn]] void rejectField(const Value& field) {
    std::vector<std::string> names;
    for (const NumberType& type : types)
        names.emplace_back(type.name);
    field.reject("fields such as position:float3,skip4,color:nubyte4, with up to " +
                 std::to_string(maxComponents) + " numbers in all, of the types " + join(names));
}

} // namespace

RowFormat::RowFormat(const Value& text) {
    for (const Value& field : text.list())
        add(field);
    if (m_fields.empty() || m_fields.size() > maxComponents)
        rejectField(text);
}

void RowFormat::add(const Value& field) {
    const std::string_view whole = field.text();
    const std::size_t colon = whole.rfind(':');
    const std::string_view spelled = trimmed(whole.substr(colon + 1));
    const std::string_view word = spelled.substr(0, spelled.find_first_of("0123456789"));
    const auto* type = std::ranges::find_if(
        types, [&](const NumberType& known) { return sameName(known.name, word); });
    std::uint32_t count = 1;
    const char* end = spelled.data() + spelled.size();
    const auto [stop, error] = std::from_chars(spelled.data() + word.size(), end, count);
    if (type == std::end(types) || stop != end || error == std::errc::result_out_of_range ||
        count == 0 || count > (type->encoding != Typeless ? maxComponents : UINT16_MAX))
        rejectField(field);
    if (type->encoding != Typeless) {
        const base::Channel channel{'R', 0, 8 * type->size, type->encoding};
        m_columns.push_back({colon == std::string::npos ? "field" + std::to_string(m_columns.size())
                                                        : std::string(whole.substr(0, colon)),
                             count, !channel.isInteger() && type->size < sizeof(double)});
        for (std::size_t component = 0; component < count; ++component)
            m_fields.push_back({channel, m_size + component * type->size});
    }
    m_size += count * type->size;
}

protocol::Table RowFormat::decode(protocol::ByteView bytes, std::size_t stride) const {
    protocol::Table table{m_columns};
    for (std::size_t row = 0; row + m_size <= bytes.size(); row += stride)
        for (const Field& field : m_fields)
            table.values.push_back(valueOf(field.channel, &bytes[row + field.offset]));
    return table;
}

} // namespace stillframe::server
