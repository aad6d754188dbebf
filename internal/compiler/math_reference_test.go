package compiler_test

import (
	"math"
	"math/big"
	"sync"
)

// Go's functions are too inexact to judge the last bits of doubles. These sum Taylor series in
// many more digits. They take finite arguments inside their domains.

const (
	referenceBits = 96
	// piBits is enough to reduce the largest angle.
	piBits = 1024 + 3*referenceBits
)

type number = *big.Float

func exactly(x float64) number { return new(big.Float).SetPrec(referenceBits).SetFloat64(x) }
func plus(x, y number) number  { return new(big.Float).Add(x, y) }
func minus(x, y number) number { return new(big.Float).Sub(x, y) }
func times(x, y number) number { return new(big.Float).Mul(x, y) }
func over(x, y number) number  { return new(big.Float).Quo(x, y) }
func negated(x number) number  { return new(big.Float).Neg(x) }
func rootOf(x number) number   { return new(big.Float).Sqrt(x) }

func nearestDouble(x number) float64 {
	nearest, _ := x.Float64()
	return nearest
}

var (
	one, two = exactly(1), exactly(2)
	longPi   = sync.OnceValue(func() number { return times(exactly(4), exactAtan(exactly(1).SetPrec(piBits))) })
	ln2      = sync.OnceValue(func() number { return twiceAtanh(over(one, exactly(3))) })
	ln10     = sync.OnceValue(func() number { return exactLog(exactly(10)) })
)

func pi() number { return exactly(0).Set(longPi()) }

// series sums terms of which each is the last times factor * above / below.
func series(term, factor number, ratio func(k float64) (above, below float64)) number {
	sum := term
	for k := 1.0; term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-int(sum.Prec()); k++ {
		above, below := ratio(k)
		term = over(times(times(term, factor), exactly(above)), exactly(below))
		sum = plus(sum, term)
	}
	return sum
}

func oddReciprocals(k float64) (above, below float64) { return 2*k - 1, 2*k + 1 }

func exactExpm1(x number) number {
	if math.Abs(nearestDouble(x)) > 1 {
		return minus(exactExp(x), one)
	}
	return series(x, x, func(k float64) (float64, float64) { return 1, k + 1 })
}

func exactExp(x number) number {
	const beyondAnyDouble = 2000
	if size := nearestDouble(x); math.Abs(size) > beyondAnyDouble {
		x = exactly(math.Copysign(beyondAnyDouble, size))
	}
	n := math.Round(nearestDouble(x) / math.Ln2)
	return new(big.Float).SetMantExp(plus(one, exactExpm1(minus(x, times(exactly(n), ln2())))), int(n))
}

func exactLog1p(x number) number {
	if size := nearestDouble(x); size < -0.5 || size > 1 {
		return exactLog(plus(one, x))
	}
	return twiceAtanh(over(x, plus(two, x)))
}

func twiceAtanh(s number) number { return times(two, series(s, times(s, s), oddReciprocals)) }

func exactLog(x number) number {
	if x.Sign() == 0 {
		return exactly(math.Inf(-1))
	}
	fraction := new(big.Float)
	exponent := x.MantExp(fraction)
	if nearestDouble(fraction) < 0.75 {
		fraction, exponent = times(fraction, two), exponent-1
	}
	return plus(times(exactly(float64(exponent)), ln2()), exactLog1p(minus(fraction, one)))
}

func exactPow(x, y number) number {
	magnitude := exactExp(times(y, exactLog(new(big.Float).Abs(x))))
	if x.Sign() < 0 && math.Mod(nearestDouble(y), 2) != 0 {
		return negated(magnitude)
	}
	return magnitude
}

func exactSinh(x number) number { return over(minus(exactExpm1(x), exactExpm1(negated(x))), two) }
func exactCosh(x number) number { return over(plus(exactExp(x), exactExp(negated(x))), two) }

// exactSinpi keeps all the digits of its argument until whole half turns are gone.
func exactSinpi(x number) number {
	whole, _ := plus(x, exactly(math.Copysign(0.5, nearestDouble(x)))).Int(nil)
	r := times(exactly(0).Sub(x, new(big.Float).SetInt(whole)), pi())
	if r.Sign() == 0 {
		return exactly(0) // positive, for the signs of the poles of tanpi
	}
	if whole.Bit(0) == 1 {
		r = negated(r)
	}
	return series(r, times(r, r), func(k float64) (float64, float64) { return -1, 2 * k * (2*k + 1) })
}

func exactCospi(x number) number { return exactSinpi(plus(x, exactly(0.5).SetPrec(piBits))) }
func exactSin(x number) number   { return exactSinpi(over(x, longPi())) }
func exactCos(x number) number   { return exactCospi(over(x, longPi())) }

func exactAtan(x number) number {
	if math.Abs(nearestDouble(x)) > 0.25 {
		return times(two, exactAtan(over(x, plus(one, rootOf(plus(one, times(x, x)))))))
	}
	return series(x, negated(times(x, x)), oddReciprocals)
}

func exactAtan2(y, x number) number {
	sign := exactly(math.Copysign(1, nearestDouble(y)))
	switch x.Sign() {
	case 0:
		return times(sign, over(pi(), two))
	case -1:
		return plus(exactAtan(over(y, x)), times(sign, pi()))
	}
	return exactAtan(over(y, x))
}

func otherLeg(x number) number { return rootOf(times(minus(one, x), plus(one, x))) }

// exactFunctions has the references by the name of the built-in.
var exactFunctions = map[string]func(x, y number) number{
	"exp":   ofFirst(exactExp),
	"exp2":  func(x, _ number) number { return exactExp(times(x, ln2())) },
	"exp10": func(x, _ number) number { return exactExp(times(x, ln10())) },
	"expm1": ofFirst(exactExpm1),
	"sinh":  ofFirst(exactSinh),
	"cosh":  ofFirst(exactCosh),
	"tanh":  func(x, _ number) number { return over(exactSinh(x), exactCosh(x)) },
	"log":   ofFirst(exactLog),
	"log2":  func(x, _ number) number { return over(exactLog(x), ln2()) },
	"log10": func(x, _ number) number { return over(exactLog(x), ln10()) },
	"log1p": ofFirst(exactLog1p),
	"pow":   exactPow,
	"powr":  exactPow,
	"cbrt": func(x, _ number) number {
		return times(exactly(float64(x.Sign())), exactPow(new(big.Float).Abs(x), over(one, exactly(3))))
	},
	"hypot": func(x, y number) number { return rootOf(plus(times(x, x), times(y, y))) },
	"sin":   ofFirst(exactSin),
	"cos":   ofFirst(exactCos),
	"tan":   func(x, _ number) number { return over(exactSin(x), exactCos(x)) },
	"sinpi": ofFirst(exactSinpi),
	"cospi": ofFirst(exactCospi),
	"tanpi": func(x, _ number) number { return over(exactSinpi(x), exactCospi(x)) },
	"atan":  ofFirst(exactAtan),
	"atan2": exactAtan2,
	"asin":  func(x, _ number) number { return exactAtan2(x, otherLeg(x)) },
	"acos":  func(x, _ number) number { return exactAtan2(otherLeg(x), x) },
}

func ofFirst(function func(number) number) func(x, y number) number {
	return func(x, _ number) number { return function(x) }
}
