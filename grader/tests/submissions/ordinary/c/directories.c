#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
int main(void) {
    mkdir("box", 0777);
    printf("%d\n", creat("box/a", 0666));
    if (link("box/a", "box/b") || symlink("a", "box/c") || chmod("box/c", 0600) || truncate("box/b", 5)) return 1;
    struct dirent **names;
    for (int count = scandir("box", &names, NULL, alphasort), i = 0; i < count; i++) puts(names[i]->d_name);
    struct stat about;
    stat("box/a", &about);
    printf("%o %d %d\n", about.st_mode & 0777, (int)about.st_nlink, (int)about.st_size);
}
