#include "client/views/widgets/pane.h"

#include "client/views/widgets/controls.h"

#include <QBoxLayout>
#include <QFrame>
#include <QScrollArea>

namespace stillframe::client::views {

Pane::Pane()
    : m_text(wrappedLabel("notice")),
      m_button(newButton("noticeButton", {}, {}, [this] { std::invoke(std::function(m_act)); })) {
    auto* notice = new QWidget;
    auto* layout = new QVBoxLayout(notice);
    layout->setContentsMargins(16, 8, 16, 8);
    layout->addStretch(2);
    layout->addWidget(m_text);
    layout->addWidget(m_button, 0, Qt::AlignHCenter);
    layout->addStretch(3);
    m_text->setAlignment(Qt::AlignCenter);
    m_button->hide();
    // So that a long message scrolls rather than grows the window.
    auto* scroller = new QScrollArea;
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setWidget(notice);
    addWidget(scroller);
}

void Pane::showNotice(const models::Problem& notice) {
    m_text->setText(notice.message.left(4000));
    m_button->setText(notice.remedy);
    m_button->setVisible(notice.apply != nullptr);
    m_act = notice.apply;
    setCurrentIndex(0);
}

void Pane::showFailure(const connection::Failure& failure, const std::function<void()>& retry) {
    // What the server refuses as a bad request, it would refuse again.
    const bool final = failure.status == 400 || failure.status == 404;
    showNotice({failure.message, tr("Try again"), final ? nullptr : retry});
}

} // namespace stillframe::client::views
