// What a server says of one run of a shader. Any thread.
#pragma once

#include "client/connection/stepping.h"

#include <QByteArray>
#include <QStringList>

namespace stillframe::client::connection {

struct ShaderStep {
    struct Write {
        Variable variable; // it may be a part of one, such as lights[1].colour
        int local = 0;     // tells locals of one name apart; 0 for any other
    };
    QString kind;
    int source = 0;
    int line = 0;
    QString function;
    int depth = 0;
    int caller = -1;
    std::vector<Write> writes;  // by the time that its calls have returned
    std::vector<int> forgotten; // locals whose scope has ended before it
};

struct TracedFragment {
    QString result;
    QString primitive;
};

struct ShaderTrace {
    QString ending;
    QString check;
    QStringList warnings;
    QStringList sources;
    std::vector<TracedFragment> fragments;
    int fragment = 0;
    int sample = 0;
    int samples = 0;
    std::vector<Variable> inputs;
    std::vector<Variable> uniforms;
    std::vector<Variable> outputs;
    std::vector<ShaderStep> steps;
    int notFiniteStep = -1;
    QString notFiniteName;
};

// One run of a shader within a draw.
struct ShaderRun {
    enum class Kind { Pixel, Vertex, Invocation };
    Kind kind = Kind::Pixel;
    QString numbers; // with commas between them; empty if there is no run
    int output = 0;
};

struct NotFiniteSearch {
    ShaderRun example;
    QStringList warnings;
};

struct ShaderValues {
    QString summary;
    QStringList warnings;
};

ShaderTrace readShaderTrace(const QByteArray& xml);
NotFiniteSearch readNotFiniteSearch(const QByteArray& xml);
ShaderValues readShaderValues(const QByteArray& xml);

} // namespace stillframe::client::connection
