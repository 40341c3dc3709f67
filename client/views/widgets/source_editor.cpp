#include "client/views/widgets/source_editor.h"

#include "client/models/dead_lines.h"
#include "client/views/widgets/theme.h"

#include <QApplication>
#include <QFontDatabase>
#include <Qsci/qscilexercpp.h>

namespace stillframe::client::views {
namespace {

constexpr int errorMarker = 0;
constexpr int deadIndicator = 8; // the first that no lexer uses
constexpr int foundIndicator = 9;
constexpr int errorStyle = 200; // beyond the lexer's own

QByteArray typeNames() {
    QByteArray names = "void bool int uint float double half atomic_uint sampler";
    for (const char* stem :
         {"vec", "ivec", "uvec", "bvec", "dvec", "mat", "dmat", "float", "int", "uint", "half"}) {
        for (const char* size :
             {"2", "3", "4", "2x2", "2x3", "2x4", "3x2", "3x3", "3x4", "4x2", "4x3", "4x4"})
            names += QByteArray(" ") + stem + size;
    }
    for (const char* stem :
         {"sampler", "isampler", "usampler", "image", "iimage", "uimage", "Texture"}) {
        for (const char* shape :
             {"1D", "2D", "3D", "Cube", "2DRect", "Buffer", "2DMS", "1DArray", "2DArray",
              "CubeArray", "2DShadow", "CubeShadow", "2DArrayShadow"})
            names += QByteArray(" ") + stem + shape;
    }
    return names;
}

class ShaderLexer : public QsciLexerCPP {
public:
    using QsciLexerCPP::QsciLexerCPP;

    const char* keywords(int set) const override {
        static const QByteArray types = typeNames();
        if (set == 1)
            return "attribute break buffer case cbuffer centroid coherent const constant continue "
                   "default discard do else false flat for global highp if in inout invariant "
                   "kernel layout local lowp mediump noperspective out patch precise precision "
                   "readonly register restrict return shared smooth static struct subroutine "
                   "switch true uniform varying volatile while writeonly";
        return set == 2 ? types.constData() : nullptr;
    }
};

} // namespace

SourceEditor::SourceEditor() {
    setUtf8(true);
    setLexer(new ShaderLexer(this));
    // Its own tracking would take the driver's macros for undefined.
    SendScintilla(SCI_SETPROPERTY, "lexer.cpp.track.preprocessor", "0");
    setEolMode(EolUnix);
    setTabWidth(4);
    setIndentationsUseTabs(false);
    setAutoIndent(true);
    setBraceMatching(SloppyBraceMatch);
    setCaretLineVisible(true);
    setMarginLineNumbers(0, true);
    setMarginWidth(1, 12);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    setAnnotationDisplay(AnnotationBoxed);
    markerDefine(Circle, errorMarker);
    indicatorDefine(TextColorIndicator, deadIndicator);
    indicatorDefine(StraightBoxIndicator, foundIndicator);
    m_typing.setSingleShot(true);
    m_typing.setInterval(100);
    connect(&m_typing, &QTimer::timeout, this, &SourceEditor::greyDeadLines);
    connect(this, &QsciScintilla::textChanged, this, [this] {
        m_preprocessor.cancel();
        m_typing.start();
    });
    applyColours();
}

void SourceEditor::replaceText(const QString& text) {
    const int top = firstVisibleLine();
    selectAll();
    replaceSelectedText(text);
    setCursorPosition(top, 0);
    setFirstVisibleLine(top);
}

void SourceEditor::showErrors(const QMap<int, QString>& errorOfLine) {
    clearAnnotations();
    markerDeleteAll();
    for (const auto& [line, error] : errorOfLine.asKeyValueRange()) {
        annotate(line - 1, error, errorStyle);
        markerAdd(line - 1, errorMarker);
    }
    if (!errorOfLine.empty()) {
        setCursorPosition(errorOfLine.firstKey() - 1, 0);
        ensureLineVisible(errorOfLine.firstKey());
    }
}

void SourceEditor::greyDeadLines() {
    m_preprocessor.run([source = text()] { return models::deadLines(source); },
                       [this](const std::vector<int>& dead) {
                           SendScintilla(SCI_SETINDICATORCURRENT, deadIndicator);
                           SendScintilla(SCI_INDICATORCLEARRANGE, 0, length());
                           for (const int line : dead)
                               SendScintilla(SCI_INDICATORFILLRANGE, positionFromLineIndex(line, 0),
                                             lineLength(line));
                       });
}

int SourceEditor::search(const QString& words, bool movesOn) {
    const QByteArray all = text().toUtf8().toLower();
    const QByteArray wanted = words.toUtf8().toLower();
    SendScintilla(SCI_SETINDICATORCURRENT, foundIndicator);
    SendScintilla(SCI_INDICATORCLEARRANGE, 0, length());
    if (wanted.isEmpty())
        return 0;
    int count = 0;
    for (qsizetype at = all.indexOf(wanted); at >= 0;
         at = all.indexOf(wanted, at + wanted.size()), ++count)
        SendScintilla(SCI_INDICATORFILLRANGE, at, long(wanted.size()));
    const qsizetype later =
        all.indexOf(wanted, SendScintilla(movesOn ? SCI_GETSELECTIONEND : SCI_GETSELECTIONSTART));
    if (const qsizetype next = later >= 0 ? later : all.indexOf(wanted); next >= 0)
        SendScintilla(SCI_SETSEL, next, long(next + wanted.size()));
    return count;
}

void SourceEditor::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange && lexer())
        applyColours();
    else
        QsciScintilla::changeEvent(event);
}

