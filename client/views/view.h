// What every dockable view has: controls above its content, requests that end with the capture, and
// a notice while it has nothing to show. It asks the server only while it is in sight. UI thread.
#pragma once

#include "client/models/session.h"
#include "client/views/widgets/controls.h"
#include "client/views/widgets/pane.h"

#include <QEvent>

namespace stillframe::client::views {

class View : public QWidget {
    Q_OBJECT

public:
    // What makes it refresh. Each includes those before it; the last two need an open capture.
    enum class Follows { Process, Capture, Draw };

    void setInSight(bool inSight);
    QString caption() const;
    virtual QString curl() const; // its newest requests; empty if it has made none

signals:
    void raiseRequested();
    void captionChanged();
    void countChanged(int count); // of what deserves a look, for its title

protected:
    View(models::Session& session, Follows follows);

    virtual void refresh() = 0;
    virtual void forget() {} // the capture has closed, or given way to another
    void invalidate();       // refreshes now, or on coming into sight
    void followState();      // refreshes too when the program pauses, resumes or ends
    void raiseAtAlarm(protocol::Alarm alarm); // for whoever has waited for such a frame
    bool inSight() const { return m_inSight; }

    void addControls(const QList<QWidget*>& controls);
    void setContent(QWidget* content) { m_pane->setContent(content); }
    void showContent(const QString& subject); // which says what the content is of
    void showNotice(const models::Problem& notice);
    virtual models::Problem capturePrompt() const;
    bool needsCapture(); // says how to get one, unless there is one

    // The path of a route, at the selected draw.
    QString atDraw(const QString& route) const;
    connection::RequestLane& newLane();

    // On the view's first lane. A failure takes the content's place.
    template <typename Decode, typename Done>
    void fetch(const connection::Request& request, const Decode& decode, const Done& done) {
        if (!m_pane->showsContent())
            showNotice({request.activity + "…"});
        m_lanes.front()->get(request, decode, done, showFailure());
    }
    connection::RequestLane& lane() { return *m_lanes.front(); }

    models::Session& session;
    models::CapturedFrame& frame;

private:
    void changeEvent(QEvent* event) override;
    void catchUp();
    connection::RequestLane::Failed showFailure();

    Follows m_follows;
    models::Session::State m_state = models::Session::State::Idle;
    bool m_inSight = false;
    bool m_stale = true;
    QString m_subject;
    std::vector<connection::RequestLane*> m_lanes;
    ControlBar* m_controls = new ControlBar;
    Pane* m_pane = new Pane;
};

} // namespace stillframe::client::views
