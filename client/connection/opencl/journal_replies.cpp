#include "client/connection/opencl/journal_replies.h"

#include <QObject>

namespace stillframe::client::connection {
namespace {

using protocol::Form;
using protocol::ParsedReply;

QString textOf(Form form) {
    std::string text;
    form.text(text);
    return toQt(text);
}

QString attributeOf(Form form, const char* name) {
    std::string text;
    form.attribute(name, text);
    return toQt(text);
}

} // namespace

Rows readKernelTotals(const QByteArray& xml) {
    const ParsedReply reply(viewOf(xml));
    Rows rows{{QObject::tr("Method"), QObject::tr("Kind"), QObject::tr("Count"),
               QObject::tr("Total ms"), QObject::tr("Mean ms"), QObject::tr("Min ms"),
               QObject::tr("Max ms"), QObject::tr("Bytes")}};
    for (const Form method : reply.root().children("Method")) {
        QStringList& cells = rows.cells.emplace_back(
            QStringList{textOf(method.child("Name")), attributeOf(method, "kind")});
        for (const char* tag : {"Count", "Total", "Mean", "Min", "Max", "Bytes"})
            cells << textOf(method.child(tag));
    }
    for (const Form note : reply.root().children("Note"))
        rows.notes << textOf(note);
    return rows;
}

Rows readCommandRows(const QByteArray& xml) {
    const ParsedReply reply(viewOf(xml));
    const Form first = reply.root().child("Command");
    Rows rows{.first = std::max(textOf(first.child("ExecutionOrder")).toLongLong() - 1, 0LL)};
    reply.root().required("TotalRows").text(rows.total);
    for (const Form cell : first.children())
        rows.columns << toQt(cell.tag());
    for (const Form command : reply.root().children("Command")) {
        QStringList& cells = rows.cells.emplace_back();
        for (const Form cell : command.children())
            cells << textOf(cell);
    }
    return rows;
}

ProgramObjects readObjects(const QByteArray& xml) {
    const ParsedReply reply(viewOf(xml));
    ProgramObjects objects;
    reply.root().required("TotalRows").text(objects.total);
    reply.root().required("Leaked").text(objects.leaked);
    for (const Form one : reply.root().children("Object")) {
        QStringList parts{textOf(one),
                          QObject::tr("made by %1").arg(attributeOf(one, "createdBy"))};
        if (const qint64 bytes = attributeOf(one, "bytes").toLongLong())
            parts.prepend(QObject::tr("%L1 bytes").arg(bytes));
        parts.removeAll("");
        objects.list.push_back(
            {attributeOf(one, "id"), attributeOf(one, "kind"), parts.join(", ")});
    }
    return objects;
}

ProgramObjects readPrograms(const QByteArray& xml) {
    const ParsedReply reply(viewOf(xml));
    ProgramObjects programs;
    reply.root().required("TotalRows").text(programs.total);
    for (const Form one : reply.root().children("Program")) {
        ProgramObject program{attributeOf(one, "id"), "program",
                              QObject::tr("from %1").arg(attributeOf(one, "from")),
                              textOf(one.child("Source"))};
        // After the source, so that the log's line numbers fit.
        for (const Form build : one.children("Build")) {
            program.description += ", " + attributeOf(build, "status");
            program.text += QObject::tr("\n\n/* %1 on %2\nOptions: %3\n%4\n*/")
                                .arg(attributeOf(build, "status"), textOf(build.child("Device")),
                                     textOf(build.child("Options")), textOf(build.child("Log")));
        }
        programs.list.push_back(std::move(program));
    }
    return programs;
}

} // namespace stillframe::client::connection
