// The selected draw's shader, in which one pixel, vertex or invocation is stepped.
#include "client/models/plain_text.h"
#include "client/models/trace_walk.h"
#include "client/views/debugger_view.h"
#include "client/views/widgets/variable_picture.h"
#include "client/views/widgets/variable_tree.h"
#include "protocol/forms/debugging_forms.h"
#include "protocol/forms/shader_forms.h"

#include <QRegularExpression>
#include <QSlider>
#include <QTabWidget>

namespace stillframe::client::views {
namespace {

using connection::ShaderRun;
using connection::withArgument;
using protocol::ShaderStep;
using protocol::ShaderTrace;

QString fileOf(int source) {
    return QObject::tr("Source %1").arg(source + 1);
}

connection::SourcePlace placeOf(const ShaderStep& step) {
    return {fileOf(int(step.source)), int(step.line),
            step.function.empty() ? QObject::tr("before main") : toQt(step.function)};
}

ShaderRun runOf(const protocol::ShaderInvocation& one) {
    switch (one.kind) {
    case protocol::ShaderInvocation::Kind::Fragment:
        return {ShaderRun::Kind::Pixel, QString("%1,%2").arg(one.x).arg(one.y)};
    case protocol::ShaderInvocation::Kind::Vertex:
        return {ShaderRun::Kind::Vertex, QString::number(one.x)};
    case protocol::ShaderInvocation::Kind::Geometry:
        return {ShaderRun::Kind::Geometry, QString("%1,%2").arg(one.x).arg(one.y)};
    case protocol::ShaderInvocation::Kind::Control:
        return {ShaderRun::Kind::Control, QString("%1,%2").arg(one.x).arg(one.y)};
    default:
        return {ShaderRun::Kind::Invocation, QString("%1,%2,%3").arg(one.x).arg(one.y).arg(one.z)};
    }
}

// Where the check has failed or is missing, a warning says so.
QStringList remarksOn(const ShaderTrace& trace) {
    QStringList remarks;
    if (trace.match == protocol::Match::Equal)
        remarks << QObject::tr("Its outputs equal the real draw's.");
    else if (trace.match == protocol::Match::Close)
        remarks << QObject::tr("Its outputs differ from the real draw's, but only by rounding.");
    if (trace.notFinite)
        remarks << QObject::tr("Line %1 is the first to make a NaN or an infinity, in %2.")
                       .arg(trace.steps[trace.notFinite->step].line)
                       .arg(toQt(trace.notFinite->name));
    for (const QString& warning : toQt(trace.warnings))
        remarks << "⚠ " + warning;
    return remarks;
}

class ShaderStepsView : public DebuggerView {
public:
    explicit ShaderStepsView(models::Session& owner) : DebuggerView(owner, Follows::Draw, "steps") {
        m_inspector->addTab(m_variables, tr("Variables"));
        m_inspector->addTab(m_picture, tr("Over the draw"));
        layOut({m_kind, m_numbers, m_fragments, labelled(tr("Sample"), m_sample)},
               {keyedButton("continueBack", tr("Continue back"), Qt::SHIFT | Qt::Key_F8,
                            [this] { m_walk.runToBreakPoint(-1), showPosition(); }),
                newButton("findNaN", tr("Find NaN"),
                          tr("Go to the first NaN or infinity, in this run or else in the draw"),
                          [this] { findNotFinite(); })},
               newColumn({m_slider, m_inspector}, 1));
        m_numbers->setMaximumWidth(14 * fontMetrics().averageCharWidth());
        m_slider->setAccessibleName(tr("Step"));
        m_variables->setToolTip(tr("Double-click a variable to see it over the whole draw"));
        offerFragments({});
        source->describe = [this](const QString& name) { return m_variables->describe(name); };
        m_variables->chosen = [this](const QString& name) { showPicture(name); };
        m_picture->picked = [this](QPoint at) {
            open({ShaderRun::Kind::Pixel, QString("%1,%2").arg(at.x()).arg(at.y()), m_run.output});
        };
        const auto openTyped = [this] {
            open({ShaderRun::Kind(m_kind->currentIndex()), m_numbers->text()});
        };
        connect(m_numbers, &QLineEdit::returnPressed, this, openTyped);
        connect(m_kind, &QComboBox::activated, this, [this](int kind) {
            open({ShaderRun::Kind(kind), kind == int(ShaderRun::Kind::Pixel) ? "" : "0"});
        });
        connect(m_fragments, &QComboBox::activated, this, [this](int fragment) {
            m_fragment = fragment;
            invalidate();
        });
        connect(m_sample, &QSpinBox::valueChanged, this, [this](int sample) {
            m_fragment.reset();
            m_chosenSample = sample;
            invalidate();
        });
        connect(m_slider, &QSlider::valueChanged, this,
                [this](int position) { m_walk.goTo(position), showPosition(); });
        connect(&session.focus(), &models::Focus::shaderRunWanted, this,
                [this](const ShaderRun& run) { open(run), emit raiseRequested(); });
    }

private:
    void forget() override {
        m_run = {};
        m_shownPath.clear();
        m_numbers->clear();
        m_walk.setTrace({});
        offerFragments({});
    }

