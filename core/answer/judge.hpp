#pragma once

#include "core/judge/verdict.hpp"
#include "core/judge/world.hpp"

// The judge is a pure function of facts and knowledge: nothing here touches the machine.
namespace syclcheck {

// Building needs every job.
Verdict judge(const World& world, const std::vector<Job>& jobs);

// Tries every compiler with every toolkit. The result is that of the best pair for each kind of device.
Verdict judge_machine(const World& world);

// Whether a built program will run. For another machine, `program` has no facts load.*, and versions stand in for them.
Verdict judge_program(const World& world, Program program);

}  // namespace syclcheck
