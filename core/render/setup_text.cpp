#include "core/render/setup_text.hpp"

#include <nlohmann/json.hpp>

#include "core/fix/cmake_form.hpp"
#include "core/render/fix_text.hpp"
#include "core/render/json.hpp"
#include "core/util/shell.hpp"

namespace syclcheck {
namespace {

using Variables = std::vector<std::pair<std::string, std::string>>;

Variables cmake_variables(const Setup& setup) {
  Variables variables{{"CMAKE_CXX_COMPILER", setup.fix.command.program}};
  if (!setup.c_compiler.empty()) variables.emplace_back("CMAKE_C_COMPILER", setup.c_compiler);
  if (!setup.build_flags.empty()) variables.emplace_back("CMAKE_CXX_FLAGS", build_tool_flags(setup.build_flags));
  for (const auto& one : setup.switches)
    variables.emplace_back(one.substr(0, one.find('=')), one.substr(one.find('=') + 1));
  return variables;
}

std::string cmake_options(const Setup& setup) {
  Strings options;
  for (const auto& [name, value] : cmake_variables(setup)) options.push_back("-D" + name + "=" + value);
  return quote_words(options);
}

std::string summary_of(const Setup& setup) { return setup.label + " for " + join(setup.devices, ", "); }

std::string heading_of(const Setup& setup) {
  std::string text = "# " + printable(summary_of(setup)) + ", from `syclcheck configure`.\n";
  for (const auto& need : setup.fix.needs) text += "# " + printable(need) + "\n";
  return text;
}

std::string shell_script(const Setup& setup) {
  const std::string compiler = quote_word(setup.fix.command.program);
  std::string text = heading_of(setup) + "export CXX=" + compiler + "\n";
  if (!setup.c_compiler.empty()) text += "export CC=" + quote_word(setup.c_compiler) + "\n";
  text += "export CXXFLAGS=" + quote_word(build_tool_flags(setup.build_flags)) + "\n";
  if (!setup.library_folder.empty())
    text += "export LD_LIBRARY_PATH=" + quote_word(setup.library_folder) + "${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\n";
  text += "sycl_cxx() { " + compiler + " " + quote_words(setup.flags) + " \"$@\"; }\n";
  if (!setup.switches.empty()) text += "sycl_cmake() { cmake " + cmake_options(setup) + " \"$@\"; }\n";
  return text;
}

std::string cmake_string(std::string text) {
  for (const char* special : {"\\", "\"", "$"}) text = replace_all(text, special, std::string("\\") + special);
  return "\"" + text + "\"";
}

// With Makefiles, CMake links without make, which would have undoubled each $.
bool has_dollar(const Setup& setup) { return contains(join(setup.build_flags, ""), "$"); }

std::string toolchain_file(const Setup& setup) {
  std::string text = heading_of(setup);
  for (const auto& [name, value] : cmake_variables(setup)) {
    // The initial flags are added to the user's own.
    const std::string variable = name == "CMAKE_CXX_FLAGS" ? name + "_INIT" : name;
    text += "set(" + variable + " " + cmake_string(value) + (name.starts_with("CMAKE_") ? "" : " CACHE STRING \"\"") +
            ")\n";
  }
  if (!has_dollar(setup)) return text;
  Strings paths = setup.build_flags;
  std::erase_if(paths, [](const std::string& flag) { return !contains(flag, "$"); });
  text += "if(CMAKE_GENERATOR MATCHES Makefiles)\n";
  for (const std::string kind : {"EXE", "SHARED", "MODULE"})
    text += "  set(CMAKE_" + kind + "_LINKER_FLAGS_INIT " + cmake_string(quote_words(paths)) + ")\n";
  return text + "endif()\n";
}

std::string preset_file(const Setup& setup) {
  const auto literal = [](const std::string& text) { return replace_all(text, "$", "${dollar}"); };
  Json preset = {{"name", "sycl"}, {"displayName", summary_of(setup)}, {"binaryDir", "${sourceDir}/build-sycl"}};
  if (has_dollar(setup)) preset["generator"] = "Ninja";
  if (!setup.fix.needs.empty()) preset["description"] = join(setup.fix.needs, " ");
  for (const auto& [name, value] : cmake_variables(setup)) preset["cacheVariables"][name] = literal(value);
  const Json build = {{"name", "sycl"}, {"configurePreset", "sycl"}};
  return dump_json(
             {{"version", 3}, {"configurePresets", Json::array({preset})}, {"buildPresets", Json::array({build})}}) +
         "\n";
}

Json setup_to_json(const Setup& setup) {
  Json document = {{"schema_version", 1}, {"devices", setup.devices}, {"conflict", setup.conflict}};
  if (!setup.conflict.empty()) return document;
  document.update({{"compiler", setup.label}, {"program", setup.fix.command.program}, {"flags", setup.flags}});
  for (const auto& [name, value] : cmake_variables(setup)) document["cmake"][name] = value;
  const Json fix = fix_to_json(setup.fix);
  for (const char* field : {"needs", "gives_up", "modules", "build", "run", "findings"}) document[field] = fix[field];
  return document;
}

std::string setup_page(const Setup& setup, bool colour) {
  Page page(colour);
  if (!setup.conflict.empty()) {
    page.line({{"No toolchain serves " + join(setup.devices, ", ") + ".", Style::bold}});
    write_conflict(setup.conflict, page);
    return page.text();
  }
  page.line({{summary_of(setup), Style::green}});
  Rows rows;
  for (const auto& [label, text] : remarks_on(setup.fix)) {
    if (!one_of(label, {"change", "cmake"})) rows.push_back({{label + ":", Style::yellow}, {text}});
  }
  rows.push_back({{"command:", Style::dim}, {typed_command(setup.fix)}});
  rows.push_back({{"cmake:", Style::dim}, {cmake_options(setup)}});
  if (!setup.library_folder.empty())
    rows.push_back({{"to run:", Style::dim}, {"put " + setup.library_folder + " on LD_LIBRARY_PATH"}});
  page.table(rows);
  return page.text();
}

}  // namespace

Strings setup_forms() { return {"flags", "shell", "toolchain", "preset"}; }

std::string render_setup(const Setup& setup, const std::string& form, bool colour) {
  if (form == "flags") return quote_word(setup.fix.command.program) + " " + quote_words(setup.flags) + "\n";
  if (form == "shell") return shell_script(setup);
  if (form == "toolchain") return toolchain_file(setup);
  if (form == "preset") return preset_file(setup);
  return form == "json" ? dump_json(setup_to_json(setup)) + "\n" : setup_page(setup, colour);
}

}  // namespace syclcheck