void SourceEditor::applyColours() {
    const QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    const QPalette colours = QApplication::palette();
    const QColor paper = colours.color(QPalette::Base);
    QsciLexer& words = *lexer();
    words.setDefaultPaper(paper);
    words.setPaper(paper);
    words.setFont(font);
    words.setColor(colourOf(Tone::Plain));
    SendScintilla(SCI_STYLESETBACK, STYLE_DEFAULT, paper);
    for (const int style : {ShaderLexer::Comment, ShaderLexer::CommentLine, ShaderLexer::CommentDoc,
                            ShaderLexer::CommentLineDoc})
        words.setColor(colourOf(Tone::Dim), style);
    words.setColor(colourOf(Tone::Accent), ShaderLexer::Keyword);
    words.setColor(colourOf(Tone::Good), ShaderLexer::KeywordSet2);
    words.setColor(colourOf(Tone::Warning), ShaderLexer::Number);
    words.setColor(QColor(isDarkTheme() ? 0xd0a0ff : 0x8038b0), ShaderLexer::PreProcessor);
    setIndicatorForegroundColor(colours.color(QPalette::Disabled, QPalette::Text), deadIndicator);
    QColor found = colourOf(Tone::Warning);
    found.setAlpha(80);
    setIndicatorForegroundColor(found, foundIndicator);
    setMarginsFont(font);
    setMarginWidth(0, "00000");
    setMarginsBackgroundColor(colours.color(QPalette::Window));
    setMarginsForegroundColor(colourOf(Tone::Dim));
    setCaretForegroundColor(colourOf(Tone::Plain));
    setCaretLineBackgroundColor(colours.color(QPalette::AlternateBase));
    setSelectionBackgroundColor(colours.color(QPalette::Highlight));
    setSelectionForegroundColor(Qt::white);
    setMatchedBraceBackgroundColor(colours.color(QPalette::Window));
    setMatchedBraceForegroundColor(colourOf(Tone::Accent));
    setUnmatchedBraceBackgroundColor(paper);
    setMarkerBackgroundColor(colourOf(Tone::Bad), errorMarker);
    SendScintilla(SCI_STYLESETFORE, errorStyle, colourOf(Tone::Bad));
    SendScintilla(SCI_STYLESETBACK, errorStyle, colours.color(QPalette::Window));
    SendScintilla(SCI_STYLESETSIZE, errorStyle, font.pointSize());
    SendScintilla(SCI_STYLESETFONT, errorStyle, font.family().toUtf8().constData());
}

} // namespace stillframe::client::views
