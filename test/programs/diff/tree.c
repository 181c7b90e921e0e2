/* Heap structures and recursion: a search tree, flattened into a linked list. */
#include <stdio.h>
#include <stdlib.h>

struct node {
  char mark;
  int key;
  int count;
  struct node *left, *right;
};

struct cell {
  long value;
  struct cell *next;
};

static unsigned state = 12345;

static int draw(int range) {
  state = state * 1103515245 + 12345;
  return (state >> 16) % range;
}

static struct node *insert(struct node *root, int key) {
  if (root == NULL) {
    struct node *fresh = malloc(sizeof *fresh);
    fresh->key = key;
    fresh->count = 1;
    fresh->left = fresh->right = NULL;
    return fresh;
  }
  if (key < root->key)
    root->left = insert(root->left, key);
  else if (key > root->key)
    root->right = insert(root->right, key);
  else
    root->count += 1;
  return root;
}

static int height(const struct node *root) {
  if (!root)
    return 0;
  int left = height(root->left);
  int right = height(root->right);
  return 1 + (left > right ? left : right);
}

static struct cell *flatten(const struct node *root, struct cell *tail) {
  if (!root)
    return tail;
  struct cell *cell = malloc(sizeof *cell);
  cell->value = root->key * 10 + root->count;
  cell->next = flatten(root->right, tail);
  return flatten(root->left, cell);
}

static void release(struct node *root) {
  if (!root)
    return;
  release(root->left);
  release(root->right);
  free(root);
}

static long fibonacci(int n) {
  if (n < 2)
    return n;
  return fibonacci(n - 1) + fibonacci(n - 2);
}

int main(void) {
  struct node *root = NULL;
  for (int i = 0; i < 60; i++) {
    int key = draw(45);
    root = insert(root, key);
  }
  printf("height %d\n", height(root));
  struct cell *list = flatten(root, NULL);
  release(root);
  long weighted = 0;
  int position = 1;
  while (list) {
    struct cell *next = list->next;
    if (position % 3 != 0)
      weighted += list->value * position;
    position += 1;
    free(list);
    list = next;
  }
  printf("weighted %ld, fibonacci %ld\n", weighted, fibonacci(22));
  return 0;
}
