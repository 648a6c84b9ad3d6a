/* Functions whose last bit differs between C libraries, built here from exactly rounded
 * operations so that a recording replays anywhere. Each is within a few units of the last place. */
#pragma once

#define LN_2 0.6931471805599453
#define LN_10 2.302585092994046

/* ln 2 in two parts; the first has so few bits that a small whole multiple of it is exact. */
#define LN_2_HIGH 0x1.62e42fee00000p-1
#define LN_2_LOW 0x1.a39ef35793c76p-33

/* The Taylor series, for |x| up to ln 2 / 2, given x² and x⁴. It is grouped so that the products
 * overlap in the CPU, and is a macro so that vectors can share it. */
#define EXP_NEAR_ZERO(x, x2, x4)                                                                   \
    (((1 + (x)) + (x2) * (1.0 / 2 + (x) * (1.0 / 6))) +                                            \
     (x4) * (((1.0 / 24 + (x) * (1.0 / 120)) + (x2) * (1.0 / 720 + (x) * (1.0 / 5040))) +          \
             (x4) * (((1.0 / 40320 + (x) * (1.0 / 362880)) +                                       \
                      (x2) * (1.0 / 3628800 + (x) * (1.0 / 39916800))) +                           \
                     (x4) * (1.0 / 479001600 + (x) * (1.0 / 6227020800)))))

double exact_exp(double x);
/* For x above 0. */
double exact_log(double x);
/* For 0 to 180 degrees; exact at 0, 90 and 180. */
double exact_cos_deg(double degrees);
/* For -1 to 1. Slow: for explanations only. */
double exact_acos_deg(double cosine);
