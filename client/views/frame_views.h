// The views of a captured frame. Each follows the frame's selected draw, and none knows of another.
// UI thread.
#pragma once

class QWidget;

namespace stillframe::client::models {
class CapturedFrame;
} // namespace stillframe::client::models

namespace stillframe::client::views {

QWidget* newDrawList(models::CapturedFrame& frame);
QWidget* newPictureView(models::CapturedFrame& frame);
QWidget* newFidelityView(models::CapturedFrame& frame);
QWidget* newCounterView(models::CapturedFrame& frame);

} // namespace stillframe::client::views
