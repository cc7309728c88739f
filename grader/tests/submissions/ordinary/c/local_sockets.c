#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>
int main(void) {
    struct sockaddr_un address = {AF_UNIX, "/tmp/exercise.socket"};
    int server = socket(AF_UNIX, SOCK_STREAM, 0), client = socket(AF_UNIX, SOCK_STREAM, 0);
    if (bind(server, (void *)&address, sizeof address) || listen(server, 1)) return 1;
    if (connect(client, (void *)&address, sizeof address) || unlink(address.sun_path)) return 2;
    char text[8] = {0};
    send(client, "hello", 5, 0);
    recv(accept(server, NULL, NULL), text, 5, 0);
    puts(text);
}
