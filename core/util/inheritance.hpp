#pragma once

namespace syclcheck {

// Puts right what a caller may have left this process: closed standard streams, an ignored SIGCHLD, and death at the
// limit of a file's size. To be called before a file is kept open, a thread made or a child started.
void repair_inheritance();

}  // namespace syclcheck
