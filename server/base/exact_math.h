/* Functions whose last bit differs between C libraries, built here from exactly rounded
 * operations so that a recording replays anywhere. Each is within a few units of the last place. */
#pragma once

#define LN_2 0.6931471805599453
#define LN_10 2.302585092994046

double exact_exp(double x);
/* For x above 0. */
double exact_log(double x);
/* For 0 to 180 degrees; exact at 0, 90 and 180. */
double exact_cos_deg(double degrees);
/* For -1 to 1. Slow: for explanations only. */
double exact_acos_deg(double cosine);
