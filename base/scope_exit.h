// Runs some work when its scope ends. Any thread.
#pragma once

#include <utility>

namespace stillframe::base {

template <class Work>
class ScopeExit {
public:
    explicit ScopeExit(Work work) : m_work(std::move(work)) {}
    ~ScopeExit() { m_work(); }
    ScopeExit(const ScopeExit&) = delete;
    ScopeExit& operator=(const ScopeExit&) = delete;

private:
    Work m_work;
};

} // namespace stillframe::base
