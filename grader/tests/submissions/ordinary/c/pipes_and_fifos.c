#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
int main(void) {
    int ends[2];
    char text[8] = {0};
    if (pipe(ends) || mkfifo("named", 0600)) return 1;
    if (fork() == 0) return read(ends[0], text, 4) != write(open("named", O_WRONLY), text, 4);
    if (write(ends[1], "ping", 4) == read(open("named", O_RDONLY), text, 4)) puts(text);
}
