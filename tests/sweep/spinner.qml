// A Qt Quick scene for the sweep: a render thread, a glyph atlas, stencil clipping and a layer.
import QtQuick
import QtQuick.Window

Window {
    width: 320; height: 240; visible: true; color: "#203040"

    Rectangle {
        anchors.centerIn: parent; width: 180; height: 120; radius: 16; clip: true
        gradient: Gradient {
            GradientStop { position: 0; color: "orange" }
            GradientStop { position: 1; color: "purple" }
        }
        NumberAnimation on rotation { to: 360; duration: 4000; loops: Animation.Infinite }

        Text {
            anchors.centerIn: parent; font.pixelSize: 48; layer.enabled: true; opacity: 0.8
            text: Math.round(parent.rotation) + " degrees"
        }
    }
}
