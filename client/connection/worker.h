// Runs work on the thread pool and hands the result to the UI thread, which owns it. One job runs
// at a time and only the newest waits, so results come in order and build no backlog.
#pragma once

#include <QObject>
#include <functional>
#include <memory>

namespace stillframe::client::connection {

class Worker : public QObject {
public:
    using Delivery = std::function<void()>;
    using Job = std::function<Delivery()>;

    using QObject::QObject;

    // `work` must own what it reads, as it may outlive the worker.
    template <typename Work, typename Done>
    void run(const Work& work, const Done& done) {
        submit([work = work, done = done] { return deliver(work(), done); });
    }

    template <typename Value, typename Done>
    static Delivery deliver(Value value, const Done& done) {
        return [done, held = std::make_shared<Value>(std::move(value))] { done(std::move(*held)); };
    }

    void submit(Job job);
    void cancel(); // no earlier result is delivered after this
    bool busy() const { return m_running != nullptr; }

private:
    QObject* m_running = nullptr;
    Job m_waiting;
};

} // namespace stillframe::client::connection
