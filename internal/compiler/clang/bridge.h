// The C interface between Go and Clang's C++ library.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *data;
    size_t size;
} brood_text;

// One run of the front end. It copies what it is given, and owns what it returns.
typedef struct brood_clang brood_clang;

brood_clang *brood_clang_new(void);
void brood_clang_free(brood_clang *job);

void brood_clang_add_argument(brood_clang *job, brood_text argument);
void brood_clang_add_file(brood_clang *job, brood_text path, brood_text contents);

typedef struct {
    brood_text bitcode; // empty if the source has errors
    brood_text log;
    bool reads_clock;
    size_t lookup_count;
} brood_clang_result;

brood_clang_result brood_clang_run(brood_clang *job, brood_text directory, brood_text name,
                                   brood_text source);

// A path that the run looked for on disk.
typedef struct {
    brood_text path, absolute_path;
    bool exists, is_folder;
    uint64_t device, inode;
    bool was_read;
    brood_text contents;
} brood_clang_lookup;

brood_clang_lookup brood_clang_get_lookup(const brood_clang *job, size_t index);

#ifdef __cplusplus
}
#endif
