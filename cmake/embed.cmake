# Writes a C file that holds a text file as a string: cmake -DNAME=... -DINPUT=... -DOUTPUT=... -P embed.cmake
file(READ "${INPUT}" hex HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
file(WRITE "${OUTPUT}" "#include \"base/embedded.h\"\nconst char ${NAME}[] = {${bytes}0};\n")
