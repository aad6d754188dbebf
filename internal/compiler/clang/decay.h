#pragma once

#include <clang/Basic/SourceLocation.h>

#include <map>

namespace clang {
class Diagnostic;
class Preprocessor;
class Token;
} // namespace clang

namespace brood {

// Lets an array stand for a pointer in a call of enqueue_kernel, a pipe function or to_global and its kin.
//
// Clang checks their arguments by hand and forgets that arrays decay. Its error says which argument
// it refused, and the next parse puts `&*` before that.
class ArrayArguments {
public:
    void startParse() { foundMore = false; }
    void onToken(clang::Preprocessor &preprocessor, const clang::Token &token);
    void observe(const clang::Diagnostic &diagnostic);
    bool needAnotherParse() const { return foundMore; }

private:
    // By an argument's first token. It is false for one that turned out to be no array.
    std::map<clang::SourceLocation, bool> decays;
    bool foundMore = false;
};

} // namespace brood
