#include "client/views/widgets/stepped_source.h"

#include "client/models/plain_text.h"
#include "client/views/widgets/theme.h"

#include <QHelpEvent>
#include <QRegularExpression>
#include <QToolTip>

namespace stillframe::client::views {
namespace {

constexpr int breakMarker = 1;
constexpr int arrowMarker = 2;
constexpr int lineMarker = 3;

} // namespace

SteppedSource::SteppedSource(const QString& name) {
    setObjectName(name);
    setReadOnly(true);
    setWrapMode(WrapWord);
    setWrapIndentMode(WrapIndentIndented);
    markerDefine(Circle, breakMarker);
    markerDefine(RightArrow, arrowMarker);
    markerDefine(Background, lineMarker);
    setMarginWidth(1, 18);
    for (const int margin : {0, 1})
        setMarginSensitivity(margin, true);
    connect(this, &QsciScintilla::marginClicked, this,
            [this](int /*margin*/, int line) { marginChosen(line + 1); });
}

void SteppedSource::showFile(const QString& file, const QString& text) {
    m_file = file;
    setText(text);
    markCurrent(m_current);
}

void SteppedSource::markBreakPoints(std::vector<connection::SourcePlace> points) {
    m_points = std::move(points);
    redraw();
}

void SteppedSource::markCurrent(const connection::SourcePlace& place) {
    m_current = place;
    redraw();
    if (m_current.file == m_file && m_current.line > 0) {
        SendScintilla(SCI_SETYCARETPOLICY, CARET_SLOP | CARET_STRICT | CARET_EVEN, 5);
        setCursorPosition(m_current.line - 1, 0);
        ensureCursorVisible();
    }
}

const connection::SourcePlace* SteppedSource::breakPointAt(int line) const {
    const auto found = std::ranges::find_if(
        m_points, [&](const auto& point) { return point.file == m_file && point.line == line; });
    return found == m_points.end() ? nullptr : &*found;
}

int SteppedSource::cursorLine() const {
    int line = 0;
    int column = 0;
    getCursorPosition(&line, &column);
    return line + 1;
}

// The name under the cursor, with what it is a member of.
QString SteppedSource::expressionAt(QPoint place) const {
    const long position = SendScintilla(SCI_CHARPOSITIONFROMPOINTCLOSE, place.x(), place.y());
    if (position < 0 || wordAtPoint(place).isEmpty())
        return {};
    int line = 0;
    int end = 0;
    lineIndexFromPosition(int(SendScintilla(SCI_WORDENDPOSITION, position, 1)), &line, &end);
    static const QRegularExpression path(R"(\b[A-Za-z_]\w*(\.\w+|\[[^\[\]]*\])*$)");
    return path.match(text(line).left(end)).captured();
}

bool SteppedSource::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return SourceEditor::viewportEvent(event);
    const auto& help = static_cast<QHelpEvent&>(*event);
    const QString value = describe(expressionAt(help.pos()));
    QToolTip::showText(help.globalPos(), value.isEmpty() ? value : models::plainToolTip(value),
                       this);
    return true;
}

void SteppedSource::redraw() {
    markerDeleteAll();
    clearAnnotations();
    QColor wash = colourOf(Tone::Warning);
    wash.setAlpha(60);
    setMarkerBackgroundColor(colourOf(Tone::Bad), breakMarker);
    setMarkerBackgroundColor(colourOf(Tone::Warning), arrowMarker);
    setMarkerBackgroundColor(wash, lineMarker);
    for (const connection::SourcePlace& point : m_points) {
        if (point.file == m_file)
            markerAdd(point.line - 1, breakMarker);
        if (point.file == m_file && !point.text.isEmpty())
            annotate(point.line - 1, tr("Stops if %1").arg(point.text), STYLE_LINENUMBER);
    }
    for (const int marker : {arrowMarker, lineMarker}) {
        if (m_current.file == m_file && m_current.line > 0)
            markerAdd(m_current.line - 1, marker);
    }
}

} // namespace stillframe::client::views
