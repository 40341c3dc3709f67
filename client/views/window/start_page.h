// The page that is shown while there is no server: launch, connect, open, or do so again. UI
// thread.
#pragma once

#include "client/models/session.h"
#include "client/views/widgets/card_list.h"

#include <QAction>
#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>
#include <QShowEvent>
#include <QSpinBox>
#include <QWidget>

namespace stillframe::client::views {

class StartPage : public QWidget {
public:
    using Start = std::function<void(const models::RecentEntry&)>;

    StartPage(models::Session& session, Start start, QAction& open);

    void fill(const connection::Launch& launch);
    void chooseServer(const QString& server) { m_server->setText(server); }

private:
    void showEvent(QShowEvent* event) override;
    QWidget* newLaunchForm();
    QWidget* newOtherWays(QAction& open);
    void launch();

    models::Session& m_session;
    Start m_start;
    std::vector<models::RecentEntry> m_entries;
    QLineEdit* m_program = nullptr;
    QLineEdit* m_arguments = nullptr;
    QLineEdit* m_folder = nullptr;
    QLineEdit* m_environment = nullptr;
    QLineEdit* m_server = nullptr;
    QLineEdit* m_api = nullptr;
    QCheckBox* m_callStacks = nullptr;
    QSpinBox* m_frames = nullptr;
    QSpinBox* m_lookBack = nullptr;
    QSpinBox* m_frame = nullptr;
    CardList* m_recent = new CardList("recent");
    QLabel* m_noRecent = nullptr;
};

} // namespace stillframe::client::views
