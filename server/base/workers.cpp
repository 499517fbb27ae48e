#include "server/base/workers.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

namespace syclcheck {

Workers::Workers(size_t count) : m_pool(std::make_unique<boost::asio::thread_pool>(count)) {}

Workers::~Workers() = default;

void Workers::post(std::function<void()> work) { boost::asio::post(*m_pool, std::move(work)); }

void Workers::stop() {
  m_pool->stop();
  m_pool->join();
}

}  // namespace syclcheck
