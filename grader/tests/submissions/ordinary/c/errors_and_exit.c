#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static void goodbye(void) { puts("goodbye"); }
int main(void) {
    atexit(goodbye);
    if (!fopen("missing.txt", "r")) puts(strerror(errno));
    exit(3);
}
