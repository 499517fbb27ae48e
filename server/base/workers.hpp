#pragma once

#include <functional>
#include <memory>

namespace boost::asio {
class thread_pool;
}

namespace syclcheck {

// A fixed number of threads that take work in turn.
class Workers {
 public:
  explicit Workers(size_t count);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  // `work` must not throw.
  void post(std::function<void()> work);
  // Waits for the work that has begun, and begins no more.
  void stop();

 private:
  std::unique_ptr<boost::asio::thread_pool> m_pool;
};

}  // namespace syclcheck
