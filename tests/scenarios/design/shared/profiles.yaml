# Included by the scenarios in the folder above.
profiles:
  guard:
    sight: {range_m: 20, interval_s: 0}