    void open(ShaderRun run, bool atNotFinite = false) {
        run.numbers = run.numbers.simplified().replace(QRegularExpression("[ ,]+"), ",");
        m_run = run;
        m_fragment.reset();
        m_chosenSample.reset();
        m_seeksNotFinite = atNotFinite;
        m_kind->setCurrentIndex(int(run.kind));
        m_numbers->setText(run.numbers.replace(",", ", "));
        invalidate();
    }

    QString tracePath() const {
        QString path = atDraw("FD/ShaderTrace.xml");
        if (m_run.kind >= ShaderRun::Kind::Geometry) {
            path = withArgument(
                path, "stage",
                std::array{"GS", "HS", "DS"}.at(int(m_run.kind) - int(ShaderRun::Kind::Geometry)));
            path = withArgument(path, "primitive", m_run.numbers.section(',', 0, 0));
            return m_run.numbers.contains(',')
                       ? withArgument(path, "invocation", m_run.numbers.section(',', 1))
                       : path;
        }
        if (m_run.kind != ShaderRun::Kind::Pixel)
            return withArgument(path,
                                m_run.kind == ShaderRun::Kind::Vertex ? "vertex" : "invocation",
                                m_run.numbers);
        path = withArgument(path, "x", m_run.numbers.section(',', 0, 0));
        path = withArgument(path, "y", m_run.numbers.section(',', 1));
        path = m_run.output == 0 ? path : withArgument(path, "output", m_run.output);
        path = m_chosenSample ? withArgument(path, "sample", *m_chosenSample) : path;
        return m_fragment ? withArgument(path, "fragment", *m_fragment) : path;
    }

    void refresh() override {
        if (std::exchange(m_draw, frame.selected()) != frame.selected()) {
            m_fragment.reset();
            m_chosenSample.reset();
            offerFragments({});
        }
        m_searchLane.cancel();
        // The old steps must not pass for the new ones'.
        showNotice({tr("Type a pixel's x and y, or choose a vertex or an invocation. Pixel history "
                       "and Mesh each have a button that leads here.")});
        if (m_run.numbers.isEmpty())
            return lane().cancel();
        fetch({tracePath(), tr("Tracing the shader")}, connection::readReply<ShaderTrace>,
              [this, path = tracePath()](ShaderTrace trace) { take(std::move(trace), path); });
    }

    void offerFragments(const ShaderTrace& trace) {
        m_fragments->clear();
        for (const protocol::Fragment& one : trace.fragments)
            m_fragments->addItem((one.primitive ? tr("Primitive %1").arg(*one.primitive)
                                                : tr("Fragment %1").arg(m_fragments->count())) +
                                 ": " + nameOf(one.fate));
        m_fragments->setCurrentIndex(int(trace.fragment.value_or(0)));
        m_fragments->setVisible(trace.fragments.size() > 1);
        const QSignalBlocker quiet(m_sample);
        m_sample->setMaximum(std::max(int(trace.samples) - 1, 0));
        m_sample->setValue(int(trace.sample.value_or(0)));
        m_sample->parentWidget()->setVisible(trace.samples > 1);
    }

    void take(ShaderTrace trace, const QString& path) {
        const int position = std::exchange(m_shownPath, path) == path ? m_walk.position() : 0;
        if (trace.sources != m_walk.trace().sources)
            m_walk.clearBreakPoints();
        offerFragments(trace);
        QStringList names;
        while (names.size() < std::ssize(trace.sources))
            names << fileOf(int(names.size()));
        offerFiles(names);
        m_walk.setTrace(std::move(trace));
        const auto& notFinite = m_walk.trace().notFinite;
        m_walk.goTo(std::exchange(m_seeksNotFinite, false) && notFinite ? int(notFinite->step)
                                                                        : position);
        const QStringList place = m_run.numbers.split(',');
        m_picture->setDraw(session.root() + "FD/", m_draw,
                           m_run.kind == ShaderRun::Kind::Pixel
                               ? std::optional(QPoint(place[0].toInt(), place.value(1).toInt()))
                               : std::nullopt);
        source->showFile({}, {});
        markBreakPoints();
        showContent(
            tr("Draw %1, %2 %3")
                .arg(QString::number(m_draw), m_kind->currentText().toLower(), place.join(", ")));
        showPosition();
    }

    void makeMove(Move move) override {
        switch (move) {
        case Move::Over:
            m_walk.stepOver();
            break;
        case Move::Into:
            m_walk.goTo(m_walk.position() + 1);
            break;
        case Move::Out:
            m_walk.stepOut();
            break;
        case Move::Back:
            m_walk.goTo(m_walk.position() - 1);
            break;
        case Move::Continue:
            m_walk.runToBreakPoint(1);
            break;
        case Move::Restart:
            m_walk.goTo(0);
        }
        showPosition();
    }

