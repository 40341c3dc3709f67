// The source of one of the selected draw's shaders, to read, edit and try.
#include "client/connection/window_words.h"
#include "client/models/files.h"
#include "client/models/shader_trial.h"
#include "client/views/view.h"
#include "client/views/widgets/source_editor.h"

#include <QCheckBox>
#include <QRegularExpression>
#include <QShortcut>
#include <utility>

namespace stillframe::client::views {
namespace {

using models::isReplaced;
using models::ShaderTrial;
using models::sourcesOf;
using protocol::TitledStage;

QString logOf(const TitledStage& stage) {
    std::string log;
    for (const protocol::Shader& shader : stage.shaders)
        log += shader.log;
    return toQt(log + stage.linkLog).trimmed();
}

class ShaderView : public View {
public:
    explicit ShaderView(models::Session& owner) : View(owner, Follows::Draw), m_trial(owner) {
        addControls({labelled(tr("Stage"), m_stageChoice), m_apply, m_revert, m_save, m_find,
                     m_found, m_beside});
        setContent(newSplitter(
            Qt::Vertical,
            {newSplitter(Qt::Horizontal, {m_editor, m_disassembly}, {1, 1}), m_messages}, {6, 1}));
        m_disassembly->setLineWrapMode(QPlainTextEdit::NoWrap);
        connect(m_beside, &QCheckBox::toggled, this, &ShaderView::offerActions);
        m_messages->setMinimumHeight(2 * fontMetrics().lineSpacing() + 12);
        m_messages->setPlaceholderText(tr("Edit the source and press Apply. Errors, and the draw's "
                                          "time before and after, appear here."));
        m_apply->setShortcut(Qt::CTRL | Qt::Key_Return);
        connect(m_stageChoice, &QComboBox::activated, this,
                [this] { chooseStage(m_stageChoice->currentData().toString()); });
        connect(&session.focus(), &models::Focus::shaderWanted, this, [this](const QString& stage) {
            chooseStage(stage);
            emit raiseRequested();
        });
        connect(m_editor, &QsciScintilla::textChanged, this, [this] {
            if (m_draft)
                m_draft->text = m_editor->text();
            offerActions();
        });
        connect(m_find, &QLineEdit::textChanged, this, [this] { search(false); });
        connect(m_find, &QLineEdit::returnPressed, this, [this] { search(true); });
        new QShortcut(
            QKeySequence::Find, this, this,
            [this] {
                m_find->setFocus();
                m_find->selectAll();
            },
            Qt::WidgetWithChildrenShortcut);
        connect(&m_trial, &ShaderTrial::busyChanged, this, &ShaderView::offerActions);
        connect(&m_trial, &ShaderTrial::reported, m_messages, &QPlainTextEdit::setPlainText);
        connect(&m_trial, &ShaderTrial::refused, this,
                [this](const QString& message, const QMap<int, QString>& errors) {
                    m_messages->setPlainText(message);
                    if (m_draft && m_draft == m_tried)
                        m_editor->showErrors(errors);
                });
        offerActions();
    }

    QString curl() const override {
        if (!m_draft)
            return View::curl();
        if (m_draft == m_tried && !m_trial.request().path.isEmpty())
            return session.link().curl(m_trial.request());
        return session.link().curl({atDraw("FD/Pipeline/" + toQt(m_stage.name()) + "/Shader.txt")});
    }

private:
    void forget() override {
        m_stages.clear();
        m_draft = nullptr;
    }

    void refresh() override {
        fetch({atDraw("FD/Pipeline/Pipeline.xml"), tr("Reading the shaders")},
              connection::readReply<protocol::TitledPipeline>,
              [this, draw = frame.selected()](protocol::TitledPipeline pipeline) {
                  m_draw = draw;
                  const auto pixels =
                      std::ranges::find(pipeline.stages, protocol::StageId::PS, &TitledStage::id);
                  m_noSource = pixels == pipeline.stages.end() ? QString() : toQt(pixels->noSource);
                  std::erase_if(pipeline.stages,
                                [](const TitledStage& stage) { return sourcesOf(stage).empty(); });
                  m_stages = std::move(pipeline.stages);
                  chooseStage(m_wanted);
              });
    }

