/* Parameters written as arrays or functions are pointers, and a transparent union takes any of its members. */
#define _GNU_SOURCE
#include <netinet/in.h>
#include <stdio.h>
#include <sys/socket.h>

static int twice(int v) { return v * 2; }

static int scan(int row[4], const int end[], int apply(int), int grid[][2])
{
    int total = 0;
    while (row < end && apply && (row + 1) <= end)
        total += apply(*row++) - grid[1][1];
    return (row ?: grid[0]) == end ? total : -1;
}

int main(int argc, char **argv)
{
    int row[4] = { 1, 2, 3, 4 }, grid[2][2] = { { 1, 2 }, { 3, 4 } };
    struct sockaddr_in addresses[2] = { { 0 } };
    socklen_t size = sizeof addresses[0];
    printf("%d\n", scan(row, row + 3 + argc, twice, grid) != 0);
    printf("%d\n", getsockname(-argc, (struct sockaddr *)&addresses[argc - 1], &size) < 0);
    return 0;
}
