// The replies about a reduction and an export (docs/reporting.md). Any thread.
#pragma once

#include "protocol/forms/form.h"

namespace stillframe::protocol {

struct Reduction {
    std::string summary;
    std::string warning; // empty if the search came to its end
};

struct ExportListing {
    std::vector<std::string> files;
    std::vector<std::string> omissions;
};

inline void describe(Form form, Reduction& reduction) {
    form.element("Summary", reduction.summary);
    form.childIf(!reduction.warning.empty(), "Warning").text(reduction.warning);
}

inline void describe(Form form, ExportListing& listing) {
    form.elements("File", listing.files).elements("NotExported", listing.omissions);
}

} // namespace stillframe::protocol