    void showPosition() {
        const ShaderTrace& trace = m_walk.trace();
        const QStringList endings{tr("The shader has finished."), tr("The fragment is discarded."),
                                  tr("The trace ends here.")};
        const QString where =
            m_walk.position() == m_walk.end()
                ? endings[int(trace.ending)]
                : (m_walk.atBreakPoint() ? tr("Step %L1 of %L2, at a break point.")
                                         : tr("Step %L1 of %L2."))
                      .arg(m_walk.position() + 1)
                      .arg(m_walk.end());
        state->setText((QStringList(where) + remarksOn(trace)).join(' '));
        const QSignalBlocker quiet(m_slider);
        m_slider->setMaximum(m_walk.end());
        m_slider->setValue(m_walk.position());
        std::vector<connection::SourcePlace> calls;
        for (const int step : m_walk.stack())
            calls.push_back(placeOf(trace.steps[step]));
        showStack(calls);
    }

    void inspectFrame(int position) override {
        m_variables->setVariables(m_walk.variables(position));
    }

    void showFile(const QString& file) override {
        files->setCurrentText(file);
        if (file != source->file())
            source->showFile(file, toQt(m_walk.trace().sources).value(files->currentIndex()));
    }

    void toggleBreakPoint(int line) override {
        m_walk.toggleBreakPoint({files->currentIndex(), line});
        markBreakPoints();
    }

    void markBreakPoints() {
        std::vector<connection::SourcePlace> points;
        for (const models::TraceWalk::Line& one : m_walk.breakPoints())
            points.push_back({fileOf(one.source), one.line});
        source->markBreakPoints(std::move(points));
    }

    // At the line that gave it its value, or else at the present one.
    void showPicture(const QString& name) {
        const int writer = m_walk.writerOf(name, stack->currentIndex());
        const int at = writer >= 0 && !m_walk.trace().steps[writer].function.empty()
                           ? writer
                           : std::min(m_walk.position(), m_walk.end() - 1);
        if (at < 0)
            return;
        m_picture->showVariable(name, int(m_walk.trace().steps[at].source),
                                int(m_walk.trace().steps[at].line));
        m_inspector->setCurrentWidget(m_picture);
    }

    void findNotFinite() {
        if (const auto& first = m_walk.trace().notFinite; first && m_shownPath == tracePath()) {
            m_walk.goTo(int(first->step));
            return showPosition();
        }
        const auto tell = [this](const QString& text) {
            state->isVisible() ? state->setText(text) : showNotice({text});
        };
        m_searchLane.get(
            {atDraw("FD/ShaderNaN.xml"), tr("Searching the draw")},
            connection::readReply<protocol::NotFiniteLines>,
            [this, tell](const protocol::NotFiniteLines& found) {
                QStringList warnings = toQt(found.warnings);
                for (const protocol::NotFiniteLine& one : found.lines) {
                    if (one.example)
                        return open(runOf(*one.example), true);
                    warnings << tr("Line %1 of %2 makes one, in a run that has no number.")
                                    .arg(one.line)
                                    .arg(toQt(one.stage));
                }
                tell(warnings.empty() ? tr("No line makes a NaN or an infinity in this draw.")
                                      : tr("There is none to go to. ") + warnings.join(' '));
            },
            [tell](const connection::Failure& failure) { tell(failure.message); });
    }

    models::TraceWalk m_walk;
    ShaderRun m_run;
    int m_draw = 0;
    std::optional<int> m_fragment;
    std::optional<int> m_chosenSample;
    bool m_seeksNotFinite = false;
    QString m_shownPath;
    connection::RequestLane& m_searchLane = newLane();
    QComboBox* m_kind = newChoice("runKind", {{tr("Pixel"), {}},
                                              {tr("Vertex"), {}},
                                              {tr("Invocation"), {}},
                                              {tr("Geometry"), {}},
                                              {tr("Tessellation control"), {}},
                                              {tr("Tessellation evaluation"), {}}});
    QLineEdit* m_numbers = named("runNumbers", new QLineEdit);
    QComboBox* m_fragments = newChoice("runFragment", {});
    QSpinBox* m_sample = newCount("runSample", 0);
    QSlider* m_slider = named("stepsSlider", new QSlider(Qt::Horizontal));
    QTabWidget* m_inspector = named("stepsInspector", new QTabWidget);
    VariableTree* m_variables = new VariableTree("stepsVariables");
    VariablePicture* m_picture = new VariablePicture(newLane(), newLane());
};

} // namespace

View* newShaderStepsView(models::Session& session) {
    return new ShaderStepsView(session);
}

} // namespace stillframe::client::views
