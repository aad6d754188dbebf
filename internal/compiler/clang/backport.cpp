#include "backport.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>

using namespace clang;

namespace brood {
namespace {

bool needsBackport(const LangOptions &language) { return language.OpenCLVersion < 200; }

class Declarations : public ExternalSemaSource {
public:
    // The values are those of opencl-c-base.h, with which the built-in library is compiled.
    explicit Declarations(ASTContext &context) : context(context) {
        addEnum("memory_order", {{"relaxed", 0}, {"acquire", 2}, {"release", 3}, {"acq_rel", 4}, {"seq_cst", 5}});
        addEnum("memory_scope", {{"work_item", 0}, {"work_group", 1}, {"device", 2}, {"all_svm_devices", 3},
                                 {"all_devices", 3}, {"sub_group", 4}});
        addAtomics(context.IntTy, {"atomic_int", "atomic_flag"});
        addAtomics(context.UnsignedIntTy, {"atomic_uint"});
        addAtomics(context.LongTy, {"atomic_long", "atomic_intptr_t", "atomic_ptrdiff_t"});
        addAtomics(context.UnsignedLongTy, {"atomic_ulong", "atomic_uintptr_t", "atomic_size_t"});
        addAtomics(context.FloatTy, {"atomic_float"});
        addAtomics(context.DoubleTy, {"atomic_double"});
    }

    bool LookupUnqualified(LookupResult &result, Scope *) override {
        const IdentifierInfo *name = result.getLookupName().getAsIdentifierInfo();
        NamedDecl *found = nullptr;
        if (result.getLookupKind() == Sema::LookupOrdinaryName && !result.isForRedeclaration())
            found = names.lookup(name);
        else if (result.getLookupKind() == Sema::LookupTagName && !needsBackport(context.getLangOpts()))
            found = tags.lookup(name); // for the parameters of a backported function
        if (found)
            result.addDecl(found);
        return found;
    }

private:
    void add(NamedDecl *declaration) { names[declaration->getIdentifier()] = declaration; }

    void addAtomics(QualType value, ArrayRef<const char *> typeNames) {
        for (const char *name : typeNames)
            add(context.buildImplicitTypedef(context.getAtomicType(value), name));
    }

    void addEnum(StringRef name, ArrayRef<std::pair<const char *, unsigned>> constants) {
        EnumDecl *enumeration = EnumDecl::Create(context, context.getTranslationUnitDecl(), {}, {},
                                                 &context.Idents.get(name), nullptr, false, false, false);
        enumeration->startDefinition();
        for (auto [suffix, value] : constants) {
            auto *constant = EnumConstantDecl::Create(context, enumeration, {}, &context.Idents.get((name + "_" + suffix).str()),
                                                      context.IntTy, nullptr, context.MakeIntValue(value, context.IntTy));
            enumeration->addHiddenDecl(constant);
            add(constant);
        }
        enumeration->completeDefinition(context.UnsignedIntTy, context.UnsignedIntTy, /*NumPositiveBits=*/3, 0);
        tags[enumeration->getIdentifier()] = enumeration;
        add(context.buildImplicitTypedef(context.getCanonicalTagType(enumeration), name));
    }

    ASTContext &context;
    llvm::DenseMap<const IdentifierInfo *, NamedDecl *> names, tags;
};

// Keeps Clang from calling an extension unsupported when its macro is defined.
class Pragmas : public PPCallbacks {
public:
    explicit Pragmas(DiagnosticsEngine &diagnostics) : diagnostics(diagnostics) {}

    void PragmaOpenCLExtension(SourceLocation at, const IdentifierInfo *name, SourceLocation after, unsigned) override {
        if (!name->hasMacroDefinition())
            return;
        diagnostics.pushMappings(at);
        diagnostics.setSeverity(diag::warn_pragma_unsupported_extension, diag::Severity::Ignored, at);
        diagnostics.popMappings(after);
    }

private:
    DiagnosticsEngine &diagnostics;
};

class Backporter : public SemaConsumer {
public:
    void InitializeSema(Sema &sema) override {
        if (!needsBackport(sema.getLangOpts()))
            return;
        sema.addExternalSource(llvm::makeIntrusiveRefCnt<Declarations>(sema.Context));
        sema.PP.addPPCallbacks(std::make_unique<Pragmas>(sema.Diags));
    }
};

} // namespace

std::unique_ptr<ASTConsumer> backportExtensions() { return std::make_unique<Backporter>(); }

bool isBackportedFunction(const Sema &sema, const IdentifierInfo &name) {
    return needsBackport(sema.getLangOpts()) && (name.getName().starts_with("atomic_") || name.getName().contains("sub_group"));
}

void lookUpBackportedFunction(Sema &sema, LookupResult &result) {
    auto &language = const_cast<LangOptions &>(sema.getLangOpts());
    unsigned version = language.OpenCLVersion;
    language.OpenCLVersion = 300;
    sema.LookupBuiltin(result);
    language.OpenCLVersion = version;
}

} // namespace brood
