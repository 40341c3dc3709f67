#include "client/connection/kernel_replies.h"

#include "client/connection/xml_reply.h"

#include <QObject>

namespace stillframe::client::connection {
namespace {

// The text is that of the attribute, or with none the element's own.
std::vector<SourcePlace> placesOf(pugi::xml_node parent, const char* tag,
                                  const char* attribute = nullptr) {
    std::vector<SourcePlace> places;
    for (const pugi::xml_node one : parent.children(tag))
        places.push_back({attributeOf(one, "file"), one.attribute("line").as_int(),
                          attribute ? attributeOf(one, attribute) : one.child_value(),
                          attributeOf(one, "item")});
    return places;
}

std::vector<Variable> variablesOf(pugi::xml_node parent) {
    std::vector<Variable> variables;
    for (const pugi::xml_node one : parent.children("Variable"))
        variables.push_back({attributeOf(one, "name"), attributeOf(one, "type"),
                             attributeOf(one, "value"), variablesOf(one)});
    return variables;
}

} // namespace

Rows readKernelTotals(const QByteArray& xml) {
    const XmlReply reply(xml);
    Rows rows{{QObject::tr("Method"), QObject::tr("Kind"), QObject::tr("Count"),
               QObject::tr("Total ms"), QObject::tr("Mean ms"), QObject::tr("Min ms"),
               QObject::tr("Max ms"), QObject::tr("Bytes")}};
    for (const pugi::xml_node method : reply.root().children("Method")) {
        QStringList& cells = rows.cells.emplace_back(
            QStringList{method.child_value("Name"), attributeOf(method, "kind")});
        for (const char* tag : {"Count", "Total", "Mean", "Min", "Max", "Bytes"})
            cells << method.child_value(tag);
    }
    rows.notes = textsOf(reply.root(), "Note");
    return rows;
}

Rows readCommandRows(const QByteArray& xml) {
    const XmlReply reply(xml);
    const pugi::xml_node first = reply.root().child("Command");
    Rows rows{{},
              {},
              std::max(first.child("ExecutionOrder").text().as_llong() - 1, 0LL),
              reply.required("TotalRows").text().as_llong()};
    for (const pugi::xml_node cell : first.children())
        rows.columns << cell.name();
    for (const pugi::xml_node command : reply.root().children("Command")) {
        QStringList& cells = rows.cells.emplace_back();
        for (const pugi::xml_node cell : command.children())
            cells << cell.child_value();
    }
    return rows;
}

ProgramObjects readObjects(const QByteArray& xml) {
    const XmlReply reply(xml);
    ProgramObjects objects{{},
                           reply.required("TotalRows").text().as_llong(),
                           reply.required("Leaked").text().as_bool()};
    for (const pugi::xml_node one : reply.root().children("Object")) {
        QStringList parts{one.child_value(),
                          QObject::tr("made by %1").arg(attributeOf(one, "createdBy"))};
        if (const qint64 bytes = one.attribute("bytes").as_llong())
            parts.prepend(QObject::tr("%L1 bytes").arg(bytes));
        parts.removeAll("");
        objects.list.push_back(
            {attributeOf(one, "id"), attributeOf(one, "kind"), parts.join(", ")});
    }
    return objects;
}

ProgramObjects readPrograms(const QByteArray& xml) {
    const XmlReply reply(xml);
    ProgramObjects programs{{}, reply.required("TotalRows").text().as_llong()};
    for (const pugi::xml_node one : reply.root().children("Program")) {
        ProgramObject program{attributeOf(one, "id"), "program",
                              QObject::tr("from %1").arg(attributeOf(one, "from")),
                              one.child_value("Source")};
        // After the source, so that the log's line numbers fit.
        for (const pugi::xml_node build : one.children("Build")) {
            program.description += ", " + attributeOf(build, "status");
            program.text += QObject::tr("\n\n/* %1 on %2\nOptions: %3\n%4\n*/")
                                .arg(attributeOf(build, "status"), build.child_value("Device"),
                                     build.child_value("Options"), build.child_value("Log"));
        }
        programs.list.push_back(std::move(program));
    }
    return programs;
}

KernelInfo readKernelInfo(const QByteArray& xml) {
    const XmlReply reply(xml);
    const pugi::xml_node root = reply.root();
    const auto sizes = [&](const char* tag) {
        return QString(root.child_value(tag)).replace(',', "×");
    };
    KernelInfo info{reply.required("Kernel").child_value(),
                    {},
                    root.child_value("GlobalOffset"),
                    textsOf(root, "File"),
                    {},
                    placesOf(root, "Obstacle"),
                    textsOf(root, "Note")};
    info.description = QObject::tr("%1, dispatch %2: %3 work-items")
                           .arg(info.name, root.child_value("Dispatch"), sizes("GlobalSize"));
    if (info.obstacles.empty())
        info.description += QObject::tr(" in groups of %1").arg(sizes("GroupSize"));
    for (const pugi::xml_node memory : root.children("Memory"))
        info.memories << attributeOf(memory, "name");
    return info;
}

KernelStop readKernelStop(const QByteArray& xml) {
    const XmlReply reply(xml);
    const pugi::xml_node root = reply.root();
    return {reply.required("Reason").child_value(), root.child_value("WorkItem"),
            root.child_value("WorkGroup"), root.child_value("Note"),
            placesOf(root, "Frame", "function")};
}

std::vector<SourcePlace> readBreakPoints(const QByteArray& xml) {
    return placesOf(XmlReply(xml).root(), "BreakPoint");
}

std::vector<Variable> readKernelVariables(const QByteArray& xml) {
    return variablesOf(XmlReply(xml).root());
}

Rows readAcrossGroup(const QByteArray& xml) {
    const XmlReply reply(xml);
    Rows rows{{QObject::tr("Work-item"), QObject::tr("Value")}};
    for (const pugi::xml_node item : reply.root().children("WorkItem"))
        rows.cells.push_back({attributeOf(item, "id"), item.attribute("reached").as_bool()
                                                           ? item.child_value()
                                                           : QObject::tr("(does not come here)")});
    return rows;
}

KernelCheck readKernelCheck(const QByteArray& xml) {
    const XmlReply reply(xml);
    const pugi::xml_node checked = reply.required("Checked");
    KernelCheck check{checked.child_value(),
                      attributeOf(checked, "groups") == attributeOf(checked, "of"),
                      {},
                      placesOf(reply.root(), "Obstacle"),
                      {},
                      textsOf(reply.root(), "Note")};
    for (const pugi::xml_node one : reply.root().children("Finding"))
        check.findings.push_back({attributeOf(one, "kind"), one.child_value("Summary"),
                                  one.attribute("count").as_llong(), placesOf(one, "Witness")});
    for (const pugi::xml_node one : reply.root().children("Output"))
        check.outputs << QObject::tr("%1: %2 of %3 simulated elements differ from the device's. %4")
                             .arg(attributeOf(one, "name"), attributeOf(one, "differing"),
                                  attributeOf(one, "compared"), one.child_value());
    return check;
}

} // namespace stillframe::client::connection
