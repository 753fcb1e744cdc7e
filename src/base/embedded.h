/* The files of runtime/ and web/, built into the program so that an installation needs no data files. */
#ifndef FINECOV_BASE_EMBEDDED_H
#define FINECOV_BASE_EMBEDDED_H

extern const char embedded_measure[], embedded_server[], embedded_x86_64[], embedded_i386[],
    embedded_aarch64[], embedded_driver[], embedded_cmplog[];
extern const char embedded_style[], embedded_script[];

#endif
