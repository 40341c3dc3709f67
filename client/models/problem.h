// Something that went wrong, and a way on. A plain value.
#pragma once

#include <QString>
#include <functional>

namespace stillframe::client::models {

struct Problem {
    QString message;
    QString remedy; // the label of a button; empty if the message says it all
    std::function<void()> apply;
};

} // namespace stillframe::client::models
