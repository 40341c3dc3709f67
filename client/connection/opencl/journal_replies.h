// What a program that runs kernels has done and made so far, as tables and lists. Any thread.
#pragma once

#include "client/connection/inspection_replies.h"

namespace stillframe::client::connection {

struct ProgramObject {
    QString id;
    QString kind;
    QString description;
    QString text; // a program's builds and source
};

struct ProgramObjects {
    std::vector<ProgramObject> list;
    qint64 total = 0;
    bool leaked = false;
};

Rows readKernelTotals(const QByteArray& xml);
Rows readCommandRows(const QByteArray& xml);
ProgramObjects readObjects(const QByteArray& xml);
ProgramObjects readPrograms(const QByteArray& xml);

} // namespace stillframe::client::connection
