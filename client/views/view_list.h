// Every dockable view. To add one, write a file in docks/, and name it in view_list.cpp. UI thread.
#pragma once

#include "client/views/view.h"

#include <span>

namespace stillframe::client::views {

struct ViewEntry {
    // Those of one place share a pane, as tabs. A layout arranges the panes.
    enum class Place { List, Picture, Inspector, Pixel, Context };
    const char* name; // of its dock, under which the layout is remembered
    const char* title;
    Place place;
    const char* route; // it is offered only if the process's command tree has this
    View* (*make)(models::Session&);
    bool openByDefault = true; // or else when another view or the menu leads to it
};

std::span<const ViewEntry> viewList();

} // namespace stillframe::client::views
