/* Runs Lua source with the libraries that touch nothing outside the process, within limits on steps and
 * memory. */
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <stdlib.h>

enum { MOST_STEPS = 20000, MOST_BYTES = 4 << 20 };

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);

static void *allocate(void *context, void *block, size_t old_size, size_t size)
{
    size_t *used = context, others = *used - (block ? old_size : 0);
    if (size == 0) {
        free(block);
        *used = others;
        return NULL;
    }
    void *moved = size <= MOST_BYTES - others ? realloc(block, size) : NULL;
    *used = moved ? others + size : *used;
    return moved;
}

/* From now on each step fails, so that pcall cannot go on. */
static void stop(lua_State *state, lua_Debug *place)
{
    (void)place;
    lua_sethook(state, stop, LUA_MASKCOUNT, 1);
    luaL_error(state, "too many steps");
}

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
    static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},       {LUA_STRLIBNAME, luaopen_string},
                                         {LUA_TABLIBNAME, luaopen_table}, {LUA_MATHLIBNAME, luaopen_math},
                                         {LUA_UTF8LIBNAME, luaopen_utf8}, {LUA_COLIBNAME, luaopen_coroutine}};
    static const char *const removed[] = {"dofile", "loadfile", "load", "print"};
    size_t used = 0;
    lua_State *state = lua_newstate(allocate, &used);
    if (!state)
        return 0;
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++)
        luaL_requiref(state, libraries[i].name, libraries[i].func, 1);
    for (size_t i = 0; i < sizeof removed / sizeof *removed; i++) {
        lua_pushnil(state);
        lua_setglobal(state, removed[i]);
    }
    lua_sethook(state, stop, LUA_MASKCOUNT, MOST_STEPS);
    if (luaL_loadbufferx(state, (const char *)data, size, "input", "t") == LUA_OK)
        lua_pcall(state, 0, 0, 0);
    lua_close(state);
    return 0;
}
