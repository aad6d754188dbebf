package brood

import (
	"fmt"
	"math/bits"
	"reflect"
	"unsafe"

	"brood/internal/command/array"
	"brood/internal/contract/program"
)

// elementType is the Go type of a value, or of the elements of a buffer, pipe or local array.
type elementType struct{ reflect.Type }

func elementOf[T any]() elementType { return elementType{reflect.TypeFor[T]()} }

func (e elementType) size() uint64 { return uint64(e.Size()) }

// times returns the size in bytes of count elements, if a device can hold such.
func (e elementType) times(count int) (uint64, error) {
	if !isPlain(e.Type) || e.size() == 0 {
		return 0, fmt.Errorf("a device cannot hold a %v; use numbers of fixed size, such as int32 or float32, or arrays or structs of them", e.Type)
	}
	overflow, size := bits.Mul64(e.size(), uint64(count))
	if count < 1 || overflow != 0 {
		return 0, fmt.Errorf("there cannot be %d elements of %v", count, e.Type)
	}
	return size, nil
}

// isPlain reports whether a type has no pointers, and any bytes are a value of it.
func isPlain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return isPlain(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if !isPlain(t.Field(i).Type) {
				return false
			}
		}
		return true
	default:
		_, isNumber := scalarNames[t.Kind()]
		return isNumber
	}
}

// scalarNames gives the OpenCL C type that a Go number is made of.
var scalarNames = map[reflect.Kind]string{
	reflect.Int8: "char", reflect.Int16: "short", reflect.Int32: "int", reflect.Int64: "long",
	reflect.Uint8: "uchar", reflect.Uint16: "ushort", reflect.Uint32: "uint", reflect.Uint64: "ulong",
	reflect.Float32: "float", reflect.Float64: "double", reflect.Complex64: "float", reflect.Complex128: "double",
}

// innermost is what an array of arrays is made of.
func (e elementType) innermost() reflect.Type {
	t := e.Type
	for t.Kind() == reflect.Array {
		t = t.Elem()
	}
	return t
}

// suits refuses elements, of which there are some bytes in all, that a kernel would take for others.
func (e elementType) suits(parameter *program.Parameter, bytes uint64) error {
	declared, isKnown := array.ElementOf(parameter)
	_, isBuiltIn := array.DeclaredElement(parameter.TypeName)
	inner := e.innermost()
	number, isNumber := array.ElementNamed(scalarNames[inner.Kind()])
	switch {
	case !isKnown:
		return nil
	case !isNumber || declared.Scalar.IsRecord():
		// Plain numbers may spell out one struct after another.
		spellsOut := isNumber && inner == e.Type && bytes%declared.Size() == 0 && declared.IsMadeOf(number.Scalar)
		if spellsOut || e.size() == declared.Size() || !isNumber && e.isRunOf(declared, bytes) {
			return nil
		}
		return fmt.Errorf("the kernel's %v takes %d bytes%s, but %v takes %d", declared, declared.Size(), declared.Scalar.Offsets(), e.Type, e.size())
	case declared.Scalar.Name == "half" && number.Scalar.Name == "ushort": // Go has only the bits
		return nil
	case isBuiltIn && number.Scalar != declared.Scalar || !declared.IsMadeOf(number.Scalar):
		return fmt.Errorf("the kernel wants %s, not %v", declared.Scalar.NumPy, inner)
	case declared.Components == 3 && e.size() == 3*declared.Scalar.Size:
		return fmt.Errorf("a vector of three takes the room of four, so use [4]%v", inner)
	}
	return nil
}

// isRunOf reports whether structs, alone or in arrays, line up with the kernel's elements or with their arrays'.
func (e elementType) isRunOf(declared array.Element, bytes uint64) bool {
	size := uint64(e.innermost().Size())
	return size == declared.Size() || size == declared.Stored()*declared.Scalar.Size && bytes%declared.Size() == 0
}

// bytesOf views plain values as bytes. It gives nil for none.
func bytesOf[T any](values []T) []byte {
	if len(values) == 0 {
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), uintptr(len(values))*unsafe.Sizeof(values[0]))
}

// bytesOfValue returns the bytes of a copy of a plain value.
func bytesOfValue(value reflect.Value) []byte {
	pointer := reflect.New(value.Type())
	pointer.Elem().Set(value)
	return unsafe.Slice((*byte)(pointer.UnsafePointer()), value.Type().Size())
}
