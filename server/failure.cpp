#include "server/failure.hpp"

#include "core/util/json_field.hpp"
#include "server/base/log.hpp"
#include "server/database/database.hpp"

namespace syclcheck {

void answer_failures(const Respond& respond, const std::function<void()>& work) {
  try {
    work();
  } catch (const Refusal& refusal) {
    respond(refusal.response);
  } catch (const DatabaseError& error) {
    log(Level::debug, "a request found the database failing", {{"error", error.what()}});
    respond(problem(503, "the database cannot be used just now: the daemon's log says why"));
  } catch (const FieldError& error) {
    respond(problem(400, error.what(), error.field()));
  } catch (const InputError& error) {
    // What the judge itself refuses is always the size of a command.
    respond(problem(400, error.what(), "argv"));
  } catch (const std::exception& error) {
    log(Level::error, "a request failed", {{"error", error.what()}});
    respond(problem(500, "the daemon failed: its log says why"));
  }
}

}  // namespace syclcheck
