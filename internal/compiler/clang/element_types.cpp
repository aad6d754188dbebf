#include "element_types.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/JSON.h>

using namespace clang;

namespace brood {
namespace {

// Lists each type once, after those that it is made of.
class TypeList {
public:
    explicit TypeList(ASTContext &context) : context(context) {}

    size_t add(QualType type) {
        const Type *canonical = type->getCanonicalTypeUnqualified().getTypePtr();
        if (auto known = indices.find(canonical); known != indices.end())
            return known->second;
        if (auto *atomic = type->getAs<AtomicType>())
            return add(atomic->getValueType());
        llvm::json::Object description = describe(type);
        description["size"] = sizeOf(type);
        types.push_back(std::move(description));
        return indices[canonical] = types.size() - 1;
    }

    std::string text() && {
        std::string text;
        llvm::raw_string_ostream(text) << llvm::json::Value(std::move(types));
        return text;
    }

private:
    int64_t sizeOf(QualType type) { return context.getTypeSizeInChars(type).getQuantity(); }

    llvm::json::Object describe(QualType type) {
        if (const RecordDecl *record = type->getAsRecordDecl())
            return describeRecord(*record->getDefinition());
        if (const ArrayType *array = context.getAsArrayType(type))
            return describeArray(array->getElementType());
        auto *vector = type->getAs<VectorType>();
        if (!vector)
            return type->isScalarType() ? number(scalarName(type)) : describeArray(context.UnsignedCharTy);
        if (!llvm::is_contained({2u, 3u, 4u, 8u, 16u}, vector->getNumElements()))
            return describeArray(vector->getElementType());
        return number(scalarName(vector->getElementType()) + std::to_string(vector->getNumElements()));
    }

    static llvm::json::Object number(std::string name) { return llvm::json::Object{{"kind", "number"}, {"name", std::move(name)}}; }

    // A bool, an enum or a pointer is the integer that it is stored as.
    std::string scalarName(QualType type) {
        int64_t size = sizeOf(type);
        if (type->isRealFloatingType())
            return size == 2 ? "half" : size == 4 ? "float" : size == 8 ? "double" : "";
        if (size > 8)
            return "";
        return std::string(type->isSignedIntegerOrEnumerationType() ? "" : "u") +
               (size == 1 ? "char" : size == 2 ? "short" : size == 4 ? "int" : "long");
    }

    llvm::json::Object describeArray(QualType element) {
        return llvm::json::Object{{"kind", "array"}, {"fields", llvm::json::Array{llvm::json::Object{{"type", add(element)}}}}};
    }

    llvm::json::Object describeRecord(const RecordDecl &record) {
        llvm::json::Array fields;
        for (const FieldDecl *field : record.fields())
            if (!field->isBitField() && !field->getType()->isIncompleteType() && sizeOf(field->getType()) > 0)
                fields.push_back(llvm::json::Object{{"name", field->getNameAsString()},
                                                    {"offset", context.getFieldOffset(field) / 8},
                                                    {"type", add(field->getType())}});
        const NamedDecl *named = record.getTypedefNameForAnonDecl();
        return llvm::json::Object{{"kind", record.isUnion() ? "union" : "struct"},
                                  {"name", (named ? named : &record)->getNameAsString()},
                                  {"fields", std::move(fields)}};
    }

    ASTContext &context;
    llvm::json::Array types;
    llvm::DenseMap<const Type *, size_t> indices;
};

QualType elementOf(QualType parameter) {
    if (auto *pipe = parameter->getAs<PipeType>())
        return pipe->getElementType();
    return parameter->isPointerType() ? parameter->getPointeeType() : parameter;
}

// The keyword of a scalar says it all, and void and handles have no layout.
bool needsDescription(QualType element, ASTContext &context) {
    if (element->isIncompleteType() || element->isOpenCLSpecificType() || context.getTypeSize(element) == 0)
        return false;
    return !isa<BuiltinType>(element.getTypePtr());
}

class Marker : public ASTConsumer {
public:
    explicit Marker(CodeGenerator &generator) : generator(generator) {}

    void HandleTranslationUnit(ASTContext &context) override {
        llvm::Module *module = generator.GetModule();
        if (!module || context.getDiagnostics().hasErrorOccurred())
            return;
        for (llvm::Function &function : *module) {
            auto *kernel = dyn_cast_or_null<FunctionDecl>(generator.GetDeclForMangledName(function.getName()));
            if (kernel && kernel->hasAttr<DeviceKernelAttr>() && kernel->isDefined() && kernel->getNumParams() == function.arg_size())
                mark(function, *kernel->getDefinition(), context);
        }
    }

private:
    static void mark(llvm::Function &function, const FunctionDecl &kernel, ASTContext &context) {
        for (unsigned i = 0; i < kernel.getNumParams(); i++) {
            QualType element = elementOf(kernel.getParamDecl(i)->getType());
            if (!needsDescription(element, context))
                continue;
            TypeList types(context);
            types.add(element);
            function.addParamAttr(i, llvm::Attribute::get(function.getContext(), "brood-element", std::move(types).text()));
        }
    }

    CodeGenerator &generator;
};

} // namespace

std::unique_ptr<ASTConsumer> markElementTypes(CodeGenerator &generator) { return std::make_unique<Marker>(generator); }

} // namespace brood
