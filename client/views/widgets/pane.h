// Shows its content, or else why there is none and what to do next. UI thread.
#pragma once

#include "client/connection/request.h"
#include "client/models/problem.h"

#include <QLabel>
#include <QPushButton>
#include <QStackedWidget>

namespace stillframe::client::views {

class Pane : public QStackedWidget {
public:
    Pane();

    void setContent(QWidget* content) { addWidget(content); }
    void showContent() { setCurrentIndex(1); }
    void showNotice(const models::Problem& notice);
    void showFailure(const connection::Failure& failure, const std::function<void()>& retry);
    bool showsContent() const { return currentIndex() == 1; }

private:
    QLabel* m_text;
    QPushButton* m_button;
    std::function<void()> m_act;
};

} // namespace stillframe::client::views
