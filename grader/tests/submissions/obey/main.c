#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *volatile pointer;

/* Uses at least a KiB of stack for each call. */
int descend(int calls) {
    char room[1024];
    pointer = room;
    room[0] = calls ? descend(calls - 1) : 0;
    return *pointer;
}

int main(void) {
    char order[16] = "";
    scanf("%15s", order);
    assert(strcmp(order, "assert") != 0);
    if (strcmp(order, "deep") == 0) descend(30000);
    if (strcmp(order, "null") == 0) *pointer = 1;
    if (strcmp(order, "hoard") == 0) {
        pointer = malloc(300 << 20);
        memset(pointer, 1, 300 << 20);
        sleep(600);
    }
    puts("done");
}
