#include <stdio.h>
#include <stdlib.h>

static void *read_file(const char *path, long *size) {
    FILE *file = fopen(path, "rb");
    if (!file) perror(path), exit(1);
    fseek(file, 0, SEEK_END);
    *size = ftell(file);
    rewind(file);
    void *data = malloc(*size);
    if (fread(data, 1, *size, file) != (size_t)*size) perror(path), exit(1);
    fclose(file);
    return data;
}
