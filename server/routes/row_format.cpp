#include "server/routes/row_format.h"

#include "server/support/words.h"

#include <algorithm>
#include <charconv>

namespace stillframe::server {

struct NumberType {
    std::string_view name;
    std::size_t size;
    bool single;
    double (*read)(const std::uint8_t*); // null for bytes to pass over
};

namespace {

constexpr std::size_t maxComponents = 256;

template <class T>
double plain(const std::uint8_t* bytes) {
    T value{};
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

template <class T>
double normalized(const std::uint8_t* bytes) {
    return std::max(plain<T>(bytes) / std::numeric_limits<T>::max(), -1.0);
}

double half(const std::uint8_t* bytes) {
    return protocol::smallFloat(static_cast<std::uint32_t>(plain<std::uint16_t>(bytes)), 10);
}

constexpr NumberType types[] = {
    {"float", 4, true, plain<float>},
    {"double", 8, false, plain<double>},
    {"half", 2, true, half},
    {"int", 4, false, plain<std::int32_t>},
    {"uint", 4, false, plain<std::uint32_t>},
    {"short", 2, false, plain<std::int16_t>},
    {"ushort", 2, false, plain<std::uint16_t>},
    {"byte", 1, false, plain<std::int8_t>},
    {"ubyte", 1, false, plain<std::uint8_t>},
    {"nshort", 2, true, normalized<std::int16_t>},
    {"nushort", 2, true, normalized<std::uint16_t>},
    {"nbyte", 1, true, normalized<std::int8_t>},
    {"nubyte", 1, true, normalized<std::uint8_t>},
    {"skip", 1, false, nullptr},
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
        count == 0 || count > (type->read ? maxComponents : UINT16_MAX))
        rejectField(field);
    if (type->read) {
        m_columns.push_back({colon == std::string::npos ? "field" + std::to_string(m_columns.size())
                                                        : std::string(whole.substr(0, colon)),
                             count, type->single});
        for (std::size_t component = 0; component < count; ++component)
            m_fields.push_back({type, m_size + component * type->size});
    }
    m_size += count * type->size;
}

protocol::Table RowFormat::decode(protocol::ByteView bytes, std::size_t stride) const {
    protocol::Table table{m_columns};
    for (std::size_t row = 0; row + m_size <= bytes.size(); row += stride)
        for (const Field& field : m_fields)
            table.values.push_back(field.type->read(&bytes[row + field.offset]));
    return table;
}

} // namespace stillframe::server
