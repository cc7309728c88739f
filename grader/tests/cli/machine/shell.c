// A shell that runs a pipeline for each line, in a process group of its own.
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void become(char *command) {
    char *words[16] = {0};
    int count = 0;
    for (char *word = strtok(command, " \n"); word && count < 15; word = strtok(NULL, " \n"))
        words[count++] = word;
    execvp(words[0], words);
    _exit(127);
}

int main(void) {
    char line[256];
    while (fgets(line, sizeof line, stdin)) {
        int input = 0, group = 0;
        for (char *rest = line, *command; (command = strsep(&rest, "|"));) {
            int ends[2] = {0, 1};
            if (rest && pipe(ends)) return 1;
            int child = fork();
            if (child == 0) {
                if (setpgid(0, group)) _exit(126);
                dup2(input, 0);
                dup2(ends[1], 1);
                become(command);
            }
            if (!group) setpgid(child, group = child);
            if (input) close(input);
            if (rest) close(ends[1]);
            input = ends[0];
        }
        while (wait(NULL) > 0) {}
    }
}
