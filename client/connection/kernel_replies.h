// What a server says of a program that runs kernels, and of one dispatch. Any thread.
#pragma once

#include "client/connection/inspection_replies.h"
#include "client/connection/stepping.h"
#include "client/connection/trace_replies.h"

namespace stillframe::client::connection {

struct KernelInfo {
    QString name;
    QString description;
    QString firstItem;
    QStringList files;
    QStringList memories;
    std::vector<SourcePlace> obstacles;
    QStringList notes;
};

struct KernelStop {
    QString reason;
    QString item;
    QString group;
    QString note;
    std::vector<SourcePlace> stack;
};

struct KernelFinding {
    QString kind;
    QString summary;
    qint64 count = 0;
    std::vector<SourcePlace> witnesses;
};

struct KernelCheck {
    QString coverage;
    bool whole = false;
    std::vector<KernelFinding> findings;
    std::vector<SourcePlace> obstacles;
    QStringList outputs;
    QStringList notes;
};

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

KernelInfo readKernelInfo(const QByteArray& xml);
KernelStop readKernelStop(const QByteArray& xml);
std::vector<SourcePlace> readBreakPoints(const QByteArray& xml);
std::vector<Variable> readKernelVariables(const QByteArray& xml);
Rows readAcrossGroup(const QByteArray& xml);
KernelCheck readKernelCheck(const QByteArray& xml);

} // namespace stillframe::client::connection
