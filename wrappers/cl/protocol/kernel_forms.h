// The XML and text forms of a simulated kernel (docs/opencl.md). Any thread.
#pragma once

#include "protocol/forms/form.h"
#include "wrappers/cl/protocol/kernel_data.h"

namespace stillframe::protocol {

// Places and work-items mean something only within their dispatch. Reading gives that its number
// of dimensions, and the names of the files that the reply mentions.
void describe(Form form, DispatchInfo& dispatch, KernelStop& stop);
void describe(Form form, DispatchInfo& dispatch, std::vector<BreakPoint>& points);
void describe(Form form, DispatchInfo& dispatch, std::vector<ItemValue>& values);

template <class T>
struct InDispatch {
    DispatchInfo dispatch;
    T value;
};

template <class T>
void describe(Form form, InDispatch<T>& both) {
    describe(form, both.dispatch, both.value);
}

struct KernelCheck {
    DispatchInfo dispatch;
    KernelReport report;
    std::string coverage; // which groups were checked, in words
};

void describe(Form form, DispatchInfo& dispatch);
void describe(Form form, KernelCheck& check);
void describe(Form form, std::vector<Variable>& variables);
// As a KernelCheck.
void write(Element parent, const DispatchInfo& dispatch, const KernelReport& report);
// As a RowPage.
void write(Element parent, const MemoryRows& table, std::uint64_t firstRow);

// Empty if the dispatch has no such file.
std::string fileOf(const DispatchInfo& dispatch, SourceLine place);
// That line, fit to quote. Empty if it is unknown.
std::string sourceAt(const DispatchInfo& dispatch, SourceLine place);
std::string coverageText(const DispatchInfo& dispatch, const KernelReport& report);
// A line for each, with the source that it is about.
std::string obstaclesText(const DispatchInfo& dispatch, const std::vector<Obstacle>& obstacles);
std::string reportText(const DispatchInfo& dispatch, const KernelReport& report);

} // namespace stillframe::protocol
