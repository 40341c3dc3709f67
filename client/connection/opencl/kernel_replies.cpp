#include "client/connection/opencl/kernel_replies.h"

#include <QObject>

namespace stillframe::client::connection {

using protocol::InDispatch;

SourcePlace placeIn(const protocol::DispatchInfo& dispatch, protocol::SourceLine place,
                    std::string_view text) {
    return {toQt(fileOf(dispatch, place)), int(place.line), toQt(text)};
}

QString itemIn(const protocol::DispatchInfo& dispatch, const protocol::Index3& item) {
    return toQt(item.text(dispatch.dimensions));
}

std::vector<SourcePlace> readBreakPoints(const QByteArray& xml) {
    const auto [dispatch, points] = readReply<InDispatch<std::vector<protocol::BreakPoint>>>(xml);
    std::vector<SourcePlace> places;
    places.reserve(points.size());
    for (const protocol::BreakPoint& point : points)
        places.push_back(placeIn(dispatch, point.place, point.condition));
    return places;
}

std::vector<Variable> readKernelVariables(const QByteArray& xml) {
    std::vector<Variable> variables;
    for (const protocol::Variable& one : readReply<std::vector<protocol::Variable>>(xml)) {
        std::vector<Variable>* siblings = &variables;
        for (std::uint32_t depth = 0; depth < one.depth; ++depth)
            siblings = &siblings->back().members;
        siblings->push_back({toQt(one.name), toQt(one.type), toQt(one.value)});
    }
    return variables;
}

Rows readAcrossGroup(const QByteArray& xml) {
    const auto [dispatch, values] = readReply<InDispatch<std::vector<protocol::ItemValue>>>(xml);
    Rows rows{{QObject::tr("Work-item"), QObject::tr("Value")}};
    for (const auto& [item, value] : values)
        rows.cells.push_back(
            {itemIn(dispatch, item), value ? toQt(*value) : QObject::tr("(does not come here)")});
    return rows;
}

} // namespace stillframe::client::connection
