// The page that is shown while there is no server: launch, open or connect. UI thread.
#pragma once

class QWidget;

namespace stillframe::client::models {
class Session;
} // namespace stillframe::client::models

namespace stillframe::client::views {

QWidget* newStartPage(models::Session& session);

} // namespace stillframe::client::views
