// Reads lines of "BITS|FORMAT", and prints the hexadecimal bits by that scalar conversion.
#include <stdio.h>
#include <string.h>

int main(void) {
  unsigned long long bits;
  char format[64];
  while (scanf("%llx|%63[^\n]", &bits, format) == 2) {
    double x;
    memcpy(&x, &bits, sizeof x);
    if (strpbrk(format, "fFeEgGaA"))
      printf(format, x);
    else if (strchr(format, 'l'))
      printf(format, (long)bits);
    else
      printf(format, (int)bits);
    putchar('\n');
  }
}
