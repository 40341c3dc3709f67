#include "client/connection/profile_replies.h"

#include "client/connection/xml_reply.h"

#include <algorithm>

namespace stillframe::client::connection {
namespace {

QString conditionsOf(pugi::xml_node root) {
    QStringList sentences;
    if (const pugi::xml_node timing = root.child("timing")) {
        const QString method = timing.child_value("method");
        sentences << QObject::tr("Timed by %1; each time is the median of %2 runs.")
                         .arg(method == "WallClock"    ? QObject::tr("the wall clock")
                              : method == "TimerQuery" ? QObject::tr("the GPU's timer")
                                                       : method,
                              timing.child_value("repeats"))
                  << timing.child_value("reason");
    }
    for (const QString& warning : textsOf(root, "Warning"))
        sentences << QObject::tr("Warning: %1").arg(warning);
    return sentences.join(' ').trimmed();
}

} // namespace

std::vector<Counter> readCounters(const QByteArray& xml) {
    const XmlReply reply(xml);
    std::vector<Counter> counters;
    for (const pugi::xml_node counter : reply.required("counterset").children()) {
        const std::string_view usage = counter.child_value("usage");
        counters.push_back({counter.child_value("name"), counter.child_value("description"),
                            counter.child_value("datatype") == std::string_view("UInt64"),
                            usage == "milliseconds", usage == "milliseconds" || usage == "items"});
    }
    return counters;
}

Measurements readMeasurements(const QByteArray& xml, const std::vector<Counter>& chosen) {
    const XmlReply reply(xml);
    Measurements measured{chosen, {}, conditionsOf(reply.root())};
    std::vector<std::string> tags(chosen.size());
    std::ranges::transform(chosen, tags.begin(),
                           [](const Counter& one) { return one.name.toStdString(); });
    pugi::xml_node spread = reply.root().child("spreads").first_child();
    for (const pugi::xml_node draw : reply.required("frame").children("DrawCall")) {
        MeasuredDraw row{draw.child("Index").text().as_int(),
                         {},
                         numberIn(spread.attribute("min").value()),
                         numberIn(spread.attribute("max").value())};
        for (const std::string& tag : tags)
            row.values.push_back(numberIn(draw.child_value(tag.c_str())));
        measured.draws.push_back(std::move(row));
        spread = spread.next_sibling();
    }
    for (const pugi::xml_node call : reply.root().child("othercalls").children("call"))
        measured.otherCalls.push_back(
            {attributeOf(call, "kind"), call.child_value(), call.attribute("count").as_int(),
             call.attribute("draw").as_int(), numberIn(call.attribute("median").value()),
             numberIn(call.attribute("min").value()), numberIn(call.attribute("max").value())});
    measured.experiments = reply.root().child("Experiments").text().as_int();
    return measured;
}

QString readBounds(const QByteArray& xml) {
    const XmlReply reply(xml);
    QString verdict = QString("%1. %2").arg(reply.required("Bound").child_value(),
                                            reply.root().child_value("Reason"));
    for (const QString& warning : textsOf(reply.root(), "Warning"))
        verdict += ' ' + QObject::tr("Warning: %1").arg(warning);
    return verdict;
}

} // namespace stillframe::client::connection