    void chooseStage(const QString& name) {
        m_wanted = name;
        m_stageChoice->clear();
        for (const TitledStage& stage : m_stages)
            m_stageChoice->addItem(toQt(stage.title), toQt(stage.name()));
        if (m_stages.empty()) {
            m_draft = nullptr;
            showNotice({tr("Draw %1 has no shader to edit: %2. Choose another draw, or change its "
                           "state in the Pipeline view.")
                            .arg(QString::number(m_draw),
                                 m_noSource.isEmpty() ? tr("it uses none")
                                                      : connection::inWindowWords(m_noSource))});
            return offerActions();
        }
        const int found = m_stageChoice->findData(name);
        m_stageChoice->setCurrentIndex(found >= 0 ? found : m_stageChoice->count() - 1);
        m_stage = m_stages[m_stageChoice->currentIndex()];
        if (const QString text = toQt(m_stage.shaders[0].disassembly);
            text != m_disassembly->toPlainText())
            m_disassembly->setPlainText(text);
        // While it is the same shader, the cursor and the steps to undo stay.
        if (auto* draft = &session.drafts().of(m_stage); std::exchange(m_draft, nullptr) != draft) {
            m_editor->showErrors({});
            m_editor->setText(draft->text);
            // Programs often put pages of definitions first.
            const qsizetype entry = draft->text.indexOf(QRegularExpression(R"(\bmain\s*\()"));
            if (const int line = int(draft->text.left(std::max<qsizetype>(entry, 0)).count('\n'));
                line > 25)
                m_editor->setFirstVisibleLine(line - 10);
            m_messages->setPlainText(sourcesOf(m_stage).size() > 1
                                         ? tr("This stage is linked from several sources. Apply "
                                              "compiles them as one, so remove what they repeat.")
                                         : logOf(m_stage));
        }
        m_draft = &session.drafts().of(m_stage);
        offerActions();
    }

    void offerActions() {
        const bool ready =
            m_draft && !m_trial.busy() && session.offers("FD/Experiments/ReplaceShader");
        const bool pending = m_draft && m_draft->text != sourcesOf(m_stage).join('\n');
        m_apply->setEnabled(ready && pending);
        m_revert->setEnabled(ready && (isReplaced(m_stage) || m_draft->isEdited()));
        m_save->setEnabled(m_draft != nullptr);
        m_beside->setEnabled(m_draft && !m_disassembly->document()->isEmpty());
        m_disassembly->setVisible(m_beside->isEnabled() && m_beside->isChecked());
        if (m_draft)
            showContent(tr("%1 of %2, in draw %3%4")
                            .arg(toQt(m_stage.shaders.back().language),
                                 frame.resources().titleOf(m_stage.program),
                                 QString::number(m_draw),
                                 pending               ? tr(": edited, not applied")
                                 : isReplaced(m_stage) ? tr(": your edit is in effect")
                                                       : ""));
    }

    void search(bool movesOn) {
        const int count = m_editor->search(m_find->text(), movesOn);
        m_found->setText(m_find->text().isEmpty() ? "" : tr("%L1 found").arg(count));
    }

    void apply() {
        m_tried = m_draft;
        m_draft->applied << m_draft->text;
        m_editor->showErrors({});
        m_messages->setPlainText(tr("Timing the draw, then compiling…"));
        m_trial.apply(m_draw, toQt(m_stage.name()), m_draft->text);
    }

    void revert() {
        m_tried = nullptr;
        m_editor->showErrors({});
        m_editor->replaceText(m_draft->original);
        m_trial.revert(m_draw, m_stage);
    }

    void save() {
        chooseFile(this, FileMode::Save, tr("Save the shader"), {},
                   models::fileNameFor(toQt(m_stage.program) + ' ' + toQt(m_stage.name())) + ".txt",
                   [this, draft = m_draft](const QString& path) {
                       if (session.report(models::writeFile(path, draft->text.toUtf8())))
                           draft->saved = draft->text;
                   });
    }

    ShaderTrial m_trial;
    std::vector<TitledStage> m_stages; // those that have source
    TitledStage m_stage;
    QString m_wanted = "PS";
    QString m_noSource;
    int m_draw = 0;
    models::ShaderDrafts::Draft* m_draft = nullptr;
    const models::ShaderDrafts::Draft* m_tried = nullptr;
    QComboBox* m_stageChoice = newChoice("shaderStage", {});
    QPushButton* m_apply = newButton("apply", tr("Apply"),
                                     tr("Replay with this source, and time the draw (Ctrl+Return)"),
                                     [this] { apply(); });
    QPushButton* m_revert = newButton(
        "revert", tr("Revert"), tr("Go back to the program's own source"), [this] { revert(); });
    QPushButton* m_save = newButton("saveShader", tr("Save as…"), tr("Save this source in a file"),
                                    [this] { save(); });
    QLineEdit* m_find = newFilter("findInShader", tr("Find (Ctrl+F)"));
    QLabel* m_found = plainLabel("foundInShader");
    SourceEditor* m_editor = named("source", new SourceEditor);
    QCheckBox* m_beside = named("showDisassembly", new QCheckBox(tr("Disassembly")));
    QPlainTextEdit* m_disassembly = newTextPane("disassembly", true);
    QPlainTextEdit* m_messages = newTextPane("shaderMessages", false);
};

} // namespace

View* newShaderView(models::Session& session) {
    return new ShaderView(session);
}

} // namespace stillframe::client::views
