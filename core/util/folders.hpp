#pragma once

#include "core/util/strings.hpp"

namespace syclcheck {

// The folder that `own_variable` names, or else `name` among the user's data of this program; empty without a home.
std::string data_folder(const Environment& environment, const char* own_variable, const std::string& name);

// Why a program that failed with this output may have been unable to write into `folder`; empty if nothing suggests it.
std::string lack_of_room(const std::string& folder, std::string_view output);

}  // namespace syclcheck
