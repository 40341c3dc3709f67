// Why a picture is as it is: pixels, their history, and advice. Any thread.
#pragma once

#include <QByteArray>
#include <QString>
#include <QStringList>
#include <vector>

namespace stillframe::client::connection {

// As the server wrote them, so that no digit is lost or invented. What a target lacks is empty.
struct PixelValue {
    QStringList colour;
    QString depth;
    QString stencil;
};

struct Fragment {
    QString result;
    QString primitive;
    QString face;
    PixelValue output;
};

struct PixelEvent {
    int draw = 0;
    QString call;
    QString result;
    PixelValue before;
    PixelValue output;
    PixelValue after;
    std::vector<Fragment> fragments;
    QStringList warnings;
    QString when; // before or after, for a call between draws
    PixelValue secondOutput;
};

struct PixelHistory {
    QString target;
    std::vector<PixelEvent> events;
};

struct Finding {
    int draw = 0;
    QString severity; // error, warning, note, or driver for a message of the driver's
    QString text;
    int group = 0; // the same for findings that are alike; 0 for none
};

PixelValue readPixel(const QByteArray& xml); // or the first of some texels
PixelHistory readPixelHistory(const QByteArray& xml);
std::vector<Finding> readAdvice(const QByteArray& xml);
std::vector<Finding> readDriverMessages(const QByteArray& xml);
QStringList readCallStack(const QByteArray& xml);

} // namespace stillframe::client::connection
