#include "client/connection/inspection_replies.h"

#include "protocol/forms/debugging_forms.h"
#include "protocol/forms/inspection_forms.h"

#include <algorithm>

namespace stillframe::client::connection {
namespace {

// Reads numbers that stand apart by spaces, until something else comes.
template <typename Number>
std::vector<Number> numbersIn(std::string_view text) {
    std::vector<Number> numbers;
    while (!text.empty()) {
        text.remove_prefix(text.starts_with(' ') ? 1 : 0);
        Number number{};
        const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
        if (end == text.begin())
            break;
        numbers.push_back(number);
        text.remove_prefix(end - text.begin());
    }
    return numbers;
}

void addPrimitive(Shape& shape, const std::vector<int>& corners) {
    const auto missing = [&](int corner) {
        return corner < 1 || corner > std::ssize(shape.points);
    };
    if (corners.empty() || std::ranges::any_of(corners, missing))
        throw std::runtime_error("a primitive has a corner that is not listed");
    shape.primitives.push_back(
        {corners.front() - 1, corners[corners.size() > 1 ? 1 : 0] - 1, corners.back() - 1});
}

} // namespace

std::vector<ChannelSummary> readSummary(const QByteArray& xml) {
    std::vector<ChannelSummary> channels;
    const protocol::ParsedReply reply(viewOf(xml));
    reply.root().each("Channel", channels, [](protocol::Form form, ChannelSummary& channel) {
        std::string name;
        std::string bins;
        std::string lowest;
        std::string highest;
        std::uint64_t nans = 0;
        std::uint64_t infinities = 0;
        form.attribute("name", name)
            .attribute("min", lowest)
            .attribute("max", highest)
            .attribute("nan", nans)
            .attribute("infinite", infinities)
            .element("Histogram", bins);
        channel.name = toQt(name);
        if (!lowest.empty()) {
            channel.lowest = protocol::numberFrom<double>(lowest);
            channel.highest = protocol::numberFrom<double>(highest);
        }
        channel.nans = qint64(nans);
        channel.infinities = qint64(infinities);
        channel.bins = numbersIn<qint64>(bins);
    });
    return channels;
}

protocol::PixelValue readPixel(const QByteArray& xml) {
    const protocol::ParsedReply reply(viewOf(xml));
    protocol::PixelValue value;
    describe(reply.root().required(reply.root().child("Texel").exists() ? "Texel" : "Pixel"),
             value);
    return value;
}

Rows readRows(const QByteArray& xml) {
    const auto page = readReply<protocol::RowPage>(xml);
    Rows rows{.total = qint64(page.totalRows), .notes = toQt(page.notes)};
    if (page.rows.empty())
        return rows;
    rows.first = qint64(page.rows.front().number);
    for (const protocol::RowPage::Cell& cell : page.rows.front().cells)
        rows.columns << toQt(cell.name);
    for (const protocol::RowPage::Row& row : page.rows) {
        QStringList& texts = rows.cells.emplace_back();
        for (const protocol::RowPage::Cell& cell : row.cells)
            texts << toQt(cell.text);
    }
    return rows;
}

Shape readShape(const QByteArray& obj) {
    Shape shape;
    for (std::string_view rest = viewOf(obj); !rest.empty();) {
        const std::string_view line = protocol::takeUpTo('\n', rest);
        if (line.starts_with("v ")) {
            std::vector<float> at = numbersIn<float>(line.substr(1));
            at.resize(3);
            shape.points.emplace_back(at[0], at[1], at[2]);
        } else if (line.find_first_of("plf") == 0) {
            addPrimitive(shape, numbersIn<int>(line.substr(1)));
        }
    }
    return shape;
}

} // namespace stillframe::client::connection
