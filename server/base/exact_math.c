#include "base/exact_math.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

static double exp_near_zero(double x)
{
    double x2 = x * x, x4 = x2 * x2;
    return EXP_NEAR_ZERO(x, x2, x4);
}

double exact_exp(double x)
{
    if (fabs(x) < LN_2 / 2)
        return exp_near_zero(x);
    if (x < -700)
        return 0;
    if (x > 700)
        return INFINITY;
    int64_t doublings = (int64_t)(x * (1 / LN_2) + (x < 0 ? -0.5 : 0.5));
    uint64_t bits = (uint64_t)(doublings + 1023) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power * exp_near_zero(x - (double)doublings * LN_2_HIGH - (double)doublings * LN_2_LOW);
}

double exact_log(double x)
{
    int exponent;
    double mantissa = frexp(x, &exponent);
    if (mantissa < 0.7071067811865476) {
        mantissa *= 2;
        exponent--;
    }
    /* ln m = 2 atanh s, with |s| below 0.172. */
    double s = (mantissa - 1) / (mantissa + 1), s2 = s * s, s4 = s2 * s2;
    double even = 1 + s4 * (1.0 / 5 + s4 * (1.0 / 9 + s4 * (1.0 / 13 + s4 * (1.0 / 17 + s4 / 21))));
    double odd = 1.0 / 3 + s4 * (1.0 / 7 + s4 * (1.0 / 11 + s4 * (1.0 / 15 + s4 * (1.0 / 19))));
    return exponent * LN_2_HIGH + (exponent * LN_2_LOW + 2 * s * (even + s2 * odd));
}

double exact_cos_deg(double degrees)
{
    if (degrees <= 0 || degrees >= 180)
        return degrees <= 0 ? 1 : -1;
    /* The sine of the complement, by its Taylor series. */
    double x = (90 - degrees) * (3.141592653589793 / 180), sum = 1;
    for (int power = 23; power > 1; power -= 2)
        sum = 1 - sum * x * x / (power * (power - 1));
    return x * sum;
}

double exact_acos_deg(double cosine)
{
    if (fabs(cosine) >= 1)
        return cosine > 0 ? 0 : 180;
    double least = 0, most = 180;
    for (int halving = 0; halving < 48; halving++) {
        double middle = (least + most) / 2;
        *(exact_cos_deg(middle) > cosine ? &least : &most) = middle;
    }
    return (least + most) / 2;
}
