/* Takes the place of a plugin that was left out of the build. features.mk gives its words. */
#include <tine/plugin.h>

#ifndef NAME
#define NAME "plugin"
#define EXCUSE "it was left out"
#endif

static int refuse(struct tine_run *run) {
    return run->fail("%s", EXCUSE);
}

const struct tine_plugin tine_plugin = {
    .version = TINE_PLUGIN_VERSION,
    .name = NAME,
    .configure = refuse,
};
