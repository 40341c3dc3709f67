// The badge that says whether the replay can be trusted, and the warnings behind it.
#include "client/models/captured_frame.h"
#include "client/views/frame_views.h"
#include "client/views/labels.h"

#include <QBoxLayout>
#include <QPlainTextEdit>

namespace stillframe::client::views {
namespace {

class FidelityView : public QWidget {
public:
    explicit FidelityView(const models::CapturedFrame& frame) : m_frame(frame) {
        auto* line = new QHBoxLayout;
        line->addWidget(m_badge);
        line->addWidget(m_detail, 1);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins({});
        layout->addLayout(line);
        layout->addWidget(m_warnings);
        m_badge->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
        m_warnings->setReadOnly(true);
        m_warnings->setFixedHeight(fontMetrics().lineSpacing() * 4 + 12);
        connect(&frame, &models::CapturedFrame::changed, this, &FidelityView::refresh);
        refresh();
    }

private:
    void refresh() {
        const auto& fidelity = m_frame.fidelity();
        QStringList warnings;
        if (fidelity) {
            for (const std::string& warning : fidelity->warnings)
                warnings << "• " + QString::fromStdString(warning);
            judge(*fidelity);
        } else {
            setBadge("#666", tr("Not checked"), tr("The replay has not been compared yet."));
        }
        if (m_warnings->toPlainText() != warnings.join('\n')) // keeps the reader's place
            m_warnings->setPlainText(warnings.join('\n'));
        m_warnings->setVisible(!warnings.empty());
        setVisible(m_frame.isOpen());
    }

    void judge(const protocol::Fidelity& fidelity) {
        const QString driver = QString::fromStdString(fidelity.replayDriver);
        const QString exact = tr("The replay equals what the program showed, on %1.").arg(driver);
        if (!fidelity.differingPixels)
            setBadge("#666", tr("Not checked"),
                     tr("There is no picture to compare the replay with."));
        else if (*fidelity.differingPixels > 0)
            setBadge("#b3261e", tr("Replay differs"),
                     tr("%L1 of %L2 pixels are not what the program showed, on %3.")
                         .arg(*fidelity.differingPixels)
                         .arg(fidelity.totalPixels)
                         .arg(driver));
        else if (!fidelity.warnings.empty())
            setBadge("#955f00", tr("Exact, with warnings"), exact);
        else
            setBadge("#1e7a3c", tr("Exact replay"), exact);
    }

    void setBadge(const QString& colour, const QString& verdict, const QString& detail) {
        m_badge->setStyleSheet("color: white; font-weight: bold; border-radius: 4px;"
                               "padding: 3px 8px; background: " +
                               colour);
        m_badge->setText(verdict);
        m_detail->setText(detail);
    }

    const models::CapturedFrame& m_frame;
    QLabel* m_badge = plainLabel("badge");
    QLabel* m_detail = wrappedLabel("fidelity");
    QPlainTextEdit* m_warnings = named("warnings", new QPlainTextEdit);
};

} // namespace

QWidget* newFidelityView(models::CapturedFrame& frame) {
    return new FidelityView(frame);
}

} // namespace stillframe::client::views
