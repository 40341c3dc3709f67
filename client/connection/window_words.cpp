#include "client/connection/window_words.h"

#include <QRegularExpression>

namespace stillframe::client::connection {
namespace {

// The first that fits counts.
constexpr std::pair<const char*, const char*> wordings[] = {
    {R"((Give draw=, or set FD/BreakPoint|Set FD/BreakPoint, or add draw=N,))", "choose a draw"},
    {R"(Set FC/CallStacks=True(, or give --call-stacks)?)", "launch with Call stacks ticked"},
    {R"(Set FC/Last=N)", "tick Look back"},
    {R"((FD/Pipeline\b|\bPipeline/[A-Z]{2}\b)[\w/]*(\.xml|\.txt)?|\bState\.xml)",
     "the Pipeline view"},
    {R"((FD/)?\b(Resources|Buffer)\.xml)", "the Resources view"},
    {R"((FD/)?\bMesh\.xml)", "the Mesh view"},
    {R"(FD/PixelHistory\.xml)", "Pixel history"},
    {R"(FD/Advice\.xml)", "Advice"},
    {R"(FD/ShaderTrace\.xml)", "Shader steps"},
    {R"(FD/Experiments/ReplaceShader)", "the Shader view"},
    {R"(FD/DrawCallList\.xml)", "the Draws view"},
    {R"(FD/Kernel\.xml)", "Kernel source"},
    {R"(FP/CounterInfo\.xml)", "the Profiler view"},
    {R"(FP/Kernels\.xml)", "the Kernels view"},
    {R"(FC/CaptureLog\.txt)", "the Calls view"},
    {R"(FC/Fidelity\.xml)", "the badge"},
    {R"(FC/Reduce\.xml)", "Reduce to this pixel"},
    {R"(FC/Capture\b)", "Capture"},
    {R"(\bstage=output\b)", "the vertices as they reach the screen"},
    {R"(\bstage=input\b)", "the vertices as they go in"},
    {R"(\boverlay=nan\b)", "the NaN overlay"},
    {R"(\boverlay=only-draw\b)", "the overlay Only this draw"},
    {R"(\boverlay=draw\b)", "the overlay This draw"},
    {R"(\boverlay=wireframe\b)", "the Wireframe overlay"},
    {R"((?<![\w/])(FC|FD|FP|TC|LOG)/[\w/]+\.\w+|(?<= )/[A-Z]\w+\.xml)", "the Commands view"},
    {R"((?<![\w/])(?:FC|FD|FP|TC|LOG)/(?<name>\w+)(=\w+)?)", "%1 in the Commands view"}};

} // namespace

QString inWindowWords(QString text) {
    static const auto patterns = [] {
        std::vector<QRegularExpression> all;
        for (const auto& [pattern, words] : wordings)
            all.emplace_back(pattern);
        return all;
    }();
    if (!text.contains('/') && !text.contains('=') && !text.contains(".xml"))
        return text;
    for (std::size_t at = 0; at < patterns.size(); ++at) {
        for (auto match = patterns[at].match(text); match.hasMatch();
             match = patterns[at].match(text)) {
            QString words = QString(wordings[at].second).replace("%1", match.captured("name"));
            if (const QString before = text.left(match.capturedStart());
                before.isEmpty() || before.endsWith(". "))
                words[0] = words[0].toUpper();
            text.replace(match.capturedStart(), match.capturedLength(), words);
        }
    }
    return text;
}

} // namespace stillframe::client::connection
