#include "block_marks.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/JSON.h>

using namespace clang;

namespace brood {
namespace {

// Clang puts such a variable's value in the block's code.
bool isFolded(const VarDecl &variable, ASTContext &context) {
    return !isa<ParmVarDecl>(variable) && variable.getType().isConstQualified() && variable.hasInit() &&
           (variable.getInit()->isConstantInitializer(context, false) || variable.evaluateValue());
}

llvm::json::Value describe(const VarDecl &variable, ASTContext &context) {
    Qualifiers ignored;
    QualType type = context.getUnqualifiedArrayType(variable.getType(), ignored);
    return llvm::json::Object{
        {"name", variable.getNameAsString()},
        {"type", type.getAsString(context.getPrintingPolicy())},
        {"bytes", context.getTypeSizeInChars(type).getQuantity()},
        {"array", type->isArrayType()},
        {"constant", isFolded(variable, context)},
    };
}

std::string describe(const BlockDecl &block, bool withCaptures, ASTContext &context) {
    llvm::json::Array captures;
    if (withCaptures)
        for (const BlockDecl::Capture &capture : block.captures())
            captures.push_back(describe(*capture.getVariable(), context));
    llvm::json::Object description{{"captures", std::move(captures)}};
    if (PresumedLoc place = context.getSourceManager().getPresumedLoc(block.getCaretLocation()); place.isValid()) {
        description["file"] = std::string(place.getFilename());
        description["line"] = place.getLine();
        description["column"] = place.getColumn();
    }
    std::string text;
    llvm::raw_string_ostream(text) << llvm::json::Value(std::move(description));
    return text;
}

class Marker : public ASTConsumer {
public:
    explicit Marker(CodeGenerator &generator) : generator(generator) {}

    void HandleTranslationUnit(ASTContext &context) override {
        llvm::Module *module = generator.GetModule();
        if (!module)
            return;
        bool hasLines = !module->debug_compile_units().empty();
        for (llvm::Function &function : *module)
            if (auto *block = dyn_cast_or_null<BlockDecl>(generator.GetDeclForMangledName(function.getName())))
                function.addFnAttr("brood-block-source", describe(*block, hasLines, context));
    }

private:
    CodeGenerator &generator;
};

} // namespace

std::unique_ptr<ASTConsumer> markBlocks(CodeGenerator &generator) { return std::make_unique<Marker>(generator); }

} // namespace brood
