#include "client/views/widgets/controls.h"
#include "client/views/widgets/theme.h"
#include "client/views/window/bars.h"

#include <QBoxLayout>
#include <QPaintEvent>
#include <QPainter>
#include <utility>

namespace stillframe::client::views {
namespace {

class MessageBar : public QWidget {
public:
    explicit MessageBar(models::Session& session) {
        auto* layout = new QHBoxLayout(this);
        layout->addWidget(m_message, 1);
        layout->addWidget(m_remedy, 0, Qt::AlignTop);
        layout->addWidget(newButton("dismiss", tr("Dismiss"), {}, [this] { hide(); }), 0,
                          Qt::AlignTop);
        hide();
        connect(&session, &models::Session::recovered, this, &QWidget::hide);
        connect(&session, &models::Session::failed, this, [this](const models::Problem& problem) {
            constexpr int mostLines = 12;
            m_message->setText(problem.message.left(2000).section('\n', 0, mostLines - 1));
            m_remedy->setText(problem.remedy);
            m_remedy->setVisible(problem.apply != nullptr);
            m_apply = problem.apply;
            show();
        });
    }

private:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.fillRect(rect(), washOf(Tone::Bad));
        painter.fillRect(0, 0, 4, height(), colourOf(Tone::Bad));
    }

    std::function<void()> m_apply;
    QLabel* m_message = wrappedLabel("message");
    QPushButton* m_remedy = newButton("remedy", {}, {}, [this] {
        hide();
        std::exchange(m_apply, nullptr)();
    });
};

} // namespace

QWidget* newMessageBar(models::Session& session) {
    return new MessageBar(session);
}

} // namespace stillframe::client::views
