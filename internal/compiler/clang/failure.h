// Says where in the source Clang failed through a fault of its own.
#pragma once

#include <string>

namespace llvm {
class Module;
class StringRef;
} // namespace llvm

namespace brood {

// Returns the log for a module that does not verify. Its places are exact if it has line tables.
std::string describeInvalidCode(const llvm::Module &module, llvm::StringRef source);

// From now on, a crash in Clang first writes to standard error what Clang was working on.
void locateCrashes();

} // namespace brood
