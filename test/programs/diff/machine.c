/* Older C: declarations first, buffers, a union, a switch, callbacks and arrays behind pointers. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum kind { NUMBER, OPERATOR, END };

struct token {
  enum kind kind;
  union {
    long number;
    char symbol;
  } as;
  char text[12];
};

static const int weights[4] = {3, 5, 7, 11};
static long stack[32];
static int depth;

static struct token scan(const char **cursor) {
  struct token token;
  const char *p;
  p = *cursor;
  while (*p == ' ') p++;
  if (*p >= '0' && *p <= '9') {
    token.kind = NUMBER;
    token.as.number = 0;
    while (*p >= '0' && *p <= '9') {
      token.as.number = token.as.number * 10 + (*p - '0');
      p++;
    }
  } else {
    token.kind = *p ? OPERATOR : END;
    token.as.symbol = *p++;
  }
  *cursor = p;
  return token;
}

static long evaluate(const char *program) {
  struct token token;
  long operand;
  depth = 0;
  for (token = scan(&program); token.kind != END; token = scan(&program)) {
    if (token.kind == NUMBER) {
      stack[depth++] = token.as.number;
      continue;
    }
    operand = stack[--depth];
    switch (token.as.symbol) {
    case 'a':
      stack[depth - 1] += operand;
      break;
    case 's':
      stack[depth - 1] -= operand;
      break;
    default:
      stack[depth - 1] = stack[depth - 1] * operand % 1009;
    }
  }
  return stack[0];
}

static int ascending(const void *a, const void *b) {
  long left = *(const long *)a, right = *(const long *)b;
  if (left < right)
    return -1;
  return left > right;
}

static void smooth(double *out, const long *values, int count) {
  int i;
  for (i = 1; i < count - 1; i++)
    out[i] = (values[i - 1] + 2 * values[i] + values[i + 1]) / 4.0;
}

int main(void) {
  char program[64];
  long *results;
  double averages[20];
  int i;
  results = malloc(20 * sizeof *results);
  for (i = 0; i < 20; i++) {
    snprintf(program, sizeof program, "%d %d m 17 a %d s", i * 13 + 2, weights[i % 4], i);
    results[i] = evaluate(program);
  }
  qsort(results, 20, sizeof *results, ascending);
  smooth(averages, results, 20);
  for (i = 1; i < 19; i += 2)
    printf("%ld %.2f\n", results[i] + 1, averages[i]);
  i = results[19] % 7;
  free(results);
  return i;
}
