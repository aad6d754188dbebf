#include "failure.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/raw_ostream.h>

#include <csignal>
#include <mutex>

using namespace llvm;

namespace brood {
namespace {

// Finds the first instruction that the verifier quotes. Metadata is left out, as its numbers vary.
const DILocation *placeOfQuoted(const Function &function, StringRef complaint) {
    ModuleSlotTracker slots(function.getParent());
    for (const Instruction &instruction : instructions(function)) {
        std::string text;
        raw_string_ostream stream(text);
        instruction.print(stream, slots);
        const DILocation *place = instruction.getDebugLoc();
        if (place && place->getLine() != 0 && complaint.contains(StringRef(text).split(", !").first))
            return place;
    }
    return nullptr;
}

std::string describe(StringRef file, unsigned line, const Twine &subject, StringRef complaint) {
    return formatv("{0}:{1}: error: Clang made invalid code of {2} ({3}); write it another way, and please report it to Brood\n",
                   file, line, subject.str(), complaint.split('\n').first);
}

struct sigaction outerActions[NSIG];

// Clang keeps a stack of notes on its work for each thread. Outside of Clang it is empty.
void onCrash(int number, siginfo_t *details, void *context) {
    constexpr int maxNotes = 3;
    auto *note = static_cast<const PrettyStackTraceEntry *>(SavePrettyStackState());
    for (int count = 0; note && count < maxNotes; count++, note = note->getNextEntry())
        note->print(errs());
    outerActions[number].sa_sigaction(number, details, context);
}

void watchSignals() {
    struct sigaction action = {};
    action.sa_sigaction = onCrash;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    sigfillset(&action.sa_mask);
    for (int number : {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGABRT})
        if (sigaction(number, nullptr, &outerActions[number]) == 0 && (outerActions[number].sa_flags & SA_SIGINFO))
            sigaction(number, &action, nullptr);
}

} // namespace

std::string describeInvalidCode(const Module &module, StringRef source) {
    std::string complaint;
    raw_string_ostream stream(complaint);
    for (const Function &function : module) {
        const DISubprogram *start = function.getSubprogram();
        if (!start || !verifyFunction(function, &stream))
            continue;
        StringRef name = start->getName();
        name.consume_front("__clang_ocl_kern_imp_");
        const DILocation *place = placeOfQuoted(function, complaint);
        return describe(place ? place->getFilename() : start->getFilename(), place ? place->getLine() : start->getLine(),
                        "'" + name + "'", complaint);
    }
    verifyModule(module, &stream);
    return describe(source, 1, "the program's declarations", complaint);
}

void locateCrashes() {
    static std::once_flag once;
    std::call_once(once, watchSignals);
}

} // namespace brood
