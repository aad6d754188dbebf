// What Brood adds to Clang's treatment of pipes.
#pragma once

namespace clang {
class Preprocessor;
class Token;
} // namespace clang

namespace brood {

// Clang crashes unless the pipe in a call of a pipe built-in is a bare name. This takes parentheses,
// which macros commonly add, off the name before the parser sees it, and reports any other expression.
class PipeArguments {
public:
    void onToken(clang::Preprocessor &preprocessor, const clang::Token &token);

private:
    bool afterBuiltin = false;
};

} // namespace brood
