# Writes a C file with a string for each input: cmake "-DINPUTS=a;b" -DOUTPUT=... -P embed.cmake
set(text "#include \"base/embedded.h\"\n")
foreach(input IN LISTS INPUTS)
    get_filename_component(name "${input}" NAME_WE)
    file(READ "${input}" hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(APPEND text "const char embedded_${name}[] = {${bytes}0};\n")
endforeach()
file(WRITE "${OUTPUT}" "${text}")
