// DEGREE_n(x, c0, ..., cn) is c0 + c1 x + ... + cn x^n, by Horner's rule.
//
// The coefficients in this library are minimax fits, made by Remez's exchange on 400 Chebyshev points
// in 45 digits and then rounded to nearest. Each is weighted so as to minimise the relative error
// of the whole expression that its comment names, which also gives the interval and that error.
#pragma once

#define DEGREE_1(x, c0, c1) ((c0) + (x) * (c1))
#define DEGREE_2(x, c0, ...) ((c0) + (x) * DEGREE_1(x, __VA_ARGS__))
#define DEGREE_3(x, c0, ...) ((c0) + (x) * DEGREE_2(x, __VA_ARGS__))
#define DEGREE_4(x, c0, ...) ((c0) + (x) * DEGREE_3(x, __VA_ARGS__))
#define DEGREE_5(x, c0, ...) ((c0) + (x) * DEGREE_4(x, __VA_ARGS__))
#define DEGREE_6(x, c0, ...) ((c0) + (x) * DEGREE_5(x, __VA_ARGS__))
#define DEGREE_7(x, c0, ...) ((c0) + (x) * DEGREE_6(x, __VA_ARGS__))
#define DEGREE_8(x, c0, ...) ((c0) + (x) * DEGREE_7(x, __VA_ARGS__))
#define DEGREE_9(x, c0, ...) ((c0) + (x) * DEGREE_8(x, __VA_ARGS__))
#define DEGREE_10(x, c0, ...) ((c0) + (x) * DEGREE_9(x, __VA_ARGS__))
#define DEGREE_11(x, c0, ...) ((c0) + (x) * DEGREE_10(x, __VA_ARGS__))
