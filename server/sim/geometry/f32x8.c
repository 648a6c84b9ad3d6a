#include "base/cpu.h"

#include <stdint.h>

#ifdef CPU_AVX2_TARGET

#define LANE(bits, lane)                                                                           \
    ((uint64_t)((bits) >> (lane)&1) * (lane) << 8 * __builtin_popcount((bits) % (1 << (lane))))
#define ROW(bits)                                                                                  \
    (LANE(bits, 1) | LANE(bits, 2) | LANE(bits, 3) | LANE(bits, 4) | LANE(bits, 5) |               \
     LANE(bits, 6) | LANE(bits, 7))
#define ROWS_4(bits) ROW(bits), ROW((bits) + 1), ROW((bits) + 2), ROW((bits) + 3)
#define ROWS_16(bits) ROWS_4(bits), ROWS_4((bits) + 4), ROWS_4((bits) + 8), ROWS_4((bits) + 12)
#define ROWS_64(bits)                                                                              \
    ROWS_16(bits), ROWS_16((bits) + 16), ROWS_16((bits) + 32), ROWS_16((bits) + 48)

const uint64_t f32x8_of_bits[256] = {ROWS_64(0), ROWS_64(64), ROWS_64(128), ROWS_64(192)};

#endif
