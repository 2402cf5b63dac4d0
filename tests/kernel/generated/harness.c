// Reads a launch's arguments, state and arrays, runs the kernel ENTRY on them, and writes them back.
typedef unsigned long size_t;

void ENTRY(const long *arguments, long first_cube, long end_cube, char *scratch, long *state);

enum { READ = 63, WRITE = 64, EXIT = 93, MMAP = 222 };
enum { BASE = 0x20000000, STATE = 0x1000, READ_WRITE = 3, FIXED_PRIVATE_ANONYMOUS = 0x32 };

static long system_call(long number, long first, long second, long third, long fourth) {
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = first, x1 __asm__("x1") = second;
  register long x2 __asm__("x2") = third, x3 __asm__("x3") = fourth;
  register long x4 __asm__("x4") = -1, x5 __asm__("x5") = 0;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
  return x0;
}

static void transfer(long call, long file) {
  for (long done = 0, count = 1; done < SIZE && count > 0; done += count)
    count = system_call(call, file, BASE + done, SIZE - done, 0);
}

void start(void) {
  static _Alignas(64) char scratch[1 << 22];
  const long *arguments = (long *)system_call(MMAP, BASE, SIZE, READ_WRITE, FIXED_PRIVATE_ANONYMOUS);
  transfer(READ, 0);
  ENTRY(arguments, 0, arguments[0] * arguments[1] * arguments[2], scratch, (long *)(BASE + STATE));
  transfer(WRITE, 1);
  system_call(EXIT, 0, 0, 0, 0);
}

// What generated code may call of the C library.

void *memset(void *target, int byte, size_t count) {
  while (count--) ((char *)target)[count] = byte;
  return target;
}

void *memcpy(void *target, const void *source, size_t count) {
  while (count--) ((char *)target)[count] = ((const char *)source)[count];
  return target;
}

// Each subtraction is exact, since it takes away at least half of the rest.
double fmod(double dividend, double divisor) {
  double rest = __builtin_fabs(dividend), unit = __builtin_fabs(divisor), step = unit;
  if (!__builtin_isfinite(dividend) || !(unit > 0)) return __builtin_nan("");
  while (step * 2 <= rest) step *= 2;
  for (; rest >= unit; step /= 2)
    if (rest >= step) rest -= step;
  return __builtin_copysign(rest, dividend);
}

float fmodf(float dividend, float divisor) { return fmod(dividend, divisor); }
