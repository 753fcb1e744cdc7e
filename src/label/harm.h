/* Which labels of `fault` are faults when they are true. The others mark a limit that correct code reaches.
 */
#ifndef FINECOV_LABEL_HARM_H
#define FINECOV_LABEL_HARM_H

enum harm {
    HARM_NONE,
    HARM_OVERFLOW,   /* a result does not fit */
    HARM_BAD_OPERAND /* a divisor, a shift, an index or a length */
};

enum harm harm_of(const char *criterion, const char *variant);

#endif
