package llvm

// #include <llvm-c/Core.h>
import "C"

import "unsafe"

// Attributes is the set of attributes at one place of a function or a call.
type Attributes struct {
	owner Value
	index C.LLVMAttributeIndex
}

// Attributes returns those of a function or call as a whole.
func (v Value) Attributes() Attributes { return Attributes{v, ^C.LLVMAttributeIndex(0)} }

// ParameterAttributes returns those of one parameter of a function or call.
func (v Value) ParameterAttributes(index int) Attributes {
	return Attributes{v, C.LLVMAttributeIndex(index + 1)}
}

// NullIsValid is the attribute of a function in which null is an address like any other.
const NullIsValid = "null_pointer_is_valid"

func attributeKind(name string) C.uint { return C.LLVMGetEnumAttributeKindForName(view(name)) }

func (a Attributes) add(attribute C.LLVMAttributeRef) {
	if a.owner.IsFunction() {
		C.LLVMAddAttributeAtIndex(a.owner.ref, a.index, attribute)
	} else {
		C.LLVMAddCallSiteAttribute(a.owner.ref, a.index, attribute)
	}
}

func (a Attributes) find(name string) C.LLVMAttributeRef {
	if a.owner.IsFunction() {
		return C.LLVMGetEnumAttributeAtIndex(a.owner.ref, a.index, attributeKind(name))
	}
	return C.LLVMGetCallSiteEnumAttribute(a.owner.ref, a.index, attributeKind(name))
}

// Add adds built-in attributes that have no value.
func (a Attributes) Add(names ...string) {
	for _, name := range names {
		a.SetInt(name, 0)
	}
}

// SetInt adds a built-in attribute with a number, such as align.
func (a Attributes) SetInt(name string, value int64) {
	a.add(C.LLVMCreateEnumAttribute(a.owner.Type().Context().ref, attributeKind(name), C.uint64_t(value)))
}

// SetRange promises that an integer lies in [low, high).
func (a Attributes) SetRange(bits int, low, high uint64) {
	a.add(C.LLVMCreateConstantRangeAttribute(a.owner.Type().Context().ref, attributeKind("range"), C.uint(bits),
		(*C.uint64_t)(&low), (*C.uint64_t)(&high)))
}

// Remove drops built-in attributes.
func (a Attributes) Remove(names ...string) {
	for _, name := range names {
		if a.owner.IsFunction() {
			C.LLVMRemoveEnumAttributeAtIndex(a.owner.ref, a.index, attributeKind(name))
		} else {
			C.LLVMRemoveCallSiteEnumAttribute(a.owner.ref, a.index, attributeKind(name))
		}
	}
}

// Has reports whether a built-in attribute is there.
func (a Attributes) Has(name string) bool { return a.find(name) != nil }

// Int returns the number of a built-in attribute, or 0 without it.
func (a Attributes) Int(name string) int64 {
	if attribute := a.find(name); attribute != nil {
		return int64(C.LLVMGetEnumAttributeValue(attribute))
	}
	return 0
}

// Type returns the type of a built-in attribute such as byval, or null without it.
func (a Attributes) Type(name string) Type {
	if attribute := a.find(name); attribute != nil {
		return Type{C.LLVMGetTypeAttributeValue(attribute)}
	}
	return Type{}
}

// SetText adds a string attribute.
func (a Attributes) SetText(key, text string) {
	keyData, keySize := view(key)
	textData, textSize := view(text)
	a.add(C.LLVMCreateStringAttribute(a.owner.Type().Context().ref, keyData, C.uint(keySize), textData, C.uint(textSize)))
}

// Text returns a string attribute of a function.
func (a Attributes) Text(key string) (text string, ok bool) {
	keyData, keySize := view(key)
	attribute := C.LLVMGetStringAttributeAtIndex(a.owner.ref, a.index, keyData, C.uint(keySize))
	if attribute == nil {
		return "", false
	}
	var size C.uint
	data := C.LLVMGetStringAttributeValue(attribute, &size)
	return C.GoStringN(data, C.int(size)), true
}

func (a Attributes) all() []C.LLVMAttributeRef {
	attributes := make([]C.LLVMAttributeRef, C.LLVMGetAttributeCountAtIndex(a.owner.ref, a.index))
	C.LLVMGetAttributesAtIndex(a.owner.ref, a.index, unsafe.SliceData(attributes))
	return attributes
}

// Copy adds all attributes from a place of a function.
func (a Attributes) Copy(from Attributes) {
	for _, attribute := range from.all() {
		a.add(attribute)
	}
}

// CopyTexts adds the string attributes, such as the target's features, from a place of a function.
func (a Attributes) CopyTexts(from Attributes) {
	for _, attribute := range from.all() {
		if C.LLVMIsStringAttribute(attribute) != 0 {
			a.add(attribute)
		}
	}
}

// SetType adds a built-in attribute with a type, such as byval.
func (a Attributes) SetType(name string, t Type) {
	a.add(C.LLVMCreateTypeAttribute(t.Context().ref, attributeKind(name), t.ref))
}

// RemoveTexts drops string attributes from a function.
func (a Attributes) RemoveTexts(keys ...string) {
	for _, key := range keys {
		data, size := view(key)
		C.LLVMRemoveStringAttributeAtIndex(a.owner.ref, a.index, data, C.uint(size))
	}
}
