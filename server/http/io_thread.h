// The one thread that runs Asio. Others hand it an operation and wait, since a route may block for
// minutes, and a context for each connection would take three more descriptors. Any thread.
#pragma once

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <functional>
#include <future>
#include <thread>

namespace stillframe::server::http {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;

class IoThread {
public:
    struct Outcome {
        ErrorCode error;
        std::size_t size = 0;
    };

    // The completion handler of every operation.
    struct Done {
        std::shared_ptr<std::promise<Outcome>> promise;
        void operator()(const ErrorCode& error = {}, std::size_t size = 0) const {
            promise->set_value({error, size});
        }
    };

    ~IoThread() { m_context.stop(); }

    asio::io_context& context() { return m_context; }

    std::future<Outcome> start(std::function<void(const Done&)> operation) {
        Done done{std::make_shared<std::promise<Outcome>>()};
        std::future<Outcome> outcome = done.promise->get_future();
        asio::post(m_context,
                   [operation = std::move(operation), done = std::move(done)] { operation(done); });
        return outcome;
    }

    // For what does not wait.
    void call(const std::function<void()>& action) {
        start([&](const Done& done) {
            action();
            done();
        }).get();
    }

private:
    void run() {
        const auto work = asio::make_work_guard(m_context);
        while (!m_context.stopped()) {
            try {
                m_context.run();
            } catch (const std::exception&) {
                // Out of memory. The broken promise ends that one connection.
            }
        }
    }

    asio::io_context m_context;
    std::jthread m_thread{[this] { run(); }};
};

} // namespace stillframe::server::http
