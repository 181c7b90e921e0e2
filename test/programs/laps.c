// Each lap changes a list, a grid, a text and a sum, so that any stop can be told from its data.
#include <stdio.h>
#include <stdlib.h>

struct node {
  int id;
  struct node *next;
} *head;
unsigned char grid[4][4];
char label[32];
int length;
long sum;

static void grow_or_clear(int id) {
  struct node *node = malloc(sizeof *node);
  *node = (struct node){id, head};
  head = node;
  if (++length < 9)
    return;
  for (; length > 1; length--) {
    node = head->next;
    head->next = node->next;
    free(node);
  }
}

int main(void) {
  int lap = 0;
  do {
    lap++; // LAP
    grow_or_clear(lap);
    grid[1][2] = lap;
    snprintf(label, sizeof label, "lap %d of many", lap);
    sum += lap; // SUM
  } while (lap < 1000000);
}
