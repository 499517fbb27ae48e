#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace syclcheck {

// A thread that does one thing again and again.
class Periodic {
 public:
  // `step` returns how long to wait before the next. It must not throw.
  explicit Periodic(std::function<std::chrono::milliseconds()> step)
      : m_thread([this, work = std::move(step)](const std::stop_token& stop) {
          while (!stop.stop_requested()) {
            const auto pause = work();
            std::unique_lock lock(m_mutex);
            m_wake.wait_for(lock, stop, pause, [] { return false; });
          }
        }) {}

 private:
  std::mutex m_mutex;
  std::condition_variable_any m_wake;
  std::jthread m_thread;
};

}  // namespace syclcheck
