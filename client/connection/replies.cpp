#include "client/connection/replies.h"

#include <algorithm>
#include <charconv>
#include <pugixml.hpp>
#include <stdexcept>

namespace stillframe::client::connection {
namespace {

using protocol::Event;

class Reply {
public:
    explicit Reply(std::string_view xml, const char* rootTag = "XML") {
        const pugi::xml_parse_result parsed = m_document.load_buffer(xml.data(), xml.size());
        if (!parsed)
            throw std::runtime_error(std::string("it is not XML (") + parsed.description() + ")");
        m_root = required(m_document, rootTag);
    }

    static pugi::xml_node required(pugi::xml_node parent, const char* tag) {
        const pugi::xml_node child = parent.child(tag);
        if (!child)
            throw std::runtime_error(std::string("it has no ") + tag + " element");
        return child;
    }

    pugi::xml_node root() const { return m_root; }

private:
    pugi::xml_document m_document;
    pugi::xml_node m_root;
};

// pugixml's own conversion follows the locale, which Qt sets, and so may expect a decimal comma.
std::optional<double> number(pugi::xml_node element) {
    const std::string_view text = element.child_value();
    double value = 0;
    if (std::from_chars(text.begin(), text.end(), value).ec != std::errc())
        return std::nullopt;
    return value;
}

std::vector<std::string> warnings(pugi::xml_node parent) {
    std::vector<std::string> texts;
    for (const pugi::xml_node warning : parent.children("Warning"))
        texts.emplace_back(warning.child_value());
    return texts;
}

Event readDraw(pugi::xml_node draw) {
    return {Event::Kind::Draw,
            draw.child("index").text().as_uint(),
            draw.child_value("call"),
            draw.child_value("parameters"),
            std::strtoull(draw.child_value("hash"), nullptr, 16),
            draw.child_value("error")};
}

Event readMarker(pugi::xml_node marker) {
    const std::string_view kind = marker.child_value("kind");
    return {kind == "begin" ? Event::Kind::MarkerBegin
            : kind == "end" ? Event::Kind::MarkerEnd
                            : Event::Kind::Marker,
            marker.child("after").text().as_uint(),
            marker.child_value("call"),
            marker.child_value("text"),
            0,
            marker.child_value("error")};
}

} // namespace

std::vector<Process> readProcesses(std::string_view xml) {
    const Reply reply(xml, "ProcessList");
    std::vector<Process> processes;
    for (const pugi::xml_node process : reply.root().children("Process")) {
        const std::string_view state = process.child_value("State");
        for (const pugi::xml_node api : process.children("API")) {
            processes.push_back(
                {process.child_value("Name"), process.child("PID").text().as_uint(),
                 api.child_value(),
                 std::string(process.child_value("Path")) + ' ' + process.child_value("Args"),
                 api.attribute("attached").as_bool() && state != "file", state == "held",
                 process.child("CapturedFrame").text().as_ullong()});
        }
    }
    return processes;
}

double readSpeed(std::string_view xml) {
    return number(Reply::required(Reply(xml).root(), "speed")).value_or(1);
}

std::vector<Event> readEvents(std::string_view xml) {
    const Reply reply(xml);
    std::vector<Event> events;
    for (const pugi::xml_node element : reply.root().children()) {
        const std::string_view tag = element.name();
        if (tag == "drawcall")
            events.push_back(readDraw(element));
        else if (tag == "marker")
            events.push_back(readMarker(element));
    }
    return events;
}

protocol::Fidelity readFidelity(std::string_view xml) {
    const Reply reply(xml);
    protocol::Fidelity fidelity;
    if (const auto differing = number(reply.root().child("DifferingPixels")))
        fidelity.differingPixels = static_cast<std::uint64_t>(*differing);
    fidelity.totalPixels = reply.root().child("TotalPixels").text().as_ullong();
    fidelity.replayDriver = reply.root().child_value("ReplayDriver");
    fidelity.warnings = warnings(reply.root());
    return fidelity;
}

std::vector<protocol::Counter> readCounters(std::string_view xml) {
    const Reply reply(xml);
    std::vector<protocol::Counter> counters;
    for (const pugi::xml_node counter : Reply::required(reply.root(), "counterset").children()) {
        counters.push_back({counter.child_value("name"), counter.child_value("description"),
                            counter.child_value("datatype"), counter.child_value("usage")});
    }
    return counters;
}

protocol::CounterTable readCounterTable(std::string_view xml,
                                        const std::vector<protocol::Counter>& known) {
    const Reply reply(xml);
    const auto draws = Reply::required(reply.root(), "frame").children("DrawCall");
    protocol::CounterTable table;
    for (const protocol::Counter& counter : known) {
        const auto hasIt = [&](pugi::xml_node draw) { return draw.child(counter.name.c_str()); };
        if (std::any_of(draws.begin(), draws.end(), hasIt))
            table.columns.push_back(counter);
    }
    for (const pugi::xml_node draw : draws) {
        protocol::CounterRow& row = table.rows.emplace_back();
        row.draw = draw.child("Index").text().as_uint();
        for (const protocol::Counter& counter : table.columns)
            row.values.push_back(number(draw.child(counter.name.c_str())));
    }
    const pugi::xml_node timing = reply.root().child("timing");
    table.timingMethod = timing.child_value("method");
    table.timingReason = timing.child_value("reason");
    table.repeats = timing.child("repeats").text().as_uint();
    table.warnings = warnings(reply.root());
    return table;
}

} // namespace stillframe::client::connection
