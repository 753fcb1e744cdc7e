/* The file through which a program that has its own main gets the input of shared->run. */
#ifndef FINECOV_RUNTIME_INPUT_FILE_H
#define FINECOV_RUNTIME_INPUT_FILE_H

/* Call it once, before any fork. */
void input_file_prepare(void);

/* Waits until it can be written. */
void input_file_write(void);

/* Makes it standard input, unless the program takes its name. */
void input_file_open(void);

#endif
