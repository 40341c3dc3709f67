// How one value of a pipeline looks and answers, in a tree or in a table. UI thread.
#pragma once

#include "client/models/pipeline_facts.h"
#include "client/models/session.h"

#include <QColor>
#include <QFont>
#include <QWidget>

namespace stillframe::client::views {

struct ValueCell {
    ValueCell() = default;
    ValueCell(models::Session& session, int draw, const protocol::Stage& stage,
              const protocol::Property& property);

    // Shows a resource, or asks for another value to try.
    void activate(QWidget& parent, models::Session& session) const;

    int draw = 0;
    QString name;
    QString value;
    QString text;    // the value, or a resource's label
    QString note;    // what is wrong with it, what it was, or its type
    QString toolTip; // markup
    QString setter;  // empty if it cannot be tried
    bool isResource = false;
    bool isFaulted = false;
    QVariant background;
    QVariant foreground;
};

} // namespace stillframe::client::views
