// Compiles db/ into the SQLite image that the build embeds. Usage: compile-knowledge FOLDER OUTPUT
#include <cstdio>

#include "core/knowledge/database.hpp"
#include "core/knowledge/folder.hpp"
#include "core/util/file_descriptor.hpp"

int main(int argc, char** argv) try {
  using namespace syclcheck;
  if (argc != 3) throw std::runtime_error("usage: compile-knowledge FOLDER OUTPUT");
  Machine machine({});
  if (!replace_file(argv[2], write_database(read_whole_knowledge(machine, argv[1])), 0644))
    throw std::runtime_error(std::string("cannot write ") + argv[2]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
